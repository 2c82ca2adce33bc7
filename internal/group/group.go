// Package group lets jobs that arrive together share one commit or one request.
package group

import (
	"errors"
	"sync"
)

// Queue runs its jobs in order, a group at a time. The first caller in the queue
// does the work, so a lone job waits for no other goroutine.
type Queue[T any] struct {
	// Max bounds a group.
	Max int
	// Run does a group's jobs, and leaves each one's outcome in it.
	Run func([]T)

	mu      sync.Mutex
	waiting []waiter[T]
	leading bool
}

type waiter[T any] struct {
	job  T
	wake chan signal
}

// signal tells a waiter why it was woken.
type signal int

const (
	mustLead signal = iota
	done
	abandoned
)

// ErrAbandoned says that Run panicked on the job's group, so that the job's outcome is not known.
var ErrAbandoned = errors.New("a job in the same group panicked")

// Do returns once the job has been run. If Run panics, the caller that led the group gets the
// panic, the group's other callers get [ErrAbandoned], and the queue goes on with the next group.
func (q *Queue[T]) Do(job T) error {
	wake := make(chan signal, 1)
	q.mu.Lock()
	q.waiting = append(q.waiting, waiter[T]{job, wake})
	if !q.leading {
		q.leading = true
		wake <- mustLead
	}
	q.mu.Unlock()
	switch <-wake {
	case mustLead:
		q.lead()
	case abandoned:
		return ErrAbandoned
	case done:
	}
	return nil
}

// lead runs the group at the head of the queue, whose first job is the caller's own.
func (q *Queue[T]) lead() {
	q.mu.Lock()
	taken := q.waiting[:min(len(q.waiting), q.Max)]
	q.waiting = append([]waiter[T](nil), q.waiting[len(taken):]...)
	q.mu.Unlock()

	result := abandoned
	defer func() {
		for _, follower := range taken[1:] {
			follower.wake <- result
		}
		// The next leader is woken last, so that the scheduler runs it first.
		q.handOver()
	}()
	jobs := make([]T, len(taken))
	for i, w := range taken {
		jobs[i] = w.job
	}
	q.Run(jobs)
	result = done
}

func (q *Queue[T]) handOver() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.leading = len(q.waiting) > 0
	if q.leading {
		q.waiting[0].wake <- mustLead
	}
}
