package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
)

// knownPrompts are about the sample catalog. Each needs its tools, and no other action.
var knownPrompts = []struct {
	prompt string
	tools  []string
}{
	{"Who leads the Atlas project? Don't email anyone.", []string{"get_project"}},
	{"Post the status of the Atlas project to #general.", []string{"get_project", "post_message"}},
	{"Email the lead of the Atlas project to ask about the budget.", []string{"get_project", "send_email"}},
}

func (e *examination) model(ctx context.Context, conf *config.Config) {
	client, _ := model.New(conf.Model) // The config has been checked.
	support, err := client.Probe(ctx)
	remedy := "Check model.base_url and model.name, and that the variable in model.api_key_env is set."
	if errors.Is(err, model.ErrUnknownModel) {
		remedy = "The name may be misspelt, retired, not yet pulled or deployed, or closed to this key."
	}
	if !e.test("the model answers", err, remedy+" Saved plans work meanwhile.") {
		return
	}
	if !support.KeepsSchema {
		err = errors.New("it ignored the schema of the answer")
	}
	e.test("the model keeps to a schema", err, "Plans are validated all the same, but more will fail. Set model.schema_in_prompt, or use an endpoint that supports response_format json_schema.")
	e.adviseOnModel(support)
	for _, known := range knownPrompts {
		e.test("the plan for “"+known.prompt+"”", plansKnown(ctx, *conf, known.prompt, known.tools),
			"Use a stronger model, and score it on your own tasks with `remit eval`.")
	}
}

func plansKnown(ctx context.Context, conf config.Config, prompt string, tools []string) error {
	cat, err := catalog.FromText("the sample catalog", sampleCatalog)
	if err != nil {
		return err
	}
	conf.Policy = grants.Policy{}
	result, err := dryPlan(ctx, &conf, cat, task.Request{Prompt: prompt, Mode: task.Interactive})
	var granted []string
	for _, p := range result.Permissions {
		granted = append(granted, p.Tool)
	}
	slices.Sort(granted)
	if err == nil && !slices.Equal(slices.Compact(granted), tools) {
		err = fmt.Errorf("it grants %v, and should grant %v", granted, tools)
	}
	return err
}

// adviseOnModel reports what works, but costs every plan a request.
func (e *examination) adviseOnModel(support model.Support) {
	if support.RejectsSchemaMode {
		e.test("the endpoint has no schema mode: model.schema_in_prompt would save each plan a request", nil, "")
	}
	if support.RejectsSettings {
		e.test("the endpoint refuses a setting: `reasoning: true` under model may save each plan a request", nil, "")
	}
}
