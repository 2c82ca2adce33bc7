package importer_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/remit/remit/internal/importer"
)

// advised drafts with a scripted model, which gives one answer about every
// effect and one about every role.
func advised(t *testing.T, effect, role string, tools ...string) loaded {
	t.Helper()
	d := newDraft(t, listingOf(t, tools...), "")
	must(t, d.Advise(t.Context(), func(_ context.Context, q importer.Question) (string, error) {
		if q.Argument == "" {
			return effect, nil
		}
		return role, nil
	}))
	return printed(t, d)
}

func TestAModelSettlesOnlyDoubtsAndItsAnswersStayMarked(t *testing.T) {
	c := advised(t, "read", "content", listed("weather", "gizmo: {}, city_id: {}"), listed("join_room", "room_id: {}"))
	want(t, "effects", c.effect("weather")+" "+c.effect("join_room"), "read? write")
	want(t, "roles", c.roles("weather"), "city_id=target:city gizmo=content?")
	wantText(t, c.text, "a model chose this; without it, destructive")
}

func TestAModelCannotUndoAWarning(t *testing.T) {
	tools := []string{listed("search_rooms", "", destructive), listed("run", "sql: {}"), listed("send_mail", "to: {}, raw: {}"),
		listed("delete_room", "", readOnly), listed("read_mail", "mark_seen: {type: boolean, default: true}")}
	want(t, "the draft", advised(t, "read", "content", tools...).text, drafted(t, listingOf(t, tools...), "").text)
}

func TestAnAnswerOutsideTheChoicesChangesNothing(t *testing.T) {
	c := advised(t, "harmless", "amount", listed("weather", "gizmo: {}"))
	want(t, "the tool", c.effect("weather")+" "+c.roles("weather"), "destructive? gizmo=target?")
}

func TestNamesAreNotLookedUpThroughWhatAModelCallsAWrite(t *testing.T) {
	tools := []string{listed("join_room", "room_id: {}"), listed("rooms", "", "description: Lists rooms.", roomsOutput)}
	for effect, lookup := range map[string]bool{"read": true, "write": false} {
		want(t, "a lookup through a "+effect, advised(t, effect, "", tools...).Files[0].Kinds["room"].Lookup != nil, lookup)
	}
}

func TestAModelThatFailsNamesTheTool(t *testing.T) {
	err := newDraft(t, listingOf(t, "{name: weather}"), "").Advise(t.Context(), func(context.Context, importer.Question) (string, error) {
		return "", errors.New("it is down")
	})
	want(t, "the error", fmt.Sprint(err), "weather: it is down")
}
