package importer_test

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"testing"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/importer"
	"github.com/remit/remit/prompts"
	"github.com/remit/remit/test/intenttest"
)

// answering is a scripted model, which gives one answer about every effect and one about every role.
func answering(effect, role string, same ...prompts.SameKind) importer.Adviser {
	return func(_ context.Context, tools []prompts.DraftTool, _ []prompts.DraftKind) (importer.Advice, error) {
		advice := importer.Advice{Tools: map[string]prompts.Verdict{}, SameKinds: same}
		for _, tool := range tools {
			roles := map[string]string{}
			for _, a := range tool.Arguments {
				roles[a.Path] = role
			}
			advice.Tools[tool.Name] = prompts.Verdict{Effect: effect, Roles: roles}
		}
		return advice, nil
	}
}

func advised(t *testing.T, adviser importer.Adviser, tools ...string) loaded {
	t.Helper()
	d := newDraft(t, listingOf(t, tools...), "")
	must(t, d.Advise(t.Context(), adviser))
	return printed(t, d)
}

func TestAModelLoosensOnlyDoubtsAndItsAnswersStayMarked(t *testing.T) {
	c := advised(t, answering("read", "content"), listed("weather", "gizmo: {}, city_id: {}, metric: {type: boolean}"), listed("join_room", "room_id: {}"))
	want(t, "effects", c.effect("weather")+" "+c.effect("join_room"), "read? write")
	want(t, "roles", c.roles("weather"), "city_id=target:city gizmo=content? metric=content?")
	wantText(t, c.text, "a model chose this; without it, destructive")
}

func TestAModelMayMakeAnyEntryStricter(t *testing.T) {
	c := advised(t, answering("destructive", "target"), listed("list_labels", "text: {}, all: {type: boolean}"))
	want(t, "the tool", c.effect("list_labels")+" "+c.roles("list_labels"), "destructive? all=option text=target:text?")
	want(t, "its audience", c.Tools[0].Audience, "")
}

func TestAModelCannotUndoAWarning(t *testing.T) {
	tools := []string{listed("search_rooms", "", destructive), listed("run", "sql: {}"), listed("send_mail", "to: {}, raw: {}"),
		listed("delete_room", "", readOnly), listed("read_mail", "mark_seen: {type: boolean, default: true}"), needing("query", "*query: {}")}
	want(t, "the draft", advised(t, answering("read", "content"), tools...).text, drafted(t, listingOf(t, tools...), "").text)
}

func TestAnAnswerOutsideTheChoicesChangesNothing(t *testing.T) {
	c := advised(t, answering("harmless", "amount"), listed("weather", "gizmo: {}"))
	want(t, "the tool", c.effect("weather")+" "+c.roles("weather"), "destructive? gizmo=target?")
}

func TestNamesAreNotLookedUpThroughWhatAModelCallsAWrite(t *testing.T) {
	tools := []string{listed("join_room", "room_id: {}"), listed("rooms", "cursor: {}", "description: Lists rooms.", roomsOutput)}
	for effect, lookup := range map[string]bool{"read": true, "write": false} {
		want(t, "a lookup through a "+effect, advised(t, answering(effect, ""), tools...).Files[0].Kinds["room"].Lookup != nil, lookup)
	}
}

func TestAModelJoinsKindsButNoneWithAFormat(t *testing.T) {
	same := []prompts.SameKind{{Kind: "chat", SameAs: "room"}, {Kind: "email", SameAs: "room"}, {Kind: "room", SameAs: "hall"}}
	c := advised(t, answering("", "", same...), listed("add_guest", "room_id: {}, chat_id: {}, email: {}"))
	want(t, "the kinds", c.roles("add_guest"), "chat_id=target:room? email=target:email room_id=target:room")
}

func TestAModelThatFailsLeavesTheDraftAsItWas(t *testing.T) {
	server := intenttest.New(t)
	server.Intercept(intenttest.Say("I would rather not."))
	client, err := model.New(server.Config())
	must(t, err)
	listing := listingOf(t, "{name: weather}")
	d := newDraft(t, listing, "")
	err = d.Advise(t.Context(), importer.ModelAdviser(client, nil))
	want(t, "the answer is refused", errors.Is(err, model.ErrAnswer), true)
	want(t, "the draft", printed(t, d).text, drafted(t, listing, "").text)
}

func TestManyToolsShareARequestAndAFaultyAnswerCostsOnlyItsOwn(t *testing.T) {
	var tools []string
	verdicts := map[string]any{}
	for i := range 30 {
		tools = append(tools, listed(fmt.Sprint("get_room", i), ""))
		if i < 25 {
			verdicts[fmt.Sprint("get_room", i)] = map[string]string{"effect": "write"}
		}
	}
	answer, err := json.Marshal(verdicts)
	must(t, err)
	server := intenttest.New(t)
	server.Intercept(intenttest.Say(string(answer)))
	client, err := model.New(server.Config())
	must(t, err)
	unread := 0
	c := advised(t, importer.ModelAdviser(client, func(tools int) { unread = tools }), tools...)
	want(t, "effects", c.effect("get_room24")+" "+c.effect("get_room25"), "write? read")
	want(t, "tools with no answer", unread, 5)
	want(t, "requests, with one repair", len(server.Requests()), 3)
}
