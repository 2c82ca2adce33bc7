// Package broker is the service: it turns prompts into tasks, checks their
// calls, takes verdicts and revokes. Every interface is a thin adapter over it,
// and entitlement is decided here only.
//
// Its errors are [fault.Fault] values, and none of them allows anything.
package broker

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/oklog/ulid/v2"

	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/intent"
)

// Tuples is OpenFGA. A write or a delete that fails may still land, even late.
type Tuples interface {
	Write(tuples []grants.Tuple) error
	Delete(tuples []grants.Tuple) error
	Check(ctx context.Context, tuple grants.Tuple, now time.Time) (bool, error)
	Read(ctx context.Context, like grants.Tuple) ([]grants.Tuple, error)
	Landed(ctx context.Context, objectType, place string) (tuples []grants.Tuple, next string, err error)
	Adopt(ctx context.Context, cat *catalog.Catalog) error
	Prune(ctx context.Context, before time.Time) error
	Ready(ctx context.Context) error
}

// Planner proposes the permissions for a prompt. Nothing it says is trusted.
type Planner interface {
	Plan(ctx context.Context, request intent.Request) (intent.Proposal, error)
}

// Upstreams are the servers behind the catalogs.
type Upstreams interface {
	// Find gives the entries of a name, for a kind that has a lookup.
	Find(ctx context.Context, user string, kind *catalog.Kind, name string) ([]catalog.Entry, error)
	// NamesOf gives the names of an id, for a kind whose lookup lists them all.
	NamesOf(ctx context.Context, user string, kind *catalog.Kind, id string) ([]string, error)
	// Drift says why a tool is not callable until the operator accepts its change,
	// or "". It does no I/O.
	Drift(tool *catalog.Tool) string
}

// Rules are the parts that can be replaced while the service runs.
type Rules struct {
	Planner    Planner
	Upstreams  Upstreams
	Catalog    *catalog.Catalog
	Ceilings   *grants.Ceilings
	Principals *auth.Registry
	// OIDC is nil when there is no provider.
	OIDC *auth.OIDC
	// OwnFiles holds the real paths of the config, the catalogs and the data, which no task's folder sweeps in.
	OwnFiles []string
	// Hooks is nil unless the service guards coding agents.
	Hooks *Hooks
}

// forTask gives the rules that hold for a task's agent.
func (r *Rules) forTask(t *task.Task) task.Rules {
	ceiling, _ := r.Ceilings.For(t.Agent) // An agent that is no longer listed gets a ceiling that forbids everything.
	return task.Rules{Catalog: r.Catalog, Ceiling: ceiling}
}

// offers gives the test of which tools a task can be planned with. Only a coding agent has the workspace's.
func (r *Rules) offers(t *task.Task) func(*catalog.Tool) bool {
	ceiling := r.forTask(t).Ceiling
	return func(tool *catalog.Tool) bool {
		return ceiling.Offers(tool) && (t.Conversation != "" || !workspace.Has(tool))
	}
}

// Parts are what a broker is made of.
type Parts struct {
	Store  *store.Store
	Tuples Tuples
	// Accounts keeps the accounts that users have connected.
	Accounts *accounts.Keeper
	// StoreID names the store behind Tuples, and UserType is the type of users in its model.
	StoreID, UserType string
	Rates             Rates
	Retention         time.Duration
	Now               func() time.Time
	Log               *slog.Logger
}

// Broker serves tasks. Its methods are safe to call together.
type Broker struct {
	parts   Parts
	rules   atomic.Pointer[Rules]
	metrics *metrics
	// stopping is closed once the service should be sent nothing more.
	stopping chan struct{}

	signIns, plans, creations, checks, connections throttle
	// familiar holds the addresses that each of the operator's tokens has come from.
	familiar *lru.Cache[string, bool]

	// creating holds the idempotency keys of the requests that are running.
	creating sync.Map
	// writing holds a lock for the tasks whose ids share a hash, while their tuples are written.
	writing [1024]sync.Mutex
	// published is the last event that NATS is known to have.
	published atomic.Int64
	// scanned holds, by type, where the last two scans got to.
	scanning sync.Mutex
	scanned  map[string]scanPlaces
}

