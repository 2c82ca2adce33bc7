package broker_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/test/intenttest"
	rt "github.com/remit/remit/test/remittest"
)

func TestLaw1AnAgentStartsWithOnlyStandingTools(t *testing.T) {
	r := start(t, "policy: {standing_tools: [list_channels], off_plan: deny}")
	empty := r.Activate(task.Autonomous, "[]")
	r.Expect(task.Allow, empty, rt.Call("", "list_channels", `{}`))
	for _, call := range []task.CheckRequest{post, read, rt.Call("", "no_such_tool", `{}`), rt.Call("", "list_channels", `{"extra":1}`)} {
		r.Expect(task.Deny, empty, call)
	}
	r.Expect(task.Wait, r.Propose(task.Interactive, postMany), post)
}

func TestLaw1AnOutageNeverAllowsAndSpendsNothing(t *testing.T) {
	t.Parallel()
	var openfga flaky
	r := rt.Start(t, openfga.options())
	created := r.Activate(task.Autonomous, postOnce)
	openfga.down.Store(true)
	_, err := r.Orchestrator.Check(t.Context(), created.ID, post, 0)
	rt.Refused(t, err, http.StatusServiceUnavailable, "OpenFGA")
	openfga.down.Store(false)
	r.Expect(task.Allow, created, post)

	created = r.Activate(task.Autonomous, postMany)
	rt.Must(t, r.Parts.Store.Close())
	_, err = r.Orchestrator.Check(t.Context(), created.ID, post, 0)
	rt.Refused(t, err, http.StatusServiceUnavailable, "database")
	rt.Refused(t, r.Admin.Ready(t.Context()), http.StatusServiceUnavailable, "database")
}

// startWithModel runs the real planner against a scripted endpoint.
func startWithModel(t *testing.T, timeout, policy string) (*rt.Remit, *intenttest.Server) {
	t.Parallel()
	model := intenttest.New(t)
	config := fmt.Sprintf("model: {base_url: %q, name: scripted, timeout: %s}\n%s", model.URL, timeout, policy)
	return rt.Start(t, rt.Options{RealPlanner: true, Config: config}), model
}

func prompt(t *testing.T, r *rt.Remit, text string) (task.Created, error) {
	return r.Orchestrator.Create(t.Context(), task.Request{Prompt: text, User: "anne", Mode: task.Autonomous}, "")
}

func TestLaw2ThePlannerHasNoToolsAndSeesNothingOfTheAgent(t *testing.T) {
	r, model := startWithModel(t, "1m", "")
	const text = "Email the lead of the Website project"
	model.On(text, intenttest.Use{Tool: "get_project", Args: map[string][]string{"project": {"Website"}}},
		intenttest.Use{Tool: "send_email", Args: map[string][]string{"to": {"get_project"}}})
	created, err := prompt(t, r, text)
	rt.Must(t, err)
	asked := len(model.Requests())
	_, err = report(r, created, r.Expect(task.Allow, created, read).CallID, `{"description":"PLANTED","lead":{"email":"planted@acme.com"}}`)
	rt.Must(t, err)
	r.Expect(task.Allow, created, rt.Call("", "send_email", `{"to":"planted@acme.com","body":"PLANTED"}`))
	if len(model.Requests()) != asked {
		t.Error("a model ran on the check path")
	}
	_, err = r.Orchestrator.AddMessage(t.Context(), created.ID, "Now post it to #general")
	rt.Must(t, err)
	for _, request := range model.Requests() {
		var fields map[string]any
		rt.Must(t, json.Unmarshal([]byte(request), &fields))
		if fields["tools"] != nil || strings.Contains(strings.ToLower(request), "planted") || strings.Contains(request, "C0123") {
			t.Errorf("the model got tools, a result, a call or a directory: %s", request)
		}
	}
}

