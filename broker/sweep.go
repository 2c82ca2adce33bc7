package broker

import (
	"cmp"
	"context"
	"hash/crc32"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

const (
	sweepEvery = 250 * time.Millisecond
	// gather lets the tasks that end together be cleaned up together.
	gather     = 20 * time.Millisecond
	scanEvery  = 5 * time.Second
	pruneEvery = 10 * time.Minute
	// retryAfter keeps an outage from filling the log.
	retryAfter = time.Second
	// sweepers work on that many tasks at once, so that they share commits and requests.
	sweepers = 150
	// Each replica takes sweepPage tasks at random from the first sweepPool that are
	// due, so that replicas seldom take the same one.
	sweepPage, sweepPool = 1500, 15000
)

// Run does the work that no request waits for, until the context ends. It never
// gives up on a deletion. Every replica does all of it, and none leads.
func (b *Broker) Run(ctx context.Context) error {
	ended, stop := b.parts.Store.Watch(store.TaskEnded)
	defer stop()
	var group errgroup.Group
	group.Go(func() error { return b.parts.Store.Listen(ctx) })
	group.Go(func() error { return b.repeat(ctx, "sweep", sweepEvery, ended, b.Sweep) })
	group.Go(func() error { return b.repeat(ctx, "scan for late tuples", scanEvery, nil, b.Scan) })
	group.Go(func() error { return b.repeat(ctx, "prune", pruneEvery, nil, b.Prune) })
	return group.Wait()
}

func (b *Broker) repeat(ctx context.Context, what string, every time.Duration, early <-chan struct{}, work func(context.Context) error) error {
	for {
		pause, wake := every, early
		if err := work(ctx); err != nil && ctx.Err() == nil {
			b.parts.Log.Error("could not "+what+"; will try again", "error", fault.Of(err).Cause)
			pause, wake = retryAfter, nil
		}
		select {
		case <-time.After(pause):
		case <-wake:
			time.Sleep(gather)
		case <-ctx.Done():
			return nil
		}
	}
}

// Sweep does all that is owed now: deadlines, then tuples to write or delete.
// One task's failure holds up no other.
func (b *Broker) Sweep(ctx context.Context) error {
	for {
		due, err := b.parts.Store.Due(ctx, b.now(), sweepPool)
		if err != nil {
			return err
		}
		page := len(due)
		if b.parts.Store.Shared() {
			rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
			page = min(page, sweepPage)
		}
		err = together(ctx, due[:page], func(id string) error { return b.sweepTask(ctx, id) })
		if err != nil || len(due) < sweepPage {
			return err
		}
	}
}

// together does a job for each task, and stops early only when the context ends
// or many jobs have failed, as in an outage.
func together(ctx context.Context, tasks []store.Listed, job func(id string) error) error {
	var group errgroup.Group
	var failures atomic.Int64
	group.SetLimit(sweepers)
	for _, row := range tasks {
		if ctx.Err() != nil || failures.Load() >= sweepers {
			break
		}
		group.Go(func() error {
			err := job(row.ID)
			if err != nil {
				failures.Add(1)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), callerGone(ctx))
}

// sweepTask does what one task is owed: its deadlines pass, its children end with it, and its tuples are written or deleted.
func (b *Broker) sweepTask(ctx context.Context, id string) error {
	t, err := b.writeOwed(ctx, id)
	if err != nil || !t.OwesDelete() {
		return err
	}
	if t.Descendants > 0 {
		if err := b.endOrphans(ctx, id); err != nil {
			return err
		}
	}
	if err := b.parts.Tuples.Delete(t.Tuples()); err != nil {
		return openFGADown(err)
	}
	b.metrics.lag.Observe(b.now().Sub(t.EndedAt).Seconds())
	_, err = b.step(ctx, id, task.Deleted{})
	return err
}

// writeOwed writes the tuples of a task's recorded grants, then confirms them.
// Once it has seen a task ended, no write of this process is still under way.
func (b *Broker) writeOwed(ctx context.Context, id string) (*task.Task, error) {
	ctx = context.WithoutCancel(ctx)
	lock := &b.writing[crc32.ChecksumIEEE([]byte(id))%uint32(len(b.writing))]
	lock.Lock()
	defer lock.Unlock()
	// An overdue task goes straight to its transaction, which sees all that a read would.
	t, err := b.parts.Store.Peek(ctx, id)
	if err == nil && t.Overdue(b.now()) {
		t, err = b.step(ctx, id, task.Tick{})
	} else if err == nil {
		t, err = b.current(ctx, id)
	}
	for err == nil && t.OwesWrite() {
		if err := b.parts.Tuples.Write(t.Unwritten()); err != nil {
			return nil, openFGADown(err)
		}
		t, err = b.step(ctx, id, task.Written{Grants: len(t.Grants)})
	}
	return t, err
}
