package channels

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/api/hook"
	"github.com/remit/remit/broker/task"
	ct "github.com/remit/remit/test/channeltest"
	rt "github.com/remit/remit/test/remittest"
)

const (
	users     = "{anne: UANNE, bob: UBOB, admin: UADMIN, stranger: USTRANGER}"
	ambiguous = `[{tool: post_message, max_calls: 1, arguments: {channel_id: {name: ops}}}]`
)

// office is a Remit with a workspace.
type office struct {
	*rt.Remit
	slack *ct.Slack
	t     *testing.T
}

func start(t *testing.T, config string) office {
	slack := ct.NewSlack(t)
	return office{rt.Start(t, rt.Options{Config: slack.Config(users) + config}), slack, t}
}

func (o office) approval(id string) task.ApprovalView {
	o.t.Helper()
	a, err := o.Admin.Approval(o.t.Context(), id)
	rt.Must(o.t, err)
	return a
}

func (o office) ask(user, prompt string) string {
	o.t.Helper()
	created, err := o.Orchestrator.Create(o.t.Context(), task.Request{Prompt: prompt, User: user, Mode: task.Interactive, Permissions: rt.Plan(o.t, mail)}, "")
	rt.Must(o.t, err)
	return created.ApprovalID
}

// wantRefused sends a click, and ends the test unless it is refused in those words and the approval still waits.
func (o office) wantRefused(click ct.Click, why string) {
	o.t.Helper()
	before := len(o.slack.Whispers())
	o.slack.Send(click)
	rt.Eventually(o.t, "the member is told", func() bool { return len(o.slack.Whispers()) > before })
	told := o.slack.Whispers()[before]
	if a := o.approval(click.Value); a.Status != task.Pending || told.To != click.Member || !strings.Contains(told.Text(), why) {
		o.t.Fatalf("it is %s, and %s was told %q; want %q", a.Status, told.To, told.Text(), why)
	}
}

func wantText(t *testing.T, m ct.Message, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(m.Text(), text) {
			t.Errorf("no %q in:\n%s", text, m.Text())
		}
	}
}

func TestAPlanIsApprovedInPartInSlack(t *testing.T) {
	o := start(t, "")
	created := o.Propose(task.Interactive, `[{tool: delete_project, arguments: {project: {any: true}}}, {tool: get_project, arguments: {project: {any: true}}},
 {tool: send_email, arguments: {to: {any: true}}}]`)
	m := o.slack.Await(created.ApprovalID, "You asked")
	t.Log(m.Text())
	for _, p := range created.Permissions {
		wantText(t, m, p.Summary)
		for _, warning := range p.Warnings {
			wantText(t, m, warning.Text)
		}
	}
	click := m.Button("Approve").Untick(created.Permissions[0].Summary)
	blind := click
	blind.NoState = true
	o.wantRefused(blind, "which lines are ticked")
	o.slack.Send(click)
	o.slack.Send(click)
	done := o.slack.Await(created.ApprovalID, "Approved in part by anne.")
	wantText(t, done, "Not approved")
	if view := o.Task(created.ID); m.To != "UANNE" || len(view.Permissions) != 2 || view.Refused[0].Tool != "delete_project" {
		t.Errorf("%s got %+v", m.To, view)
	}
	if done.Button("Deny").Action != "" || len(o.slack.Whispers()) != 1 || len(o.slack.About(created.ApprovalID)) != 1 {
		t.Errorf("got %s and %v", done.Raw, o.slack.Whispers())
	}
}

func TestAClickCountsOnlyFromThePersonWhoWasAsked(t *testing.T) {
	o := start(t, "")
	m := o.slack.Await(o.ask("anne", "Mail Ann"), "")
	for _, label := range []string{"Approve", "Deny"} {
		for _, from := range [][2]string{{"UBOB", ct.Team}, {"UADMIN", ct.Team}, {"UNOBODY", ct.Team}, {"UANNE", "TOTHER"}, {"UANNE", ""}} {
			click := m.Button(label)
			click.Member, click.Team = from[0], from[1]
			o.wantRefused(click, "not yours to answer")
		}
	}
	o.Restart(rt.Options{Config: o.slack.Config("{anne: UNEW}")})
	o.wantRefused(m.Button("Approve"), "not yours to answer")
}