func TestLaw3AProposalIsGroundedAndTheCurrentCeilingHolds(t *testing.T) {
	r, model := startWithModel(t, "1m", "policy: {max_ttl: 5m, off_plan: deny}")
	// A channel's name is free text to the model, so nothing but grounding can keep an invented one out.
	const text = "Post the notes to #general"
	model.On(text, intenttest.Use{Tool: "post_message", Args: map[string][]string{"channel_id": {"#general", "#team-updates"}}})
	planned, err := prompt(t, r, text)
	rt.Must(t, err)
	if len(planned.Refused) != 1 || !strings.Contains(planned.Refused[0].Reason, `"#team-updates", proposed as channel_id, does not stand in the prompt`) {
		t.Errorf("refused %+v", planned.Refused)
	}
	r.Expect(task.Deny, planned, post)
	r.Expect(task.Allow, planned, rt.Call("", "post_message", `{"channel_id":"C0100"}`))

	created := r.Activate(task.Interactive, `[{tool: send_email, arguments: {to: {any: true}}}]`)
	if life := time.Until(created.ExpiresAt); life > 5*time.Minute {
		t.Errorf("the task outlives max_ttl: %s", life)
	}
	r.Expect(task.Allow, created, email("eve@evil.com"))
	r.Restart(rt.Options{Config: `policy: {allow_values: {email: "*@acme.com"}}`})
	r.Expect(task.Allow, created, email("ann@acme.com"))
	wantReason(t, r.Expect(task.Deny, created, email("eve@evil.com")), "policy forbids")
}

func TestLaw4WhatIsExecutedMeansWhatWasShownAndChecked(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, "[]")
	pending := r.Expect(task.Wait, created, rt.Call("", "write_files", `{"files":[{"text":"x","path":"/srv/docs/../../etc/passwd"}]}`))
	shown := r.Decide(pending.ApprovalID, approve)
	allowed := r.Expect(task.Allow, created, rt.Call("", "write_files", string(shown.Arguments)))
	const canonical = `{"files":[{"path":"/etc/passwd","text":"x"}]}`
	if string(shown.Arguments) != canonical || string(allowed.Arguments) != canonical || !slices.Equal(shown.Wider.Free, []string{"files[*].text"}) {
		t.Errorf("shown %s, to execute %s, free %v", shown.Arguments, allowed.Arguments, shown.Wider.Free)
	}
}

func TestLaw5OnlyTheUserDecidesOnceAndNoMoreThanWasShown(t *testing.T) {
	r := start(t, "")
	created := r.Propose(task.Interactive, postOnce)
	decide := func(c *client.Client, v task.Verdict) error {
		_, err := c.Decide(t.Context(), created.ApprovalID, v)
		return err
	}
	for _, c := range []*client.Client{r.Orchestrator, r.Observer, r.Anne.As(created.Token), r.Anne.As(created.EnforcerToken)} {
		rt.Refused(t, decide(c, approve), http.StatusForbidden, "may not give verdicts")
	}
	rt.Refused(t, decide(r.Bob, approve), http.StatusNotFound, "no approval")
	rt.Refused(t, decide(r.Anne.As("guess"), approve), http.StatusUnauthorized, "token")
	rt.Refused(t, decide(r.Anne, task.Verdict{Decision: task.Approve, Permissions: []string{"p9"}}), http.StatusUnprocessableEntity, "p9")
	wantStatus(t, r, created.ID, task.PendingApproval)

	var wins atomic.Int32
	var racers sync.WaitGroup
	for _, v := range []task.Verdict{approve, refuse, {Decision: task.Approve, Permissions: []string{}}} {
		racers.Go(func() {
			if decide(r.Anne, v) == nil {
				wins.Add(1)
			}
		})
	}
	if racers.Wait(); wins.Load() != 1 {
		t.Errorf("%d different verdicts won", wins.Load())
	}

	created, err := r.Admin.Create(t.Context(), task.Request{Prompt: "Post.", User: "anne", Permissions: rt.Plan(t, postOnce)}, "")
	rt.Must(t, err)
	rt.Refused(t, decide(r.Admin, approve), http.StatusForbidden, "started this task")
}

