package approvals

import (
	"context"
	"errors"
	"log/slog"
	"math/bits"
	"time"

	"github.com/remit/remit/broker/store"
)

const (
	// maxSending bounds the events that a channel sends at once.
	maxSending = 16
	// sendTimeout bounds one attempt. An attempt that is under way when its sender stops gets stopGrace to end.
	sendTimeout = 15 * time.Second
	stopGrace   = 2 * time.Second
	// lookEvery is how often a quiet sender looks for retries that have come due.
	lookEvery = 500 * time.Millisecond
	// retryFor is how long an event is tried, and longestWait bounds the time between two attempts.
	retryFor    = 3 * 24 * time.Hour
	longestWait = time.Hour
)

// retryWait doubles from a second up to half a minute, and stays there for the quarter
// of an hour in which a question can be answered. It then grows with the event's age.
func retryWait(failures int, age time.Duration) time.Duration {
	ceiling := min(max(30*time.Second, age/30), longestWait)
	return min(time.Second<<min(failures, 12), ceiling)
}

// sender works through one channel's queue while this replica holds its lease.
type sender struct {
	*Dispatcher
	channel Channel
	log     *slog.Logger
	// sending holds the ids of the tasks that have an attempt under way, and ended gets each attempt's end.
	sending     map[string]bool
	ended       chan attemptEnd
	pausedUntil time.Time
}

// attemptEnd frees a task for its next event. Pause is how long the whole channel must wait first.
type attemptEnd struct {
	taskID string
	pause  time.Duration
}

func newSender(d *Dispatcher, channel Channel, log *slog.Logger) *sender {
	return &sender{Dispatcher: d, channel: channel, log: log, sending: map[string]bool{}, ended: make(chan attemptEnd, maxSending)}
}

// run sends until the context ends, and returns once no attempt is under way.
func (s *sender) run(ctx context.Context) {
	changed, stopWatching := s.store.Watch(store.NewEvents)
	defer stopWatching()
	attempts, cancelAttempts := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelAttempts()
	// A restart or a reload may have mended what failed.
	if err := s.store.HastenDeliveries(s.channel.Name()); err != nil {
		s.log.Warn("could not bring the channel's retries forward", "error", err)
	}
	for ctx.Err() == nil {
		if err := s.startDue(attempts); err != nil {
			s.log.Warn("could not read the channel's queue; will try again", "error", err)
			sleep(ctx, renewEvery)
		}
		select {
		case end := <-s.ended:
			s.finish(end)
		case <-changed:
		case <-time.After(lookEvery):
		case <-ctx.Done():
		}
		for len(s.ended) > 0 {
			s.finish(<-s.ended)
		}
	}
	defer time.AfterFunc(stopGrace, cancelAttempts).Stop()
	for len(s.sending) > 0 {
		s.finish(<-s.ended)
	}
}

func (s *sender) finish(end attemptEnd) {
	delete(s.sending, end.taskID)
	if until := s.now().Add(end.pause); end.pause > 0 && until.After(s.pausedUntil) {
		s.pausedUntil = until
	}
}

// startDue queues the new events, and starts as many attempts as there is room for.
func (s *sender) startDue(ctx context.Context) error {
	err := s.store.QueueDeliveries(ctx, s.channel.Name(), s.channel.Types(), s.now())
	if err != nil || s.now().Before(s.pausedUntil) || len(s.sending) == maxSending {
		return err
	}
	due, err := s.store.DueDeliveries(ctx, s.channel.Name(), s.now())
	for _, delivery := range due {
		if s.sending[delivery.TaskID] || len(s.sending) == maxSending {
			continue
		}
		s.sending[delivery.TaskID] = true
		go func() {
			pause, err := s.attempt(ctx, delivery)
			if err != nil {
				s.log.Warn("could not record an attempt, so its event may be sent twice", "error", err)
				pause = max(pause, renewEvery)
			}
			s.ended <- attemptEnd{delivery.TaskID, pause}
		}()
	}
	return err
}

// attempt sends one event and records how that went. It gives the pause that the receiver asked for, and any error of the store.
func (s *sender) attempt(ctx context.Context, delivery store.Delivery) (pause time.Duration, err error) {
	name := s.channel.Name()
	event, found, err := s.store.Event(ctx, delivery.Seq)
	if !found {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	failure := s.channel.Send(ctx, event)
	if failure == nil {
		return 0, s.store.EndDelivery(name, delivery.Seq)
	}
	if busy, ok := errors.AsType[*Busy](failure); ok {
		pause = min(busy.Wait, longestWait)
	}
	age := s.now().Sub(time.UnixMilli(delivery.QueuedAt))
	failures := delivery.Failures + 1
	if age >= retryFor {
		s.log.Error("gave up on an event", "event", event.ID, "type", event.Type, "attempts", failures, "error", failure)
		s.abandoned.WithLabelValues(name).Inc()
		return pause, s.store.EndDelivery(name, delivery.Seq)
	}
	if isPowerOfTwo := bits.OnesCount(uint(failures)) == 1; isPowerOfTwo { // A dead channel must not flood the log.
		s.log.Warn("could not deliver an event; will try again", "event", event.ID, "attempts", failures, "error", failure)
	}
	return pause, s.store.PostponeDelivery(name, delivery.Seq, s.now().Add(max(pause, retryWait(delivery.Failures, age))))
}
