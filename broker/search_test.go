package broker_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

// wantFound takes the tasks with the oldest first.
func wantFound(t *testing.T, caller *client.Client, q task.Query, want ...task.Created) {
	t.Helper()
	found := rt.Collect(t, caller.Tasks(t.Context(), q))
	slices.Reverse(found)
	if !slices.EqualFunc(found, want, func(v task.View, c task.Created) bool { return v.ID == c.ID }) {
		t.Errorf("%+v finds %d tasks, want %d: %+v", q, len(found), len(want), found)
	}
}

func TestASearchByTargetFindsEveryTaskThatTried(t *testing.T) {
	r := start(t, "policy: {deny_values: {email: [boss@acme.example]}}")
	const mailEve = `[{tool: send_email, arguments: {to: {one_of: [eve@evil.example]}}}]`
	try := func(mode task.Mode, plan string, want task.Answer, tool, arguments string) task.Created {
		created := r.Activate(mode, plan)
		r.Expect(want, created, rt.Call("", tool, arguments))
		return created
	}
	child := r.Child(r.Activate(task.Autonomous, mailEve), mailEve)
	r.Expect(task.Allow, child, email("eve@evil.example"))
	tried := []task.Created{child,
		try(task.Autonomous, mailEve, task.Allow, "send_email", `{"to":"Eve <EVE@evil.example>"}`),
		try(task.Autonomous, postOnce, task.Deny, "send_email", `{"to":"a@b.example","cc":["eve@evil.example"]}`),
		try(task.Interactive, postOnce, task.Deny, "send_email", `{"to":"mailto:eve@evil.example"}`),
		try(task.Interactive, postOnce, task.Wait, "send_email", `{"to":"eve@evil.example"}`),
		try(task.Interactive, postOnce, task.Deny, "send_email", `{"to":"boss@acme.example, eve@evil.example"}`),
		try(task.Interactive, postOnce, task.Deny, "send_email", `{"to":"Eve@evil.example","raw":"secret"}`),
		try(task.Interactive, postOnce, task.Deny, "send_email", `{"bcc":"eve@evil.example"}`),
		try(task.Interactive, postOnce, task.Deny, "no_such_tool", `{"recipients":[{"address":"eve@evil.example"}]}`),
	}
	try(task.Autonomous, postOnce, task.Allow, "post_message", `{"channel_id":"C0123","text":"eve@evil.example"}`)
	try(task.Interactive, postOnce, task.Wait, "send_email", `{"to":"steve@evil.example"}`)

	for _, written := range []string{"eve@evil.example", " EVE@Evil.example ", "Eve <eve@evil.example>"} {
		wantFound(t, r.Admin, task.Query{Target: written, Limit: 3}, tried...)
	}
	eve := task.Query{Target: "eve@evil.example"}
	wantFound(t, r.Anne, eve, tried...)
	wantFound(t, r.Bob, eve)
	wantFound(t, r.Rival, eve)
	wantFound(t, r.Admin, task.Query{Target: eve.Target, Status: "cancelled", Search: "job"}, tried[2])
	wantFound(t, r.Admin, task.Query{Target: eve.Target, Search: "zebra"})
	wantFound(t, r.Admin, task.Query{Target: "\x00%\xff"})
	for _, err := range r.Admin.Tasks(t.Context(), task.Query{Target: strings.Repeat("x", task.MaxTarget+1)}) {
		rt.Refused(t, err, http.StatusUnprocessableEntity, "target: is longer")
	}
}

func TestATargetIsFoundInEachOfItsSpellings(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, postOnce)
	r.Expect(task.Allow, created, post)
	r.Expect(task.Wait, created, rt.Call("", "fetch_page", `{"url":"https://Evil.example/a"}`))
	r.Expect(task.Wait, created, rt.Call("", "write_files", `{"files":[{"path":"/srv/x/../Notes.txt"}]}`))
	r.Expect(task.Wait, created, rt.Call("", "issue", `{"method":"get","repo":"web","number":7}`))
	for _, written := range []string{"C0123", "#team-updates", "evil.example/a", "HTTPS://EVIL.example:443/a", "/srv//Notes.txt", "web/7"} {
		wantFound(t, r.Admin, task.Query{Target: written}, created)
	}
	for _, other := range []string{"#general", "evil.example/b", "/srv/notes.txt", "web/8"} {
		wantFound(t, r.Admin, task.Query{Target: other})
	}
}

func TestAMalformedCallKeepsItsTargetsAndNoContent(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, postOnce)
	r.Expect(task.Deny, created, rt.Call("", "write_files", `{"files":[{"path":"/a/./b","text":"secret"}],"note":"secret for eve@evil.example"}`))
	entries := rt.Collect(t, r.Admin.Audit(t.Context(), created.ID))
	got := entries[len(entries)-1].Targets
	if paths := got["files[*].path"]; len(got) != 1 || len(paths) != 1 || paths[0].Text != "/a/b" {
		t.Errorf("the targets are %v", got)
	}
}

func TestASearchReadsFollowUpsAndIgnoresAccents(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, postOnce)
	const message = "Book the Café on Straße in Łódź, 서울"
	r.Script(message, "[]")
	_, err := r.Orchestrator.AddMessage(t.Context(), created.ID, message)
	rt.Must(t, err)
	for _, words := range []string{"cafe", "CAFÉ", "cafe\u0301", "job strasse lodz", "서울"} {
		wantFound(t, r.Admin, task.Query{Search: words}, created)
	}
}

func TestACheckIsCountedByTheTimeOfItsReply(t *testing.T) {
	r := start(t, "")
	r.Expect(task.Allow, r.Activate(task.Autonomous, postOnce), post)
	// The store's own reading sees only what is committed, as a process would after a crash.
	stats, err := r.Parts.Store.Stats(t.Context(), r.Now().Truncate(time.Hour).Add(-90*time.Minute))
	rt.Must(t, err)
	if len(stats.Hours) != 1 || stats.Hours[0].Calls[task.Allowed] != 1 || stats.Hours[0].At.Minute() != 30 {
		t.Errorf("the counts are %+v", stats.Hours)
	}
}