// Open makes a broker, and readies OpenFGA for its rules. [Broker.Run] does the
// work that no request waits for.
func Open(ctx context.Context, parts Parts, rules Rules) (*Broker, error) {
	rates := parts.Rates
	b := &Broker{parts: parts, metrics: newMetrics(), stopping: make(chan struct{}), familiar: remembered[bool](), scanned: map[string]scanPlaces{},
		signIns: newThrottle(rates.FailedSignIns), plans: newThrottle(rates.Plans), creations: newThrottle(rates.Tasks), checks: newThrottle(rates.Checks),
		connections: newThrottle(signInsPerMinute)}
	return b, b.Reload(ctx, rules)
}

// Rules gives those in force.
func (b *Broker) Rules() *Rules { return b.rules.Load() }

// Reload puts rules in force for every check that starts after it. On an error
// the old ones stay.
func (b *Broker) Reload(ctx context.Context, rules Rules) error {
	if err := b.reconcile(ctx, &rules); err != nil {
		return err
	}
	b.rules.Store(&rules)
	if err := b.reviseReviews(ctx); err != nil {
		b.parts.Log.Error("could not put the waiting reviews to the policy's reviewers; the next check of each will", "error", err)
	}
	if every, agents := rules.Ceilings.Shadowed(); every || len(agents) > 0 {
		b.parts.Log.Warn("shadow mode is on: plans are not enforced", "every_agent", every, "agents", agents)
	}
	return nil
}

// Drain ends waits and streams, and makes the service not ready. Other requests go on.
func (b *Broker) Drain() { close(b.stopping) }

var errStopping = fault.New(fault.Unavailable, "the service is stopping; try again")

// Ready reports whether checks can be served. It ignores the model.
func (b *Broker) Ready(ctx context.Context) error {
	select {
	case <-b.stopping:
		return errStopping
	default:
	}
	if err := b.parts.Store.Ready(); err != nil {
		return err
	}
	return openFGADown(b.parts.Tuples.Ready(ctx))
}

func openFGADown(err error) error { return fault.Outage("OpenFGA", err) }

// step applies an event to a task, durably.
func (b *Broker) step(ctx context.Context, id string, event task.Event) (*task.Task, error) {
	c, err := b.update(ctx, id, "", func(t *task.Task, _ *task.CallRecord) (*task.Change, error) {
		return task.Step(t, event, b.now())
	})
	if err != nil {
		return nil, err
	}
	return c.Task, nil
}

// update stores a change of a task, and counts in the metrics each task that the change ends.
func (b *Broker) update(ctx context.Context, id, callID string, step func(*task.Task, *task.CallRecord) (*task.Change, error)) (*task.Change, error) {
	c, err := b.parts.Store.Update(ctx, id, callID, step)
	if err != nil {
		return nil, err
	}
	for _, e := range c.Entries {
		if e.Type == task.TaskEnded {
			b.metrics.ended.WithLabelValues(e.Status).Inc()
		}
	}
	return c, nil
}

// current reads a task as time and its ancestors have left it, with or without the sweeper.
func (b *Broker) current(ctx context.Context, id string) (*task.Task, error) {
	t, err := b.parts.Store.Get(ctx, id)
	if err == nil && t.Overdue(b.now()) {
		return b.step(ctx, id, task.Tick{})
	}
	return t, err
}

// MaxWait is the longest that a request waits for a verdict.
const MaxWait = 5 * time.Minute

// await gives the task once it no longer waits, or when the time is up.
func (b *Broker) await(ctx context.Context, id string, limit time.Duration, waits func(*task.Task) bool) (*task.Task, error) {
	known, err := b.parts.Store.Peek(ctx, id)
	if err != nil {
		return nil, err
	}
	var topics []store.Topic
	for _, member := range known.LineIDs() {
		topics = append(topics, store.Topic(member))
	}
	changed, stop := b.parts.Store.Watch(topics...)
	defer stop()
	timeUp := time.After(min(limit, MaxWait))
	for {
		t, err := b.current(ctx, id)
		if err != nil || !waits(t) {
			return t, err
		}
		select {
		case <-changed:
		case <-timeUp:
			return b.current(ctx, id)
		case <-b.stopping:
			return b.current(ctx, id)
		case <-ctx.Done():
			return nil, callerGone(ctx)
		}
	}
}

// callerGone is an error once the caller has left.
func callerGone(ctx context.Context) error { return fault.Outage("the service", ctx.Err()) }

func (b *Broker) now() time.Time { return b.parts.Now().UTC() }

// newID gives an id with 80 random bits. Ids sort by time, so that new rows share pages.
func newID(prefix string) string {
	return prefix + strings.ToLower(ulid.MustNew(ulid.Now(), rand.Reader).String())
}

func newApprovalID() string { return newID("a_") }
