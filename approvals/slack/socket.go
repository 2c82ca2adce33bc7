package slack

import (
	"context"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"golang.org/x/sync/errgroup"
)

const (
	// ackWithin is below the three seconds after which Slack tells a person that their click failed.
	ackWithin    = 2 * time.Second
	clickTimeout = 15 * time.Second
	// maxClicks bounds the clicks that are handled at once.
	maxClicks = 32
	// reconnectAfter is for the failures that the Socket Mode client does not retry by itself, such as a bad token.
	reconnectAfter = 10 * time.Second
)

// Listen takes clicks until the context ends. Slack gives each click to any one replica.
func (c *Channel) Listen(ctx context.Context) {
	socket := socketmode.New(c.api)
	var connection sync.WaitGroup
	defer connection.Wait()
	connection.Go(func() {
		// Retry returns only when the context ends, so its error is of no interest.
		_, _ = backoff.Retry(ctx, func() (any, error) { return nil, socket.RunContext(ctx) },
			backoff.WithBackOff(backoff.NewConstantBackOff(reconnectAfter)), backoff.WithMaxElapsedTime(0),
			backoff.WithNotify(func(err error, _ time.Duration) { c.logDisconnected(err) }))
	})
	var clicks errgroup.Group
	clicks.SetLimit(maxClicks)
	for {
		select {
		case <-ctx.Done():
			_ = clicks.Wait() // Each click logs its own error.
			return
		case event := <-socket.Events:
			switch data := event.Data.(type) {
			case slack.InteractionCallback:
				clicks.Go(func() error {
					c.take(ctx, socket, event.Request.EnvelopeID, data)
					return nil
				})
			case *slack.ConnectionErrorEvent:
				c.logDisconnected(data.ErrorObj)
			}
		}
	}
}

func (c *Channel) logDisconnected(err error) {
	c.Log.Warn("could not connect to Slack, so this replica takes no clicks; will try again", "error", err)
}

// take answers a click, and acknowledges it once that is done or Slack can wait no longer.
// So a crash seldom takes a click that its person believes has counted.
func (c *Channel) take(ctx context.Context, socket *socketmode.Client, envelopeID string, click slack.InteractionCallback) {
	ack := sync.OnceFunc(func() { _ = socket.AckCtx(ctx, envelopeID, nil) }) // Without it, Slack shows a warning, and a second click is safe.
	defer ack()
	defer time.AfterFunc(ackWithin, ack).Stop()
	answering, cancel := context.WithTimeout(context.WithoutCancel(ctx), clickTimeout)
	defer cancel()
	c.answer(answering, click)
}