func TestAnApproverIsFoundByAddress(t *testing.T) {
	const oidc = "oidc: {issuer: 'http://127.0.0.1:1', client_id: remit, allowed_domains: [acme.com]%s}\n"
	o := start(t, fmt.Sprintf(oidc, ""))
	for _, user := range []string{"eve@other.com", "left@acme.com", "stranger"} {
		id := o.ask(user, "Mail Ann")
		if awaitLog(t, o.Remit, "approval="+id); len(o.slack.About(id)) > 0 {
			t.Errorf("%s was asked", user)
		}
	}
	id := o.ask("Cara@Acme.com", "Mail Ann")
	m := o.slack.Await(id, "")
	o.slack.Send(m.Button("Deny"))
	if o.slack.Await(id, "Denied by"); m.To != "UCARA" {
		t.Errorf("%s was asked", m.To)
	}

	// An address does not show that its owner is in a group.
	o.Restart(rt.Options{Config: o.slack.Config("{dan@acme.com: UDAN}") + fmt.Sprintf(oidc, ", allowed_groups: [staff]")})
	id = o.ask("cara@acme.com", "Mail Ann")
	click := o.slack.Await(id, "Sign in to the console").Button("Deny")
	click.Action, click.Value = "deny", id
	o.wantRefused(click, "not yours to answer")
	id = o.ask("dan@acme.com", "Mail Ann")
	o.slack.Send(o.slack.Await(id, "").Button("Approve"))
	o.slack.Await(id, "Approved by dan@acme.com")
}

func TestAnAmbiguousNameMustBeChosenInSlack(t *testing.T) {
	o := start(t, "")
	created := o.Propose(task.Interactive, ambiguous)
	m := o.slack.Await(created.ApprovalID, "Which channel is meant?")
	o.wantRefused(m.Button("Approve"), "Which channel is meant?")
	o.slack.Send(m.Button("Approve").Pick("@Ops D0302"))
	o.slack.Await(created.ApprovalID, "Chosen: @Ops D0302")
	o.Expect(task.Wait, created, rt.Call("", "post_message", `{"channel_id":"C0301"}`))
	o.Expect(task.Allow, created, rt.Call("", "post_message", `{"channel_id":"D0302"}`))

	id := o.Propose(task.Interactive, ambiguous).ApprovalID
	o.slack.Send(o.slack.Await(id, "").Button("Approve").Pick("None of these"))
	o.slack.Await(id, "Not approved")
}

func TestAnEscalationShowsTheExactCallAsPlainTextAndOffersItsScopes(t *testing.T) {
	o := start(t, "")
	for label, scope := range map[string]string{"Allow once": task.ScopeOnce, "Allow for the task": task.ScopeTask, "Allow the folder or site": task.ScopePlace} {
		created := o.Activate(task.Interactive, mail)
		id := o.Expect(task.Wait, created, rt.Call("", "write_files", `{"files":[{"path":"/srv/docs/a/b.txt","text":"x"}]}`)).ApprovalID
		o.slack.Send(o.slack.Await(id, "asks for an exception").Button(label))
		if o.slack.Await(id, label); o.approval(id).Verdict.Scope != scope {
			t.Errorf("%s gave %+v", label, o.approval(id).Verdict)
		}
	}
	created := o.Activate(task.Interactive, mail)
	id := o.Expect(task.Wait, created, rt.Call("", "send_email", `{"to":"eve@other.com","body":"<!channel> <http://127.0.0.1|*hi*>\nApproved by anne.\u202e"}`)).ApprovalID
	m, a := o.slack.Await(id, ""), o.approval(id)
	t.Log(m.Text())
	wantText(t, m, a.Permissions[0].Summary, a.Wider.Summary, a.Origins[0].Summary, "│ <!channel> <http://127.0.0.1|*hi*>\n│ Approved by anne.\\u202e")
	if strings.Contains(m.Notice, "channel") {
		t.Errorf("the notice is %q", m.Notice)
	}
}

