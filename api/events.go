package api

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/store"
)

// events streams CloudEvents. Each reader pulls from SQL at its own pace, so a
// slow one holds up nobody.
func (s server) events(w http.ResponseWriter, r *http.Request) {
	req, err := s.read(r)
	after := int64(broker.FromNow)
	if last := r.Header.Get("Last-Event-ID"); err == nil && last != "" {
		if after, err = strconv.ParseInt(last, 10, 64); err != nil || after < 0 {
			err = problem.Invalid("Last-Event-ID: is not the id of an event")
		}
	}
	if err != nil {
		s.fail(w, err)
		return
	}
	var lastWrite time.Time
	err = s.broker.Follow(req.ctx, req.caller, after, func(events []store.Event) error {
		// An empty batch only keeps the connection alive.
		if len(events) == 0 && time.Since(lastWrite) < broker.Heartbeat/2 {
			return nil
		}
		lastWrite = time.Now()
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		out := bytes.NewBufferString(":\n\n")
		for _, e := range events {
			fmt.Fprintf(out, "id: %d\nevent: %s\ndata: %s\n\n", e.Seq, e.Type, e.Body)
		}
		allowWrite(w)
		if _, err := out.WriteTo(w); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
	if lastWrite.IsZero() {
		s.fail(w, err)
	}
}
