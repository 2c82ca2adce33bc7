package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/examples/demo/localmodel"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/display"
)

// planLimit is long because a first answer on a small CPU includes loading the model.
const planLimit = canon.Duration(10 * time.Minute)

// chooseModel takes the user's endpoint if they name one, and else serves the local model.
func chooseModel(ctx context.Context) (chosen model.Config, stop func(), err error) {
	key, baseURL := os.Getenv(model.Default().APIKeyEnv), os.Getenv("OPENAI_BASE_URL")
	if key != "" || baseURL != "" {
		chosen, err = usersModel(ctx, baseURL, key, os.Getenv("OPENAI_MODEL"))
		return chosen, func() {}, err
	}
	server, err := localmodel.Start(ctx, os.Stdout)
	if err != nil {
		return chosen, nil, err
	}
	fmt.Printf("Using %s on this machine. It is small and slow; production wants a stronger model.\n", localmodel.Title)
	return model.Config{BaseURL: server.URL, Name: localmodel.Name, Small: true, Timeout: planLimit}, server.Stop, nil
}

// usersModel gives the named model of the user's endpoint. Any of the three texts may be empty.
func usersModel(ctx context.Context, baseURL, key, name string) (chosen model.Config, err error) {
	usual := model.Default()
	chosen = model.Config{BaseURL: cmp.Or(baseURL, usual.BaseURL), Name: name, Timeout: planLimit}
	if key != "" {
		chosen.APIKeyEnv = usual.APIKeyEnv
	}
	if name == "" {
		chosen.Name, err = obviousModel(ctx, chosen.BaseURL, key)
	}
	chosen.Small = chosen.Name == localmodel.Name
	if chosen.Name == usual.Name {
		chosen.ReasoningEffort = usual.ReasoningEffort
	}
	return chosen, err
}

// obviousModel gives Remit's default model if the endpoint lists it, or the endpoint's only
// model. It picks no other, since that could be a costly one, or one that cannot chat.
func obviousModel(ctx context.Context, baseURL, key string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	settings := openai.DefaultConfig(key)
	settings.BaseURL = baseURL
	listed, err := openai.NewClientWithConfig(settings).ListModels(ctx)
	if err != nil {
		return "", fmt.Errorf("%s does not list its models (%w); check it, or name one in OPENAI_MODEL", baseURL, err)
	}
	var names []string
	for _, m := range listed.Models {
		names = append(names, m.ID)
	}
	usual := model.Default().Name
	switch {
	case slices.Contains(names, usual):
		return usual, nil
	case len(names) == 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("%s does not have the default model, %s; set OPENAI_MODEL to one of its own: %s",
			baseURL, usual, display.Clip(fmt.Sprintf("%q", names), 400))
	}
}