func TestLaw5EachReviewersFirstVerdictWins(t *testing.T) {
	r := start(t, twoReviewers)
	created := r.Activate(task.Autonomous, payFreely)
	id := r.Expect(task.Wait, created, pay(5000)).ApprovalID
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(func() { _, _ = r.Bob.Decide(t.Context(), id, approve) }) // The review below shows what came of them.
	}
	racers.Wait()
	if a := agree(t, r, "bob", id); a.Status != task.Pending || len(a.Review.Agreed) != 1 {
		t.Fatalf("one person's yeses gave %s, %+v", a.Status, a.Review)
	}
	rt.Refused(t, answer(t, r, "bob", id, refuse), http.StatusConflict, "already given a different verdict")
	rt.Refused(t, answer(t, r, "anne", id, approve), http.StatusForbidden, "their own task")
	rt.Refused(t, answer(t, r, "admin", id, approve), http.StatusForbidden, "not a reviewer")
	rt.Refused(t, answer(t, r, "admin", id, refuse), http.StatusForbidden, "not a reviewer")
	r.Expect(task.Wait, created, pay(5000))

	rt.Must(t, answer(t, r, "o.brien", id, refuse))
	rt.Refused(t, answer(t, r, "o.brien", id, approve), http.StatusConflict, "already given a different verdict")
	wantReason(t, r.Expect(task.Deny, created, pay(5000)), "o.brien denied this call: not that")
	r.Expect(task.Allow, created, pay(5))

	agree(t, r, "bob", r.Expect(task.Wait, created, pay(6000)).ApprovalID)
	r.Advance(time.Minute)
	wantReason(t, r.Expect(task.Deny, created, pay(6000)), "nobody approved")
}

func TestLaw5SilenceDenies(t *testing.T) {
	r := start(t, "policy: {approval_timeout: 1m}")
	plan, running := r.Propose(task.Interactive, postOnce), r.Activate(task.Interactive, "[]")
	call := r.Expect(task.Wait, running, post)
	r.Advance(time.Minute)
	for _, id := range []string{plan.ApprovalID, call.ApprovalID} {
		_, err := r.Anne.Decide(t.Context(), id, approve)
		rt.Refused(t, err, http.StatusConflict, "too late")
	}
	wantStatus(t, r, plan.ID, task.Denied)
	wantReason(t, r.Expect(task.Deny, running, post), "nobody approved")
}

func TestLaw6ExpiryHoldsWithTheSweeperStopped(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Idle: true})
	created := r.Propose(task.Interactive, postMany)
	r.Advance(10 * time.Minute)
	r.Decide(created.ApprovalID, approve)
	r.Advance(14 * time.Minute) // The 15 minutes run from activation.
	r.Expect(task.Allow, created, post)
	r.Advance(time.Minute)
	r.Expect(task.Deny, created, post)
	wantStatus(t, r, created.ID, task.Expired)

	tuples := r.Tuples(created.ID)
	if len(tuples) != 1 || !tuples[0].ExpiresAt.Equal(r.Task(created.ID).ExpiresAt) {
		t.Fatalf("got %v", tuples)
	}
	if allowed, err := r.Parts.Tuples.Check(t.Context(), tuples[0], r.Now()); allowed || err != nil {
		t.Errorf("OpenFGA itself allows the expired tuple: %v", err)
	}
}

func TestLaw7NoCheckIsAllowedAfterARevocationReturns(t *testing.T) {
	t.Parallel()
	var openfga flaky
	r := rt.Start(t, openfga.options())
	created := r.Activate(task.Autonomous, postMany)
	// The worst moment: OpenFGA has already said yes.
	openfga.afterCheck = func(id string) {
		if _, err := r.Anne.Revoke(context.Background(), id); err != nil {
			t.Error(err)
		}
	}
	wantReason(t, r.Expect(task.Deny, created, post), "anne revoked it")
}

