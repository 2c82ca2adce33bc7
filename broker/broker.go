// Package broker is the service: it turns prompts into tasks, checks their
// calls, takes verdicts and revokes. Every interface is a thin adapter over it,
// and entitlement is decided here only.
//
// Its errors are [problem.Problem] values, and none of them allows anything.
package broker

import (
	"context"
	"crypto/rand"
	"iter"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
)

// Tuples is OpenFGA. A write or a delete that fails may still land, even late.
type Tuples interface {
	Write(ctx context.Context, taskID string, objects []string, until time.Time) error
	Delete(ctx context.Context, taskID string, objects []string) error
	Check(ctx context.Context, taskID, object string, now time.Time) (bool, error)
	Read(ctx context.Context, taskID string) ([]grants.Tuple, error)
	All(ctx context.Context) iter.Seq2[grants.Tuple, error]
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
	// Drift says why a tool is not callable until the operator accepts its change,
	// or "". It does no I/O.
	Drift(tool *catalog.Tool) string
}

// Parts are what a broker is made of.
type Parts struct {
	Store      *store.Store
	Tuples     Tuples
	Planner    Planner
	Upstreams  Upstreams
	Catalog    *catalog.Catalog
	Ceilings   *grants.Ceilings
	Principals *auth.Registry
	Now        func() time.Time
	Log        *slog.Logger
}

// Broker serves tasks. Its methods are safe to call together.
type Broker struct {
	parts Parts
	// creating holds the idempotency keys of the requests that are running.
	creating sync.Map
	settling [256]sync.Mutex
}

// New makes a broker. [Broker.Run] does the work that no request waits for.
func New(parts Parts) *Broker { return &Broker{parts: parts} }

// Authenticate gives the caller that a bearer token belongs to.
func (b *Broker) Authenticate(ctx context.Context, token string) (auth.Principal, error) {
	if p, found := b.parts.Principals.Find(token); found {
		return p, nil
	}
	id, ok := auth.TaskOf(token)
	if !ok {
		return auth.Principal{}, auth.ErrUnknown
	}
	t, err := b.parts.Store.Get(ctx, id)
	if problem.Is(err, http.StatusNotFound) {
		err = auth.ErrUnknown
	}
	if err != nil {
		return auth.Principal{}, err
	}
	return auth.Holder(t, token)
}

// Ready reports whether checks can be served. It ignores the model.
func (b *Broker) Ready(ctx context.Context) error {
	if err := b.parts.Store.Ready(); err != nil {
		return err
	}
	return openFGADown(b.parts.Tuples.Ready(ctx))
}

func openFGADown(err error) error { return problem.Unavailable("OpenFGA", err) }

// step applies an event to a task, durably.
func (b *Broker) step(ctx context.Context, id string, event task.Event) (*task.Task, error) {
	c, err := b.parts.Store.Update(ctx, id, "", func(t *task.Task, _ *task.CallRecord) (*task.Change, error) {
		return task.Step(t, event, b.now())
	})
	if err != nil {
		return nil, err
	}
	return c.Task, nil
}

// current reads a task as time has left it, with or without the sweeper.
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
	changed, stop := b.parts.Store.Watch(store.Topic(id))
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
		case <-ctx.Done():
			return nil, callerGone(ctx)
		}
	}
}

// callerGone is an error once the caller has left or the service is stopping.
func callerGone(ctx context.Context) error { return problem.Unavailable("the service", ctx.Err()) }

func (b *Broker) now() time.Time { return b.parts.Now().UTC() }

// newID gives an id with 100 random bits.
func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:20]) }

func newApprovalID() string { return newID("a_") }
