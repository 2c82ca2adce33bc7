package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tmaxmax/go-sse"
)

// bridgeListener passes the gateway's announcements to a client of an older revision, which
// expects them on its stream without asking.
type bridgeListener struct {
	Bridge
	client                 mcp.Connection
	sessionID, lastEventID string
}

// run keeps the gateway's stream open until ctx ends, also across a restart of the service.
func (l *bridgeListener) run(ctx context.Context) {
	pause := &backoff.ExponentialBackOff{InitialInterval: time.Second, RandomizationFactor: 0.5, Multiplier: 1.5, MaxInterval: 15 * time.Second}
	// Only the end of ctx stops the attempts.
	_, _ = backoff.Retry(ctx, func() (any, error) { return nil, l.listen(ctx) }, backoff.WithBackOff(pause), backoff.WithMaxElapsedTime(0))
}

// listen reads one stream to its end, and always gives an error.
func (l *bridgeListener) listen(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, l.URL, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "text/event-stream")
	req.Header.Set(sessionHeader, l.sessionID)
	req.Header.Set("Last-Event-ID", l.lastEventID)
	resp, err := l.HTTPClient().Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	for event, err := range sse.Read(resp.Body, nil) {
		if err != nil {
			return err
		}
		if msg, err := jsonrpc.DecodeMessage([]byte(event.Data)); err == nil {
			l.lastEventID = event.LastEventID
			_ = l.client.Write(ctx, msg) // If the client has gone, Run notices.
		}
	}
	return errors.New("the stream has ended")
}
