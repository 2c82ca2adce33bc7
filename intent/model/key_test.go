package model_test

import (
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/intent/model"
	rt "github.com/remit/remit/test/remittest"
)

func TestNoPromptGoesToAHostedEndpointWhoseKeyIsNotSet(t *testing.T) {
	t.Setenv("TEST_KEY", "")
	client, err := model.New(model.Config{BaseURL: "https://" + rt.FreeAddress(t), Name: "m", APIKeyEnv: "TEST_KEY"})
	rt.Must(t, err)
	_, err = client.Endpoint.Complete(t.Context(), openai.ChatCompletionRequest{Model: "m"})
	if err == nil || !strings.Contains(err.Error(), "TEST_KEY, which model.api_key_env names, is not set") {
		t.Errorf("got %v", err)
	}
}