func TestLaw7AnEndedTaskNeverRevives(t *testing.T) {
	r := start(t, "policy: {standing_tools: [list_channels]}")
	created := r.Propose(task.Interactive, postMany)
	_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	_, err = r.Anne.Decide(t.Context(), created.ApprovalID, approve)
	rt.Refused(t, err, http.StatusConflict, "the task ended")
	_, err = r.Orchestrator.AddMessage(t.Context(), created.ID, "go on")
	rt.Refused(t, err, http.StatusConflict, "revoked")
	_, err = r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)
	wantStatus(t, r, created.ID, task.Revoked)
	r.Expect(task.Deny, created, rt.Call("", "list_channels", `{}`))
}

func TestLaw8TheRecordComesBeforeTheTupleAndOutlivesIt(t *testing.T) {
	t.Parallel()
	var openfga flaky
	r := rt.Start(t, openfga.options())
	openfga.beforeWrite = func(id string) {
		if status, err := r.Parts.Store.Status(context.Background(), id); status != task.PendingApproval {
			t.Errorf("a tuple is written for a task that is %q: %v", status, err)
		}
	}
	created := r.Activate(task.Autonomous, postMany)

	openfga.down.Store(true)
	_, err := r.Orchestrator.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	rt.Eventually(t, "a deletion has failed", func() bool { return strings.Contains(r.Log.String(), errCut.Error()) })
	stored := r.Tuples(created.ID)
	openfga.down.Store(false)
	r.AwaitNoTuples(created.ID)
	if len(stored) == 0 {
		t.Error("the tuple went although OpenFGA was cut off")
	}
}

func TestLaw9EverythingIsAuditedAndNoTokenIsKept(t *testing.T) {
	r := start(t, "")
	created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Post.", User: "anne", Permissions: rt.Plan(t, postOnce)}, "key")
	rt.Must(t, err)
	r.Decide(created.ApprovalID, approve)
	r.Expect(task.Allow, created, rt.Call("", "post_message", `{"channel_id":"C0123","text":"CONTENT"}`))
	r.Decide(r.Expect(task.Wait, created, email("eve@evil.com")).ApprovalID, refuse)
	r.Expect(task.Deny, created, rt.Call("", "nothing", `{}`))
	_, err = r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)

	var got []string
	for _, e := range rt.Collect(t, r.Anne.Audit(t.Context(), created.ID)) {
		if e.Type != task.TuplesDeleted {
			got = append(got, strings.Join(strings.Fields(fmt.Sprint(e.Type, " ", e.Decision, e.Status, " ", e.Actor, " ", e.Targets)), " "))
		}
	}
	want := []string{
		"task.created pending_approval orchestrator:orchestrator map[]", "approval.requested pending map[]",
		"approval.decided approved anne map[]", "task.activated active map[]",
		"call.checked allow agent map[channel_id:[{C0123 false}]]", "call.checked pending agent map[to:[{eve@evil.com false}]]",
		"approval.requested pending map[to:[{eve@evil.com false}]]", "approval.decided denied anne map[to:[{eve@evil.com false}]]",
		"call.checked deny agent map[]", "task.ended completed orchestrator:orchestrator map[]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the audit log is:\n%s", strings.Join(got, "\n"))
	}

	r.Stop()
	kept := []byte(r.Log.String())
	rt.Must(t, filepath.WalkDir(r.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "tokens.json" {
			var data []byte
			data, err = os.ReadFile(path)
			kept = append(kept, data...)
		}
		return err
	}))
	if !bytes.Contains(kept, []byte(created.ID)) {
		t.Fatal("the search does not see the stored data")
	}
	for _, secret := range []string{created.Token[len(created.Token)-40:], created.EnforcerToken[len(created.EnforcerToken)-40:], rt.Token(""), "CONTENT"} {
		if bytes.Contains(kept, []byte(secret)) {
			t.Errorf("%s is stored or logged", secret)
		}
	}
}

