// Package channels tests Slack and webhooks end to end, against stand-ins.
package channels

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	ct "github.com/remit/remit/test/channeltest"
	rt "github.com/remit/remit/test/remittest"
)

const (
	mail      = `[{tool: send_email, serves: Mail Ann, arguments: {to: {one_of: [ann@acme.com]}}}]`
	requested = "types: [approval.requested]"
)

func webhooks(entries ...string) rt.Options {
	return rt.Options{Config: "webhooks: [" + strings.Join(entries, ", ") + "]\n"}
}

func awaitRequest(t *testing.T, receiver *ct.Receiver, created task.Created) {
	t.Helper()
	rt.Eventually(t, "the receiver has the request", func() bool { return receiver.Accepted(task.ApprovalRequested, created.ID) > 0 })
}

func awaitLog(t *testing.T, r *rt.Remit, text string) {
	t.Helper()
	rt.Eventually(t, "the log says "+text, func() bool { return strings.Contains(r.Log.String(), text) })
}

// metric gives a channel's figure.
func metric(t *testing.T, r *rt.Remit, name, channel string) float64 {
	t.Helper()
	families, err := r.Broker.Metrics(t.Context(), auth.Principal{Role: auth.Observer})
	rt.Must(t, err)
	for _, family := range families {
		for _, m := range family.Metric {
			if family.GetName() == name && m.Label[0].GetValue() == channel {
				return m.GetGauge().GetValue() + m.GetCounter().GetValue()
			}
		}
	}
	t.Fatalf("there is no %s for %s", name, channel)
	return 0
}

func TestAWebhookGetsTheTypesThatItAsksForInOrder(t *testing.T) {
	all, some := ct.NewReceiver(t), ct.NewReceiver(t)
	r := rt.Start(t, webhooks(all.Entry(""), some.Entry(requested)))
	created := r.Activate(task.Interactive, mail)
	awaitRequest(t, some, created)
	rt.Eventually(t, "all four events have come", func() bool { return len(all.Attempts()) == 4 })
	stored, err := r.Parts.Store.Events(t.Context(), 0)
	rt.Must(t, err)
	for i, got := range all.Attempts() {
		if got.ID != stored[i].ID {
			t.Errorf("event %d is %s; want %s", i, got.Type, stored[i].Type)
		}
	}
	if got := some.Attempts(); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestNeitherADeadChannelNorARefusedEventDelaysAnother(t *testing.T) {
	stalled, picky, release := ct.NewReceiver(t), ct.NewReceiver(t), make(chan struct{})
	defer close(release)
	stalled.Answer(func(task.CloudEvent, http.Header) int { <-release; return http.StatusOK })
	picky.Answer(func(e task.CloudEvent, _ http.Header) int {
		if strings.Contains(string(e.Data), "ann@") {
			return http.StatusBadRequest
		}
		return http.StatusOK
	})
	r := rt.Start(t, webhooks(stalled.Entry(requested), picky.Entry("name: picky, "+requested)))
	refused := r.Propose(task.Interactive, mail)
	awaitRequest(t, picky, r.Propose(task.Interactive, strings.ReplaceAll(mail, "ann@", "bo@")))
	r.Advance(time.Minute)
	if lag := metric(t, r, "remit_channel_lag_seconds", "webhook-picky"); lag < 60 {
		t.Errorf("the lag is %v s", lag)
	}
	rt.Eventually(t, "the refused event is tried again", func() bool { return len(picky.Attempts()) > 2 })
	picky.AnswerWith(http.StatusOK)
	awaitRequest(t, picky, refused)
	ids := map[string]bool{}
	for _, a := range picky.Attempts() {
		ids[a.ID] = true
	}
	if len(ids) != 2 {
		t.Errorf("two events came under the ids %v", ids)
	}
	rt.Eventually(t, "the lag is gone", func() bool { return metric(t, r, "remit_channel_lag_seconds", "webhook-picky") == 0 })
}

func TestAWebhookFollowsNoRedirectAndLogsNoSecret(t *testing.T) {
	moved, elsewhere := ct.NewReceiver(t), ct.NewReceiver(t)
	moved.Answer(func(_ task.CloudEvent, h http.Header) int {
		h.Set("Location", elsewhere.URL)
		return http.StatusTemporaryRedirect
	})
	closed := &ct.Receiver{URL: "http://me:" + ct.URLToken + "@" + rt.FreeAddress(t) + "/" + ct.URLToken + "?key=" + ct.URLToken}
	r := rt.Start(t, webhooks(moved.Entry(requested), closed.Entry(requested)))
	r.Propose(task.Interactive, mail)
	awaitLog(t, r, "a redirect is not followed")
	awaitLog(t, r, "connection refused")
	if log := r.Log.String(); len(elsewhere.Attempts()) > 0 || strings.Contains(log, ct.URLToken) || strings.Contains(log, ct.Secret) {
		t.Errorf("got %v, and the log:\n%s", elsewhere.Attempts(), log)
	}
}

func TestAWebhookIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		resume func(*rt.Remit, rt.Options)
	}{
		"Retry-After": {http.StatusTooManyRequests, func(r *rt.Remit, _ rt.Options) { r.Advance(10 * time.Minute) }},
		"Gone":        {http.StatusGone, func(r *rt.Remit, o rt.Options) { rt.Must(t, r.Reconfigure(o)) }},
	} {
		t.Run(name, func(t *testing.T) {
			receiver := ct.NewReceiver(t)
			receiver.Answer(func(_ task.CloudEvent, h http.Header) int { h.Set("Retry-After", "600"); return c.status })
			options := webhooks(receiver.Entry("name: a, " + requested))
			r := rt.Start(t, options)
			first := r.Propose(task.Interactive, mail)
			awaitLog(t, r, "could not deliver")
			receiver.AnswerWith(http.StatusOK)
			r.Advance(time.Minute)
			second := r.Propose(task.Interactive, mail)
			rt.Eventually(t, "both wait", func() bool { return metric(t, r, "remit_channel_queued_events", "webhook-a") == 2 })
			if got := receiver.Attempts(); len(got) != 1 {
				t.Fatalf("got %d requests", len(got))
			}
			c.resume(r, options)
			awaitRequest(t, receiver, first)
			awaitRequest(t, receiver, second)
		})
	}
}

