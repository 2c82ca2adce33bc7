// Package domain shows permissions on the objects of an operator's own OpenFGA model.
package domain

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/openfga/language/pkg/go/transformer"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	"github.com/remit/remit/test/intenttest"
	rt "github.com/remit/remit/test/remittest"
)

func text(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	rt.Must(t, err)
	return string(data)
}

func storeWith(t *testing.T, modules ...string) rt.Store {
	store := rt.OpenFGA(t)
	var files []transformer.ModuleFile
	for i, module := range modules {
		files = append(files, transformer.ModuleFile{Name: fmt.Sprint(i, ".fga"), Contents: module})
	}
	model, err := transformer.TransformModuleFilesToModel(files, "1.2")
	rt.Must(t, err)
	body, err := protojson.Marshal(model)
	rt.Must(t, err)
	store.Send(http.MethodPost, "/authorization-models", string(body))
	return store
}

func change(store rt.Store, verb string, tuples ...string) {
	for _, tuple := range tuples {
		part := strings.Fields(tuple)
		store.Send(http.MethodPost, "/write", fmt.Sprintf(`{%q: {"tuple_keys": [{"user": %q, "relation": %q, "object": %q}]}}`, verb, part[0], part[1], part[2]))
	}
}

func tracker(t *testing.T, config string) (*rt.Remit, rt.Store) {
	t.Parallel()
	store := storeWith(t, text(t, "tracker.fga"), text(t, "remit.fga"))
	change(store, "writes", "project:website project ticket:WEB-1", "project:website project ticket:WEB-2", "project:billing project ticket:BIL-1",
		"user:anne editor project:website", "user:anne editor project:billing", "project:secret project ticket:SEC-1", "task:* can_call tool:theirs")
	return rt.Start(t, rt.Options{Catalog: text(t, "catalog.yaml"), Config: store.Config() + config, RealPlanner: config != ""}), store
}

func edit(ticket string) task.CheckRequest {
	return rt.Call("", "edit_ticket", `{"ticket":"`+ticket+`","title":"New"}`)
}

func closing(ticket string) task.CheckRequest {
	return rt.Call("", "close_ticket", `{"ticket":"`+ticket+`"}`)
}

func TestAProjectsGrantReachesItsTicketsAndLendsThemToNoOtherPermission(t *testing.T) {
	r, store := tracker(t, "")
	created := r.Activate(task.Interactive, `[{tool: edit_ticket, arguments: {ticket: {in: {kind: project, name: Website}}}},
		{tool: close_ticket, arguments: {ticket: {in: {kind: project, one_of: [billing]}}}}]`)
	if got := created.Permissions[0].Summary; !strings.Contains(got, "any ticket in the project Website (website)") {
		t.Error(got)
	}
	r.Expect(task.Allow, created, edit("WEB-1"))
	r.Expect(task.Allow, created, closing("BIL-1"))
	r.Expect(task.Wait, created, edit("BIL-1"))
	r.Expect(task.Wait, created, closing("WEB-1"))
	r.Expect(task.Deny, created, edit("WEB-1#project"))
	change(store, "writes", "project:website project ticket:WEB-3")
	r.Expect(task.Allow, created, edit("WEB-3"))

	if shown, err := r.Admin.Tuples(t.Context(), created.ID); len(shown) != 4 || err != nil {
		t.Errorf("the task's tuples are %v, %v", shown, err)
	}
	_, err := r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)
	r.AwaitNoTuples(created.ID)
	theirs, err := r.Parts.Tuples.Read(t.Context(), grants.Tuple{})
	if models := store.Send(http.MethodGet, "/authorization-models", "")["authorization_models"].([]any); len(theirs) != 8 || len(models) != 1 || err != nil {
		t.Errorf("the operator is left with %d models and %v, %v", len(models), theirs, err)
	}
}

func TestAnAgentHasNoMoreThanItsUserAndLosesItWithThem(t *testing.T) {
	r, store := tracker(t, "")
	created := r.Activate(task.Interactive, `[{tool: edit_ticket, arguments: {ticket: {one_of: [WEB-1, SEC-1]}}}]`)
	if d := r.Expect(task.Deny, created, edit("SEC-1")); d.Reason != "anne does not have can_edit on ticket:SEC-1" {
		t.Error(d.Reason)
	}
	r.Expect(task.Allow, created, edit("WEB-1"))
	r.Decide(r.Expect(task.Wait, created, edit("WEB-2")).ApprovalID, task.Verdict{Decision: task.Approve})
	change(store, "deletes", "user:anne editor project:website")
	r.Expect(task.Deny, created, edit("WEB-1"))
	r.Expect(task.Deny, created, edit("WEB-2"))
}

func TestThePlannerGrantsAtEitherLevel(t *testing.T) {
	model := intenttest.New(t)
	r, _ := tracker(t, fmt.Sprintf("model: {base_url: %q, name: scripted}\npolicy: {off_plan: deny}", model.URL))
	for prompt, answer := range map[string]string{"Edit all the tickets of the Website project": "project: Website", "Edit ticket WEB-1 of Website": "WEB-1"} {
		model.On(prompt, intenttest.Use{Tool: "edit_ticket", Args: map[string][]string{"ticket": {answer}}, Times: 5})
		created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: prompt, User: "anne", Mode: task.Autonomous}, "")
		rt.Must(t, err)
		r.Expect(map[bool]task.Answer{true: task.Deny, false: task.Allow}[answer == "WEB-1"], created, edit("WEB-2"))
		r.Expect(task.Allow, created, edit("WEB-1"))
		r.Expect(task.Deny, created, edit("BIL-1"))
	}
}

func TestAModelThatCannotServeTheCatalogStopsTheStartAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	noTasks := strings.Replace(text(t, "tracker.fga"), ", task with expiration", "", 1)
	for want, more := range map[string]string{
		"lacks the condition expiration":                                 storeWith(t, noTasks).Config(),
		"lacks [task with expiration] in the relation editor on project": storeWith(t, noTasks, text(t, "remit.fga")).Config(),
		"model is missing":                 rt.OpenFGA(t).Config(),
		"openfga.url must name the server": "",
	} {
		c, err := config.Load(rt.Prepare(t, t.TempDir(), rt.Options{Catalog: text(t, "catalog.yaml"), Config: more}))
		rt.Must(t, err)
		if _, err := service.Open(t.Context(), c, slog.New(slog.DiscardHandler), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