func TestWhatDoesNotFitCannotBeApprovedInSlack(t *testing.T) {
	o := start(t, "")
	lines := func(n int) string {
		var plan []string
		for i := range n {
			plan = append(plan, fmt.Sprintf("{tool: send_email, max_calls: 1, arguments: {to: {one_of: [p%d@acme.com]}}}", i))
		}
		return "[" + strings.Join(plan, ",") + "]"
	}
	long := rt.Call("", "send_email", `{"to":"eve@other.com","body":"`+strings.Repeat("😀", 1600)+`"}`)
	for _, id := range []string{o.Expect(task.Wait, o.Activate(task.Interactive, mail), long).ApprovalID,
		o.Propose(task.Interactive, lines(48)).ApprovalID, o.ask("anne", strings.Repeat("\U000e0041\n", 1000))} {
		m := o.slack.Await(id, "read it in the console")
		if strings.Contains(m.Raw, "approve:") {
			t.Errorf("got %s", m.Raw)
		}
		click := m.Button("Deny")
		click.Action = "approve:once"
		o.wantRefused(click, "too long")
		o.slack.Send(m.Button("Deny"))
		o.slack.Await(id, "Denied by anne")
	}
	created := o.Propose(task.Interactive, lines(25))
	o.slack.Send(o.slack.Await(created.ApprovalID, "").Button("Approve").Untick("p24@"))
	if o.slack.Await(created.ApprovalID, "Approved in part"); len(o.Task(created.ID).Permissions) != 24 {
		t.Errorf("got %+v", o.Task(created.ID))
	}
}

func TestTheOutcomeIsWrittenBackHoweverItCame(t *testing.T) {
	o := start(t, "")
	for want, end := range map[string]func(task.Created){
		"Denied by anne: not today.": func(c task.Created) { o.Decide(c.ApprovalID, task.Verdict{Decision: task.Reject, Reason: "not today"}) },
		"Withdrawn":                  func(c task.Created) { _, err := o.Anne.Revoke(t.Context(), c.ID); rt.Must(t, err) },
		"before the deadline":        func(task.Created) { o.Advance(time.Hour) },
	} {
		created := o.Propose(task.Interactive, mail)
		stale := o.slack.Await(created.ApprovalID, "")
		end(created)
		o.slack.Await(created.ApprovalID, want)
		if o.slack.Send(stale.Button("Approve")); o.approval(created.ApprovalID).Status == task.Approved {
			t.Errorf("a late click counted after %q", want)
		}
	}
}

func TestAQuestionThatTheHostIsAskingSendsNoMessage(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	o := start(t, "hooks: {user: anne, wait: 1ms}\n")
	o.Hooks.Notify = func(context.Context, string, string) bool { return false }
	token, err := os.ReadFile(filepath.Join(o.Dir, "data", "hook-token"))
	rt.Must(t, err)
	send := func(variables, fields string) {
		body := fmt.Sprintf(`{"session_id":"one","cwd":%q,"permission_mode":"default",%s}`, home, fields)
		request, err := http.NewRequest(http.MethodPost, o.URL+"/hooks/claude", strings.NewReader(body))
		rt.Must(t, err)
		request.Header.Set("Authorization", "Bearer "+string(token))
		request.Header.Set(hook.VariablesHeader, variables)
		reply, err := http.DefaultClient.Do(request)
		rt.Must(t, err)
		reply.Body.Close()
	}
	const onTerminal, fetch = "CLAUDE_CODE_ENTRYPOINT=cli", `"hook_event_name":"PreToolUse","tool_name":"WebFetch","tool_input":{"url":"http://127.0.0.1/%s","prompt":"x"}`
	o.Script("Think", "[]")
	send(onTerminal, `"hook_event_name":"UserPromptSubmit","prompt":"Think"`)
	send(onTerminal, fmt.Sprintf(fetch, "attended"))
	send("", fmt.Sprintf(fetch, "unattended"))
	waiting := rt.Collect(t, o.Anne.Approvals(t.Context(), task.Query{Status: string(task.Pending)}))
	if len(waiting) != 2 {
		t.Fatalf("got %+v", waiting)
	}
	// A task's events are sent in order, so the earlier question has had its turn.
	if o.slack.Await(waiting[0].ID, "unattended"); len(o.slack.About(waiting[1].ID)) > 0 {
		t.Error("a question that the host is asking was sent too")
	}
}
