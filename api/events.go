package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/internal/httpx"
)

// events streams CloudEvents. Each reader pulls from SQL at its own pace, so a
// slow one holds up nobody.
func (s server) events(w http.ResponseWriter, r *http.Request) {
	req, err := s.read(r)
	after := int64(broker.FromNow)
	if last := r.Header.Get("Last-Event-ID"); err == nil && last != "" {
		after, err = strconv.ParseInt(last, 10, 64)
		if err != nil || after < 0 {
			err = fault.New(fault.Invalid, "Last-Event-ID: is not the id of an event")
		}
	}
	if err == nil {
		err = Stream(req.ctx, w, s.broker, req.caller, after, func(events []store.Event, _ bool) (string, error) {
			var out strings.Builder
			for _, e := range events {
				fmt.Fprintf(&out, "id: %d\nevent: %s\ndata: %s\n\n", e.Seq, e.Type, e.Body)
			}
			return out.String(), nil
		})
	}
	if err != nil {
		s.fail(w, err)
	}
}

// Stream follows a caller's events as server-sent events, which write puts into
// text. Write also gets an empty batch at the start, and when all is quiet. There
// is an error only if nothing has been sent.
func Stream(ctx context.Context, w http.ResponseWriter, b *broker.Broker, p auth.Principal, after int64,
	write func(events []store.Event, first bool) (string, error),
) error {
	var lastWrite time.Time
	err := b.Follow(ctx, p, after, func(events []store.Event) error {
		if len(events) == 0 && time.Since(lastWrite) < broker.Heartbeat/2 {
			return nil
		}
		text, err := write(events, lastWrite.IsZero())
		if err != nil {
			return err
		}
		lastWrite = time.Now()
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Accel-Buffering", "no")
		httpx.AllowWrite(w)
		if _, err := io.WriteString(w, cmp.Or(text, ":\n\n")); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
	if !lastWrite.IsZero() {
		return nil
	}
	return err
}
