package channels

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/remit/remit/broker/task"
	ct "github.com/remit/remit/test/channeltest"
	rt "github.com/remit/remit/test/remittest"
)

func buildRemit(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "remit")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/remit").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

func propose(t *testing.T, p *rt.Process) task.Created {
	t.Helper()
	created, err := p.Client("orchestrator").Create(t.Context(), task.Request{Prompt: "Mail Ann", User: "anne", Mode: task.Interactive, Permissions: rt.Plan(t, mail)}, "")
	rt.Must(t, err)
	return created
}

func TestChannelsOutliveACrashAndDoctorChecksThem(t *testing.T) {
	binary, slack, receiver := buildRemit(t), ct.NewSlack(t), ct.NewReceiver(t)
	conf := rt.Prepare(t, t.TempDir(), rt.Options{Config: slack.Config(users) + webhooks(receiver.Entry("name: a")).Config})
	serve := func() *rt.Process { return rt.Serve(t, exec.Command(binary, "serve", "--config", conf)) }
	first := serve()
	asked := propose(t, first)
	m := slack.Await(asked.ApprovalID, "")
	slack.SetDown(true)
	receiver.AnswerWith(http.StatusServiceUnavailable)
	unsent := propose(t, first)
	first.Kill()
	slack.SetDown(false)
	receiver.AnswerWith(http.StatusOK)
	second := serve()
	awaitRequest(t, receiver, unsent)
	slack.Await(unsent.ApprovalID, "")
	slack.Send(m.Button("Approve"))
	slack.Await(asked.ApprovalID, "Approved by anne")
	second.Kill()

	doctor := func(want ...string) {
		output, _ := exec.Command(binary, "doctor", "--config", conf).CombinedOutput() // The config has no model.
		for _, line := range want {
			if !strings.Contains(string(output), line) || strings.Contains(string(output), ct.URLToken) {
				t.Errorf("want %q and no token in:\n%s", line, output)
			}
		}
	}
	doctor("ok      Slack", "ok      webhooks[0], the channel webhook-a")
	t.Setenv("SLACK_APP_TOKEN", "xapp-revoked")
	doctor("FAILED  Slack: the app-level token: invalid_auth")
	t.Setenv("HOOK_SECRET", "not base64!")
	doctor("FAILED  the channels", "whsec_")
}

func TestTwoReplicasLoseNothingWhenTheSenderIsKilled(t *testing.T) {
	database, tuples := rt.Postgres(t), rt.OpenFGA(t)
	binary, slack, receiver := buildRemit(t), ct.NewSlack(t), ct.NewReceiver(t)
	options := rt.Options{NATS: fmt.Sprintf("{url: %q}", rt.NATS(t, &server.Options{}, t.TempDir()).ClientURL()),
		Config: fmt.Sprintf("database: {url: %q}\n", database) + tuples.Config() + slack.Config(users) + webhooks(receiver.Entry("")).Config}
	serve := func() *rt.Process {
		return rt.Serve(t, exec.Command(binary, "serve", "--config", rt.Prepare(t, t.TempDir(), options)))
	}
	sender := serve()
	sender.Await(t, func() bool { return strings.Count(sender.Log.String(), "this replica sends") == 2 })
	other := serve()
	proposeOnBoth := func() (all []task.Created) {
		for range 10 {
			all = append(all, propose(t, sender), propose(t, other))
		}
		return all
	}

	calm := proposeOnBoth()
	for _, created := range calm {
		awaitRequest(t, receiver, created)
		slack.Await(created.ApprovalID, "")
	}
	for _, created := range calm {
		if hooks, messages := receiver.Accepted(task.ApprovalRequested, created.ID), len(slack.About(created.ApprovalID)); hooks != 1 || messages != 1 {
			t.Errorf("a request was posted %d times and sent to Slack %d times", hooks, messages)
		}
	}

	slack.SetDown(true)
	receiver.AnswerWith(http.StatusBadGateway)
	stormy := proposeOnBoth()
	sender.Kill()
	slack.SetDown(false)
	receiver.AnswerWith(http.StatusOK)
	serve()
	all := slices.Concat(calm, stormy)
	for _, created := range all {
		awaitRequest(t, receiver, created)
		slack.Await(created.ApprovalID, "")
	}
	rt.Eventually(t, "two replicas take clicks", func() bool { return slack.Connections() == 2 })
	for _, created := range all {
		m := slack.Await(created.ApprovalID, "")
		wrong := m.Button("Deny")
		wrong.Member = "UBOB"
		// Clicks go to the replicas in turn, so each gets both of these.
		for _, click := range []ct.Click{wrong, wrong, m.Button("Approve"), m.Button("Approve")} {
			slack.Send(click)
		}
		slack.Await(created.ApprovalID, "Approved by anne.")
		rt.Eventually(t, "the receiver has the verdict", func() bool { return receiver.Accepted(task.ApprovalDecided, created.ID) > 0 })
	}
	if refused := slack.Whispers(); len(refused) != 2*len(all) {
		t.Errorf("%d clicks were refused; want bob's %d", len(refused), 2*len(all))
	}
}
