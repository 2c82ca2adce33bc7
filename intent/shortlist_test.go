package intent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/test/intenttest"
)

const largePrompt = "Archive the oldest harbour permit, and then create a new orchard survey."

var largeUses = []use{{Tool: "archive_harbour_permit", Args: args{"id": {"list_harbour_permit"}}}, {Tool: "create_orchard_survey"}}

// largeCatalog has 540 tools.
func largeCatalog(t testing.TB) *catalog.Catalog {
	t.Helper()
	tools, kinds := "tools:\n", "kinds:\n"
	for place := range strings.FieldsSeq("airport bakery clinic depot foundry garage harbour museum orchard") {
		for thing := range strings.FieldsSeq("alarm budget contract delivery inspection ledger permit rota survey tariff voucher warranty") {
			kind := place + "_" + thing
			byID := ", input_schema: {type: object, properties: {id: {type: string}}, required: [id]}, arguments: {id: {role: target, kind: " + kind + "}}"
			for _, tool := range [][2]string{{"list", "read, yields: {" + kind + ": ['$[*].id']}"}, {"get", "read" + byID},
				{"create", "write"}, {"update", "write" + byID}, {"archive", "destructive" + byID}} {
				tools += fmt.Sprintf("- {name: %s_%s, description: %[1]s the %[3]s records of the %[4]s for the current account, effect: %[5]s}\n",
					tool[0], kind, thing, place, tool[1])
			}
			kinds += "  " + kind + ": {}\n"
		}
	}
	cat, err := catalog.FromText("large.yaml", []byte(tools+kinds))
	if err != nil {
		t.Fatal(err)
	}
	return cat
}

func TestALargeCatalogIsShortlistedForEveryStepOfAPrompt(t *testing.T) {
	b := setUpWith(t, largeCatalog(t))
	proposal := b.plan(t, intent.Request{Prompt: largePrompt}, largeUses...)
	want := []string{"list_harbour_permit 0 {}", "archive_harbour_permit 1 {id:{from:list_harbour_permit}}", "create_orchard_survey 1 {}"}
	if got := brief(proposal); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if len(proposal.Permissions) != 150 {
		t.Errorf("%d permissions leave the wrong room for later messages", len(proposal.Permissions))
	}
	request := b.Requests()[0]
	for _, line := range []string{"archive_harbour_permit(id:harbour_permit): archive the permit", "create_orchard_survey(): create the survey"} {
		if !strings.Contains(request, line) {
			t.Errorf("the model was not shown %s", line)
		}
	}
	if strings.Contains(request, "update_museum_voucher") {
		t.Error("the model was shown more tools than fit")
	}
	if got := brief(b.plan(t, intent.Request{Prompt: "これは何ですか"})); got != nil {
		t.Errorf("a prompt that matches nothing got %q", got)
	}
}

// replayed gives at once what the script answered to the same question before.
type replayed struct {
	*intenttest.Server
	answers sync.Map
}

func (r *replayed) Complete(_ context.Context, req openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error) {
	question := req.Messages[len(req.Messages)-1].Content
	answer, known := r.answers.Load(question)
	if !known {
		body, _ := json.Marshal(req)
		answer = r.Answer(body)
		r.answers.Store(question, answer)
	}
	return openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{Message: openai.ChatCompletionMessage{Content: answer.(string)}}}}, nil
}

// BenchmarkPlanWithoutTheModel times the planner's own code on 540 tools.
func BenchmarkPlanWithoutTheModel(b *testing.B) {
	script := &replayed{Server: intenttest.New(b)}
	script.On(largePrompt, largeUses...)
	client, err := model.New(script.Config())
	if err != nil {
		b.Fatal(err)
	}
	client.Endpoint = script
	planner := intent.Using(client, largeCatalog(b))
	plan := func() {
		if proposal, err := planner.Plan(b.Context(), intent.Request{Prompt: largePrompt}); len(brief(proposal)) != 3 {
			b.Fatal(proposal, err)
		}
	}
	plan()
	for b.Loop() {
		plan()
	}
}
