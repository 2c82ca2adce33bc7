// Package faults runs three replicas while things break, and checks the laws
// against all that their clients saw. Run it with `make test-stack`, `make
// test-faults` or `make test-guards`.
package faults

import (
	"context"
	"encoding/json/v2"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

var (
	tasks   = flag.Int("tasks", 300, "run at least this many tasks")
	clients = flag.Int("clients", 12, "run this many tasks at once")
	seed    = flag.Uint64("seed", 1, "the seed of the workload and the faults; the scheduler has its own way")
)

// longLife outlasts the scans that see a task's writes, so that only the sweeper can delete them.
const longLife = 11 * time.Second

// settleLimit is how long the cluster has to clean up once the faults stop.
const settleLimit = 30 * time.Second

func buildReplica(t *testing.T, flags ...string) string {
	rt.OpenFGA(t) // It skips the test, before the slow build, when there is no stack.
	binary := filepath.Join(t.TempDir(), "replica")
	if out, err := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, flags, []string{"./replica"})...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func TestTheLawsHoldWhileThingsBreak(t *testing.T) {
	for law, cases := range run(t, buildReplica(t)) {
		t.Errorf("%s: %d times, such as %s", law, len(cases), cases[0])
	}
}

// The laws.
const (
	unexplained = "no order of the requests explains their replies"
	verdictLost = "an acknowledged verdict was lost"
	eventLost   = "an event was lost or out of order"
	tupleLeft   = "a tuple was left"
)

// run gives the cases in which each law was broken.
func run(t *testing.T, binary string) map[string][]string {
	c := newCluster(t, binary, *seed)
	c.writes.on.Store(true)
	var started atomic.Int64
	var calm atomic.Bool
	var workers sync.WaitGroup
	histories := make([][]*history, *clients)
	reviews := make([][]*history, *clients)
	defer workers.Wait()
	defer calm.Store(true)
	for i := range histories {
		workers.Go(func() {
			for !calm.Load() {
				n := started.Add(1)
				if n%5 == 0 {
					reviews[i] = append(reviews[i], c.review(n, rand.New(rand.NewPCG(*seed, uint64(-n)))))
				}
				h, end := c.live(n, rand.New(rand.NewPCG(*seed, uint64(n))))
				if histories[i] = append(histories[i], h); n%3 > 0 {
					end()
				} else {
					workers.Go(func() { time.Sleep(longLife); end() })
				}
			}
		})
	}
	faults, random := 0, rand.New(rand.NewPCG(*seed, 0))
	for limit := time.Now().Add(30 * time.Minute); faults == 0 || started.Load() < int64(*tasks) && time.Now().Before(limit); {
		for _, fault := range c.faults(random) {
			fault()
			faults++
			time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
		}
	}
	c.writes.on.Store(false)
	calm.Store(true)
	workers.Wait()
	c.writes.underway.Wait()
	all := slices.Concat(histories...)
	if len(all) < *tasks {
		t.Fatalf("only %d tasks were run", len(all))
	}
	broken := c.judge(all)
	c.judgeReviews(slices.Concat(reviews...), broken)
	replies, grandchildren := map[any]int{}, map[any]int{}
	for _, h := range all {
		for _, op := range h.operations {
			replies[op.Output]++
			if op.Input == checkBelow {
				grandchildren[op.Output]++
			}
		}
	}
	t.Logf("%d tasks, %d faults, %d late or repeated writes; replies: %v; to grandchildren: %v", len(all), faults, c.writes.late.Load(), replies, grandchildren)
	if replies[noReply] == 0 || grandchildren[string(task.Allow)] == 0 || grandchildren[string(task.Deny)] == 0 {
		t.Fatal("the run tried too little to prove anything")
	}
	return broken
}

func (c *cluster) as(name string, replica int) *client.Client {
	return client.New(c.replicas[replica%len(c.replicas)].url, rt.Token(name))
}

// persist repeats a request, on one replica after another, until it succeeds.
func (c *cluster) persist(replica int, try func(ctx context.Context, replica int) bool) {
	for limit := time.Now().Add(2 * time.Minute); time.Now().Before(limit); replica++ {
		ctx, cancel := context.WithTimeout(c.t.Context(), 15*time.Second)
		ok := try(ctx, replica)
		if cancel(); ok {
			return
		}
		time.Sleep(300 * time.Millisecond)
	}
	c.t.Error("a request kept failing for two minutes")
}

// live starts a task and races requests for it on different replicas. End races more, and revokes it.
func (c *cluster) live(n int64, random *rand.Rand) (h *history, end func()) {
	h = &history{expires: random.IntN(10) == 0}
	req := task.Request{Prompt: "Post it.", User: "anne", TTL: canon.Duration(time.Hour),
		Permissions: rt.Plan(c.t, fmt.Sprintf(`[{tool: post_message, max_calls: %d, arguments: {channel_id: {one_of: [C0123, C0100]}}}]`, budget))}
	if h.expires {
		req.TTL = canon.Duration(3 * time.Second)
	}
	c.persist(random.IntN(3), func(ctx context.Context, replica int) bool {
		var err error
		h.created, err = c.as("orchestrator", replica).Create(ctx, req, fmt.Sprint(n))
		return err == nil
	})
	send := func(ctx context.Context, request string, replica int) string {
		return h.record(request, func() string { return c.send(ctx, h, request, replica) })
	}
	race := func(requests ...string) {
		ctx, cancel := context.WithTimeout(c.t.Context(), 15*time.Second)
		defer cancel()
		var all sync.WaitGroup
		for _, request := range requests {
			replica := random.IntN(3)
			all.Go(func() { send(ctx, request, replica) })
		}
		all.Wait()
	}
	race(task.Approve, []string{task.Reject, check, check, task.Approve}[random.IntN(4)])
	other := check
	if n%2 == 0 && c.beget(h, random) {
		other = checkBelow
	}
	race(check, other)
	return h, func() {
		if other == checkBelow && random.IntN(3) == 0 {
			race(checkBelow, revokeBelow)
		}
		race(other, other, []string{check, revoke}[random.IntN(2)])
		c.persist(random.IntN(3), func(ctx context.Context, replica int) bool { return send(ctx, revoke, replica) == done })
		race(check, other)
	}
}

// beget starts a child and a grandchild with the agents' tokens. It reports false when the task is not active.
func (c *cluster) beget(h *history, random *rand.Rand) bool {
	req := task.ChildRequest{Permissions: rt.Plan(c.t, `[{tool: post_message, arguments: {channel_id: {one_of: [C0123]}}}]`)}
	for parent := h.created; len(h.descendants) < 2; {
		var child task.Created
		c.persist(random.IntN(3), func(ctx context.Context, replica int) bool {
			var err error
			child, err = c.as("orchestrator", replica).As(parent.Token).Child(ctx, parent.ID, req, "only")
			return err == nil || problem.Is(err, http.StatusConflict)
		})
		if child.ID == "" {
			return false
		}
		h.descendants, parent = append(h.descendants, child), child
	}
	return true
}

func (c *cluster) send(ctx context.Context, h *history, request string, replica int) (reply string) {
	t := h.created
	switch request {
	case checkBelow:
		t, request = h.descendants[1], check
	case revokeBelow:
		t, request = h.descendants[0], revoke
	}
	var err error
	switch reply = done; request {
	case check:
		var d task.Decision
		d, err = c.as("orchestrator", replica).Check(ctx, t.ID, rt.Call("", "post_message", `{"channel_id":"C0123"}`), 0)
		reply = string(d.Decision)
	case revoke:
		_, err = c.as("orchestrator", replica).Revoke(ctx, t.ID)
	default:
		_, err = c.as("anne", replica).Decide(ctx, t.ApprovalID, task.Verdict{Decision: request})
	}
	return replyOf(reply, err)
}

// replyOf gives what a request's error makes of its reply.
func replyOf(reply string, err error) string {
	switch {
	case problem.Is(err, http.StatusConflict):
		return conflict
	case err != nil && status.Of(err).Status < http.StatusInternalServerError:
		return err.Error() // No state explains it.
	case err != nil:
		return noReply
	}
	return reply
}

func (c *cluster) judge(all []*history) map[string][]string {
	broken := map[string][]string{}
	var tuples []any
	var missing []string
	events := &stream{}
	for limit := time.Now().Add(settleLimit); ; time.Sleep(500 * time.Millisecond) {
		tuples = c.store.Send(http.MethodPost, "/read", "{}")["tuples"].([]any)
		if missing = events.lacks(c, all); len(tuples)+len(missing) == 0 || time.Now().After(limit) {
			break
		}
	}
	for _, tuple := range tuples {
		broken[tupleLeft] = append(broken[tupleLeft], fmt.Sprint(tuple))
	}
	if len(missing) > 0 {
		broken[eventLost] = missing
	}
	for i, h := range all {
		if !porcupine.CheckOperations(model(h.expires), h.operations) {
			broken[unexplained] = append(broken[unexplained], fmt.Sprintf("%s %+v", h.created.ID, h.operations))
		}
		a, err := c.as("anne", i).Approval(c.t.Context(), h.created.ApprovalID)
		rt.Must(c.t, err)
		if given := h.acknowledged(); given != "" && (a.Verdict == nil || a.Verdict.Decision != given) {
			broken[verdictLost] = append(broken[verdictLost], a.ID)
		}
	}
	return broken
}

// stream holds the types of each task's events, in the order of their first delivery.
type stream struct {
	types    map[string][]string
	seen     map[string]bool
	consumer jetstream.Consumer
}

func (s *stream) read(c *cluster) {
	if s.consumer == nil {
		conn, err := nats.Connect(c.nats.ClientURL())
		rt.Must(c.t, err)
		c.t.Cleanup(conn.Close)
		js, err := jetstream.New(conn)
		rt.Must(c.t, err)
		s.consumer, err = js.CreateConsumer(c.t.Context(), approvals.Stream, jetstream.ConsumerConfig{Durable: "judge", AckPolicy: jetstream.AckNonePolicy})
		rt.Must(c.t, err)
		s.types, s.seen = map[string][]string{}, map[string]bool{}
	}
	for more := true; more; {
		batch, err := s.consumer.FetchNoWait(1000)
		rt.Must(c.t, err)
		more = false
		for msg := range batch.Messages() {
			var event task.CloudEvent
			rt.Must(c.t, json.Unmarshal(msg.Data(), &event))
			if more = true; !s.seen[event.ID] {
				s.seen[event.ID], s.types[event.Subject] = true, append(s.types[event.Subject], event.Type)
			}
		}
	}
}

// lacks lists the tasks whose events are not all there, in order.
func (s *stream) lacks(c *cluster, all []*history) (missing []string) {
	s.read(c)
	for _, h := range all {
		got, counts := s.types[h.created.ID], map[string]int{}
		for _, child := range h.descendants {
			own := s.types[child.ID]
			if len(own) < 2 || own[0] != task.TaskCreated || own[len(own)-1] != task.TaskEnded {
				missing = append(missing, fmt.Sprint(child.ID, own))
			}
			for _, eventType := range own {
				counts[eventType]++
			}
		}
		for _, eventType := range got {
			counts[eventType]++
		}
		allowed := slices.ContainsFunc(h.operations, func(op porcupine.Operation) bool { return op.Output == string(task.Allow) })
		if len(got) < 4 || got[0] != task.TaskCreated || got[1] != task.ApprovalRequested || got[2] != task.ApprovalDecided || got[len(got)-1] != task.TaskEnded ||
			counts[task.ApprovalRequested] != counts[task.ApprovalDecided] || allowed && got[3] != task.TaskActivated {
			missing = append(missing, fmt.Sprint(h.created.ID, got))
		}
	}
	return missing
}