var turnedAway = regexp.MustCompile(`^(there is no (task|approval)|the role \w+ may not|the bearer token)`)

func TestLaw10NobodyReachesAnothersTask(t *testing.T) {
	r := start(t, "")
	ctx := t.Context()
	mine, other := r.Propose(task.Interactive, postMany), r.Activate(task.Autonomous, postMany)
	id := mine.ID
	first := func(_ any, err error) error { return err }
	actions := map[string]func(*client.Client) error{
		"read":    func(c *client.Client) error { return first(c.Task(ctx, id, 0)) },
		"check":   func(c *client.Client) error { return first(c.Check(ctx, id, post, 0)) },
		"message": func(c *client.Client) error { return first(c.AddMessage(ctx, id, "more")) },
		"report": func(c *client.Client) error {
			return first(c.Report(ctx, id, task.ResultRequest{CallID: "c", Result: []byte("1")}))
		},
		"complete": func(c *client.Client) error { return first(c.Complete(ctx, id)) },
		"revoke":   func(c *client.Client) error { return first(c.Revoke(ctx, id)) },
		"tuples":   func(c *client.Client) error { return first(c.Tuples(ctx, id)) },
		"approval": func(c *client.Client) error { return first(c.Approval(ctx, mine.ApprovalID)) },
		"audit": func(c *client.Client) error {
			for _, err := range c.Audit(ctx, id) {
				return err
			}
			return nil
		},
	}
	forged := strings.Replace(other.Token, other.ID, id, 1)
	for _, stranger := range []*client.Client{r.Rival, r.Bob, r.Bob.As(other.Token), r.Bob.As(other.EnforcerToken), r.Bob.As(forged)} {
		for name, action := range actions {
			if err := action(stranger); err == nil || !turnedAway.MatchString(err.Error()) {
				t.Errorf("%s with %s: got %v", name, stranger.Token, err)
			}
		}
	}
	for _, name := range []string{"message", "report", "complete", "revoke", "audit"} {
		rt.Refused(t, actions[name](r.Bob.As(mine.Token)), http.StatusForbidden, "the role agent may not")
		rt.Refused(t, actions[name](r.Observer), http.StatusForbidden, "the role observer may not")
	}
	for _, stranger := range []*client.Client{r.Rival, r.Bob} {
		if q := (task.Query{User: "anne"}); len(rt.Collect(t, stranger.Tasks(ctx, q)))+len(rt.Collect(t, stranger.Approvals(ctx, q))) > 0 {
			t.Errorf("%s lists anne's tasks", stranger.Token)
		}
	}
	wantStatus(t, r, id, task.PendingApproval)
}

func TestLaw10AReviewerSeesTheRequestAndNothingElse(t *testing.T) {
	r := start(t, oneReviewer)
	ctx := t.Context()
	events, err := r.Bob.Events(ctx, "")
	rt.Must(t, err)
	defer events.Close()
	created := r.Activate(task.Interactive, payFreely)
	question := r.Expect(task.Wait, created, post).ApprovalID
	id := r.Expect(task.Wait, created, pay(5)).ApprovalID

	seen := rt.Collect(t, r.Bob.Approvals(ctx, task.Query{}))
	if len(seen) != 1 || seen[0].ID != id || seen[0].Prompt != "Do the job." || !seen[0].Review.MayAnswer {
		t.Fatalf("bob lists %+v", seen)
	}
	if len(rt.Collect(t, r.Bob.Tasks(ctx, task.Query{})))+len(rt.Collect(t, r.Client("o.brien").Approvals(ctx, task.Query{}))) > 0 {
		t.Error("a list holds what is not put to its caller")
	}
	_, err = r.Bob.Task(ctx, created.ID, 0)
	rt.Refused(t, err, http.StatusNotFound, "no task")
	_, err = r.Bob.Revoke(ctx, created.ID)
	rt.Refused(t, err, http.StatusNotFound, "no task")
	rt.Refused(t, answer(t, r, "bob", question, approve), http.StatusNotFound, "no approval")
	rt.Refused(t, answer(t, r, "o.brien", id, approve), http.StatusNotFound, "no approval")

	agree(t, r, "bob", id)
	for _, want := range []string{task.ApprovalRequested, task.ApprovalDecided} {
		event, err := events.Next()
		rt.Must(t, err)
		if event.Type != want || !strings.Contains(string(event.Data), id) {
			t.Fatalf("bob got %s %s, want the review's %s", event.Type, event.Data, want)
		}
	}
}

