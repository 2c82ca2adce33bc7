package broker

import (
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// Story is a page of a task's timeline, newest first, with all that its entries refer to.
type Story struct {
	task.Page[task.Entry]
	// Messages holds the task's prompt and its follow-ups.
	Messages []string
	// Plans holds the plans that were put to a person, oldest first.
	Plans []task.ApprovalView
	// Name gives the name of an id in a call's argument, or "". It asks no server.
	Name func(tool, path, id string) string
}

// Story gives the page of a task's and its descendants' timeline that starts at the query's cursor.
func (b *Broker) Story(ctx context.Context, p auth.Principal, id string, q task.Query) (Story, error) {
	t, err := b.open(ctx, p, toAudit, id)
	if err != nil {
		return Story{}, err
	}
	story := Story{Messages: t.Messages}
	story.Page, err = entries(q, func(f store.Filter) ([]task.Entry, error) { return b.parts.Store.Timeline(ctx, t, f.Cursor, f.Limit) })
	for i := range t.Approvals {
		if a := &t.Approvals[i]; a.Kind == task.Plan {
			story.Plans = append(story.Plans, t.ApprovalView(a, nil))
		}
	}
	known := grants.Terms{Catalog: b.Rules().Catalog, Environment: grants.Environment{Context: t.Root().Context}}
	for _, member := range t.Line() {
		known.Held = append(known.Held, member.Held()...)
		for _, a := range member.Approvals {
			known.Held = append(known.Held, a.Permissions...)
		}
	}
	story.Name = known.KnownName
	return story, err
}
