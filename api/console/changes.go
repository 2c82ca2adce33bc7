package console

import (
	"io"
	"net/http"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
)

// changes tells a browser when to read its page again: on connecting, which
// covers all that it missed, and after each event that the person can see.
func (c Console) changes(v *visit) error {
	var lastWrite time.Time
	err := c.Broker.Follow(v.Context(), v.person, broker.FromNow, func(events []store.Event) error {
		message := "data: changed\n\n"
		if len(events) == 0 && !lastWrite.IsZero() {
			if message = ":\n\n"; time.Since(lastWrite) < broker.Heartbeat/2 {
				return nil
			}
		}
		if _, err := c.Broker.Session(v.Context(), v.secret); err != nil {
			return err
		}
		lastWrite = time.Now()
		v.w.Header().Set("Content-Type", "text/event-stream")
		v.w.Header().Set("X-Accel-Buffering", "no")
		v.allowWrite()
		if _, err := io.WriteString(v.w, message); err != nil {
			return err
		}
		return http.NewResponseController(v.w).Flush()
	})
	if lastWrite.IsZero() {
		return err
	}
	return nil
}