func TestAnEventThatIsTooLargeIsSentAbridged(t *testing.T) {
	receiver := ct.NewReceiver(t)
	receiver.Answer(func(e task.CloudEvent, _ http.Header) int {
		if len(e.Data) > 200 {
			return http.StatusRequestEntityTooLarge
		}
		return http.StatusOK
	})
	r := rt.Start(t, webhooks(receiver.Entry(requested)))
	awaitRequest(t, receiver, r.Propose(task.Interactive, mail))
}

func TestANewWebhookGetsNoHistoryAndABadReloadChangesNothing(t *testing.T) {
	receiver := ct.NewReceiver(t)
	r := rt.Start(t, rt.Options{})
	r.Propose(task.Interactive, mail)
	rt.Must(t, r.Reconfigure(webhooks(receiver.Entry(requested))))
	if err := r.Reconfigure(webhooks("{url: '" + receiver.URL + "', secret_env: NOT_SET}")); err == nil || !strings.Contains(err.Error(), "NOT_SET is not set") {
		t.Errorf("got %v", err)
	}
	awaitRequest(t, receiver, r.Propose(task.Interactive, mail))
	if got := receiver.Attempts(); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestRetentionKeepsWhatIsUndelivered(t *testing.T) {
	receiver := ct.NewReceiver(t)
	receiver.AnswerWith(http.StatusInternalServerError)
	options := webhooks(receiver.Entry(requested))
	r := rt.Start(t, options)
	queued := r.Propose(task.Interactive, mail)
	awaitLog(t, r, "could not deliver")
	r.Restart(rt.Options{Config: options.Config, Idle: true})
	beyondCursor := r.Propose(task.Interactive, mail)
	rt.Must(t, r.Parts.Store.Prune(t.Context(), r.Now().Add(time.Hour)))
	receiver.AnswerWith(http.StatusOK)
	r.Restart(options)
	awaitRequest(t, receiver, queued)
	awaitRequest(t, receiver, beyondCursor)
	awaitNoEvents(t, r)
}

func awaitNoEvents(t *testing.T, r *rt.Remit) {
	t.Helper()
	rt.Eventually(t, "retention takes every event", func() bool {
		rt.Must(t, r.Parts.Store.Prune(t.Context(), r.Now().Add(time.Hour)))
		events, err := r.Parts.Store.Events(t.Context(), 0)
		return err == nil && len(events) == 0
	})
}

func TestGivingUpIsNeverSilent(t *testing.T) {
	receiver := ct.NewReceiver(t)
	receiver.AnswerWith(http.StatusInternalServerError)
	r := rt.Start(t, webhooks(receiver.Entry("name: a, "+requested)))
	r.Propose(task.Interactive, mail)
	awaitLog(t, r, "could not deliver")
	r.Advance(73 * time.Hour)
	awaitLog(t, r, "gave up on an event")
	rt.Eventually(t, "it is counted", func() bool { return metric(t, r, "remit_channel_abandoned_events_total", "webhook-a") == 1 })

	r.Restart(rt.Options{})
	r.Propose(task.Interactive, mail)
	r.Advance(73 * time.Hour)
	r.Restart(rt.Options{})
	awaitLog(t, r, "forgot a channel")
	awaitNoEvents(t, r)
}

func TestABadChannelIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"webhooks: [{url: 'http://example.com/" + ct.URLToken + "', secret_env: S}]":   "plain http is for loopback only",
		"webhooks: [{url: 'https://example.com'}]":                                     "secret_env is required",
		"webhooks: [{url: 'https://example.com', secret_env: S, types: [approval]}]":   "not a type of event",
		"webhooks: [{url: 'https://example.com', secret_env: S, types: []}]":           "is empty",
		"webhooks: [{url: 'https://example.com', secret_env: S, types: }]":             "types",
		"slack: {bot_token_env: B}":                                                    "app_token_env",
		"slack: {bot_token_env: B, app_token_env: A, users: {anne: '@anne'}}":          "not a member id",
		"slack: {bot_token_env: B, app_token_env: A, api_url: 'http://example.com/a'}": "https",
	} {
		if _, err := config.Parse(os.DevNull, []byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), ct.URLToken) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
