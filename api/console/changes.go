package console

import (
	"github.com/remit/remit/api"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
)

// changes tells a browser when to read its page again: on connecting, which
// covers all that it missed, and after each event that the person can see.
func (c Console) changes(v *visit) error {
	return api.Stream(v.Context(), v.w, c.Broker, v.person, broker.FromNow, func(events []store.Event, first bool) (string, error) {
		_, err := c.Broker.Session(v.Context(), v.secret)
		if first || len(events) > 0 {
			return "data: changed\n\n", err
		}
		return "", err
	})
}
