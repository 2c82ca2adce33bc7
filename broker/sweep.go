package broker

import (
	"context"
	"hash/crc32"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/fga"
)

const (
	sweepEvery = 250 * time.Millisecond
	scanEvery  = 10 * time.Minute
	// retryAfter keeps an outage from filling the log.
	retryAfter = time.Second
	// sweepers work on that many tasks at once, so that they share commits.
	sweepers = 8
)

// Run sweeps and scans until the context ends. It never gives up on a deletion.
func (b *Broker) Run(ctx context.Context) error {
	ended, stop := b.parts.Store.Watch(store.TaskEnded)
	defer stop()
	var group errgroup.Group
	group.Go(func() error { return b.repeat(ctx, "sweep", sweepEvery, ended, b.Sweep) })
	group.Go(func() error { return b.repeat(ctx, "scan for late tuples", scanEvery, nil, b.Scan) })
	return group.Wait()
}

func (b *Broker) repeat(ctx context.Context, what string, every time.Duration, early <-chan struct{}, work func(context.Context) error) error {
	for {
		pause, wake := every, early
		if err := work(ctx); err != nil && ctx.Err() == nil {
			b.parts.Log.Error("could not "+what+"; will try again", "error", problem.From(err).Cause)
			pause, wake = retryAfter, nil
		}
		select {
		case <-time.After(pause):
		case <-wake:
		case <-ctx.Done():
			return nil
		}
	}
}

// Sweep does all that is owed now: deadlines, then tuples to write or delete.
// One task's failure holds up no other.
func (b *Broker) Sweep(ctx context.Context) error {
	due, err := b.parts.Store.Due(ctx, b.now())
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(sweepers)
	for _, row := range due {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			t, err := b.writeOwed(ctx, row.ID)
			if err != nil || !t.OwesDelete() {
				return err
			}
			if err := b.parts.Tuples.Delete(ctx, t.ID, t.Objects()); err != nil {
				return openFGADown(err)
			}
			_, err = b.step(ctx, t.ID, task.Deleted{})
			return err
		})
	}
	return group.Wait()
}

// writeOwed writes the tuples of a task's recorded grants, then confirms them.
// Once it has seen a task ended, no write of this process is still under way.
func (b *Broker) writeOwed(ctx context.Context, id string) (*task.Task, error) {
	ctx = context.WithoutCancel(ctx)
	lock := &b.settling[crc32.ChecksumIEEE([]byte(id))%uint32(len(b.settling))]
	lock.Lock()
	defer lock.Unlock()
	t, err := b.current(ctx, id)
	for err == nil && t.OwesWrite() {
		if err := b.parts.Tuples.Write(ctx, id, t.Unwritten(), t.ExpiresAt); err != nil {
			return nil, openFGADown(err)
		}
		t, err = b.step(ctx, id, task.Written{Grants: len(t.Grants)})
	}
	return t, err
}

// Scan removes the tuples that landed after their task's were deleted. A tuple
// whose task has no record here is not Remit's, and stays.
func (b *Broker) Scan(ctx context.Context) error {
	for tuple, err := range b.parts.Tuples.All(ctx) {
		if err != nil {
			return openFGADown(err)
		}
		status, err := b.parts.Store.Status(ctx, tuple.TaskID())
		if err == nil && status.Ended() {
			err = openFGADown(b.parts.Tuples.Delete(ctx, tuple.TaskID(), []string{tuple.Object}))
		}
		if err != nil && !problem.Is(err, http.StatusNotFound) {
			return err
		}
	}
	return nil
}

// ReconcileStanding makes the tuples of task:* those of the policy's standing tools.
func (b *Broker) ReconcileStanding(ctx context.Context) error {
	stored, err := b.parts.Tuples.Read(ctx, fga.EveryTask)
	if err != nil {
		return err
	}
	var wanted, stale []string
	for _, tool := range b.parts.Ceilings.StandingTools() {
		wanted = append(wanted, grants.ToolObject(tool))
	}
	for _, tuple := range stored {
		if !slices.Contains(wanted, tuple.Object) {
			stale = append(stale, tuple.Object)
		}
	}
	if err := b.parts.Tuples.Delete(ctx, fga.EveryTask, stale); err != nil {
		return err
	}
	return b.parts.Tuples.Write(ctx, fga.EveryTask, wanted, time.Time{})
}