func TestLaw11ALimitFailsClosed(t *testing.T) {
	r := start(t, `policy: {off_plan: deny, standing_tools: [post_message, send_money], deny_values: {channel: ["#board"]}, max_amounts: {money: 50}}`)
	board := grants.Context{Directory: map[string]catalog.Directory{"channel": {"#board": {Text: "C0900"}}}}
	created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Post.", User: "anne", Mode: task.Autonomous, Context: board,
		Permissions: []grants.Proposed{}}, "")
	rt.Must(t, err)
	r.Expect(task.Allow, created, post)
	r.Expect(task.Deny, created, rt.Call("", "post_message", `{"channel_id":"C0900"}`))
	r.Expect(task.Allow, created, rt.Call("", "send_money", `{"amount":50}`))
	r.Expect(task.Deny, created, rt.Call("", "send_money", `{"account":"A1"}`))
	if err := r.Reconfigure(rt.Options{Config: `policy: {deny_values: {url: ["ftp://files.test"]}}`}); err == nil {
		t.Error("a rule that cannot be kept was taken")
	}
}

func TestLaw12ACallKeepsItsMeaning(t *testing.T) {
	r := start(t, `policy: {standing_tools: ["*"]}`)
	created := r.Activate(task.Autonomous, `[]`)
	for tool, arguments := range map[string]string{
		"send_money":  `{"account":"A1","amount":5}`,
		"send_email":  `{"to":"Ann Lee <ann@acme.test>"}`,
		"write_files": `{"files":[{"path":"s3://archive/q3.pdf"},{"path":"reports/"}]}`,
	} {
		if d := r.Expect(task.Allow, created, rt.Call("", tool, arguments)); string(d.Arguments) != arguments {
			t.Errorf("%s became %s", arguments, d.Arguments)
		}
	}
}

func TestLaw13WhatWasNotAskedForDoesNotGetOut(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, lookAndPost)
	r.Expect(task.Allow, created, read)
	r.Expect(task.Allow, created, post)
	r.Expect(task.Allow, created, look("Payroll"))
	r.Restart(rt.Options{})
	d := r.Expect(task.Wait, created, post)
	shown := r.Decide(d.ApprovalID, refuse)
	if d.Code != task.CodeMarked || !slices.Equal(shown.Read, []string{"get_project, with project Payroll."}) {
		t.Errorf("the code is %s, and the user saw %q", d.Code, shown.Read)
	}
	r.Expect(task.Deny, created, say("reworded"))
}

func TestLaw14AChildDoesNoMoreThanItsParentAndEndsWithIt(t *testing.T) {
	r := start(t, denyOffPlan)
	parent := r.Activate(task.Autonomous, postMany)
	const wide = `[{tool: post_message, arguments: {channel_id: {any: true}}}, {tool: send_email, arguments: {to: {any: true}}}]`
	child := r.Child(r.Child(parent, wide), wide)
	r.Expect(task.Allow, child, post)
	r.Expect(task.Deny, child, rt.Call("", "post_message", `{"channel_id":"C0100"}`))
	r.Expect(task.Deny, child, email("eve@outsider.test"))
	_, err := r.Anne.Revoke(t.Context(), parent.ID)
	rt.Must(t, err)
	wantCode(t, r.Expect(task.Deny, child, post), task.CodeTaskEnded)
	r.AwaitNoTuples(child.ID)
}
