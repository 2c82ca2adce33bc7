package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tmaxmax/go-sse"
)

// listenLimit is how long the handshake waits for the stream of announcements to open.
const listenLimit = time.Second

// listener reads the stream on which an HTTP server of an older revision sends messages that
// belong to no call, such as a change of its tools. The SDK's transport opens that stream
// only for the SDK's own client.
type listener struct {
	session     *httpTransport
	lastEventID string
	// answered is called each time that an attempt to open the stream succeeds or fails.
	answered func()
	pause    backoff.ExponentialBackOff
}

// startListening keeps the stream open until the transport closes or the server refuses it.
// It waits for the first attempt, so that no change after the first listing goes unheard.
func (t *httpTransport) startListening() {
	answered := make(chan struct{})
	l := &listener{session: t, answered: sync.OnceFunc(func() { close(answered) }),
		pause: backoff.ExponentialBackOff{InitialInterval: time.Second, RandomizationFactor: 0.5, Multiplier: 1.5, MaxInterval: refreshEvery}}
	go func() {
		// Without the stream, the pool still lists the tools at intervals.
		_, _ = backoff.Retry(t.listening, func() (any, error) { return nil, l.listen() }, backoff.WithBackOff(&l.pause), backoff.WithMaxElapsedTime(0))
	}()
	select {
	case <-answered:
	case <-time.After(listenLimit):
	}
}

// listen opens the stream and reads it to its end. It always gives an error, which is
// permanent when the server offers no stream.
func (l *listener) listen() error {
	resp, err := l.get()
	l.answered()
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return fmt.Errorf("the server answered %s", resp.Status)
	}
	if !isEventStream(resp) {
		return backoff.Permanent(errors.New("the server offers no stream"))
	}
	l.pause.Reset()
	for event, err := range sse.Read(resp.Body, &sse.ReadConfig{MaxEventSize: MaxReply}) {
		if err != nil {
			return err
		}
		l.deliver(event)
	}
	return errors.New("the stream has ended")
}

func (l *listener) deliver(event sse.Event) {
	if event.LastEventID != "" {
		l.lastEventID = event.LastEventID
	}
	msg, _ := jsonrpc.DecodeMessage([]byte(event.Data)) // An event that is no message is skipped.
	if req, isRequest := msg.(*jsonrpc.Request); isRequest {
		l.session.inbox.receive(l.session, req)
	}
}

func (l *listener) get() (*http.Response, error) {
	req, err := http.NewRequestWithContext(l.session.listening, http.MethodGet, l.session.url.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "text/event-stream")
	if l.lastEventID != "" {
		req.Header.Set("Last-Event-ID", l.lastEventID)
	}
	if err := l.session.addBearer(req); err != nil {
		return nil, err
	}
	return l.session.newExchange(nil).httpClient().Do(req)
}
