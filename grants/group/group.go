// Package group lets jobs that arrive together share one commit or one request.
package group

import "sync"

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
	job T
	// turn gives true when the waiter must lead, and false when its job is done.
	turn chan bool
}

// Do returns once the job has been run.
func (q *Queue[T]) Do(job T) {
	turn := make(chan bool, 1)
	q.mu.Lock()
	q.waiting = append(q.waiting, waiter[T]{job, turn})
	lead := !q.leading
	q.leading = true
	q.mu.Unlock()
	if lead || <-turn {
		q.lead()
	}
}

func (q *Queue[T]) lead() {
	q.mu.Lock()
	taken := q.waiting[:min(len(q.waiting), q.Max)]
	q.waiting = append([]waiter[T](nil), q.waiting[len(taken):]...)
	q.mu.Unlock()

	jobs := make([]T, len(taken))
	for i, w := range taken {
		jobs[i] = w.job
	}
	q.Run(jobs)
	for _, done := range taken[1:] {
		done.turn <- false
	}

	// The next leader is woken last, so the scheduler runs it first.
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.leading = len(q.waiting) > 0; q.leading {
		q.waiting[0].turn <- true
	}
}
