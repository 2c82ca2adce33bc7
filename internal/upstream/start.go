package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/remit/remit/grants/catalog"
)

const (
	// connectLimit bounds reaching a URL and listing its tools.
	connectLimit = time.Minute
	// startLimit does so for a command. A launcher such as npx may first download its server.
	startLimit = 10 * time.Minute
	// noticeEvery is how often the operator hears of a command that is still starting.
	noticeEvery = 15 * time.Second
)

// open connects to a server and lists its tools. It calls toolsChanged whenever the server
// announces a change.
func open(ctx context.Context, server endpoint, log *slog.Logger, toolsChanged func()) (*session, *catalog.Listing, error) {
	limit := connectLimit
	if server.URL == "" {
		limit = startLimit
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not answer within %s", limit))
	defer cancel()
	s, err := dialAny(ctx, server, log, &inbox{toolsChanged: toolsChanged})
	if err != nil {
		return nil, nil, err
	}
	listing, err := s.list(ctx)
	if err != nil {
		s.unsubscribe()
		return nil, nil, abandon(s.transport, &Failure{"its server does not list its tools", err})
	}
	return s, listing, nil
}

// dialAny tries the newest way to speak to a server, and then an older one if the failure suggests it.
func dialAny(ctx context.Context, server endpoint, log *slog.Logger, in *inbox) (*session, error) {
	if server.Transport == catalog.TransportSSE {
		return dial(ctx, server, log, in, initializeRevision)
	}
	s, err := dial(ctx, server, log, in, statelessRevision)
	switch {
	case err == nil || ctx.Err() != nil:
		return s, err
	case server.URL == "":
		// Some older servers exit when they read `server/discover`, so start again without it.
		return dial(ctx, server, log, in, initializeRevision)
	case errors.Is(err, errWrongEndpoint):
		server.Transport = catalog.TransportSSE
		if older, sseErr := dial(ctx, server, log, in, initializeRevision); !errors.Is(sseErr, errWrongEndpoint) && !errors.Is(sseErr, errNoEndpoint) {
			return older, sseErr
		}
	}
	return nil, err
}

// dial reaches or starts a server, and agrees on a revision that is no later than newest.
func dial(ctx context.Context, server endpoint, log *slog.Logger, in *inbox, newest string) (*session, error) {
	t, err := newTransport(ctx, server, log, in)
	if err != nil {
		return nil, err
	}
	if stdio, ok := t.(*stdioTransport); ok {
		stop := noticeSlowStart(stdio.process, log)
		defer stop()
	}
	s := &session{client: client{transport: t, inbox: in}, workload: workload{turn: make(chan struct{}, 1), concurrent: server.URL != ""}}
	s.olderTransport = server.Transport == catalog.TransportSSE
	needsSubscription, err := s.handshake(ctx, newest)
	if err != nil {
		return nil, abandon(t, unreachable(err))
	}
	subscription, unsubscribe := context.WithCancel(context.WithoutCancel(ctx))
	s.unsubscribe = unsubscribe
	if needsSubscription {
		go s.subscribe(subscription)
	}
	return s, nil
}

func newTransport(ctx context.Context, server endpoint, log *slog.Logger, in *inbox) (transport, error) {
	switch {
	case server.URL == "":
		return newStdioTransport(server, log, in)
	case server.Transport == catalog.TransportSSE:
		return newSSETransport(ctx, server, in)
	default:
		return newHTTPTransport(server, in)
	}
}

// abandon closes a transport whose session could not begin, and gives the error for the operator.
// That of a process says how it ended and what it wrote.
func abandon(t transport, failure *Failure) error {
	t.close()
	if stdio, ok := t.(*stdioTransport); ok {
		cause := Explain(failure.Cause)
		if errors.Is(failure.Cause, errServerStopped) {
			cause = "it stopped before it answered"
		}
		failure = &Failure{failure.Reason, fmt.Errorf("%s (%s)%s", cause, stdio.process.cmd.ProcessState, stdio.process.output.quote())}
	}
	return t.hidden().hideIn(failure)
}

// noticeSlowStart logs, until stop is called, that a process is still starting and what it last wrote.
func noticeSlowStart(p *process, log *slog.Logger) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	began := time.Now()
	go func() {
		for ticks := time.Tick(noticeEvery); ; {
			select {
			case <-ticks:
				log.Warn("the server is still starting; a first start may download it",
					"after", time.Since(began).Round(time.Second).String(), "limit", startLimit.String(), "output", p.output.latest())
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// Notices gives a log for [List] that tells a person of a slow start.
func Notices(terminal io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(terminal, &slog.HandlerOptions{Level: slog.LevelWarn}))
}
