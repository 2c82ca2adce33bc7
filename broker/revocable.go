package broker

import (
	"cmp"
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// Revocable counts the tasks that [Broker.RevokeAll] would end now.
func (b *Broker) Revocable(ctx context.Context, p auth.Principal, r task.Revocation) (int, error) {
	if err := mayRevokeAll(p, r); err != nil {
		return 0, err
	}
	f, some := within(p, store.Filter{User: r.User, Agent: r.Agent})
	if !some {
		return 0, nil
	}
	spare := func(string) error { return nil }
	return endAll(ctx, b.parts.Store, f, spare)
}

func mayRevokeAll(p auth.Principal, r task.Revocation) error {
	if err := cmp.Or(toRevoke.require(p), validName("user", r.User), validName("agent", r.Agent)); err != nil {
		return err
	}
	if r == (task.Revocation{}) {
		return fault.New(fault.Invalid, "give a user, an agent or both")
	}
	return nil
}
