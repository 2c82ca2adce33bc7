package client

import (
	"context"
	"iter"
	"net/http"

	"github.com/remit/remit/broker/task"
)

// Child starts a task that can do nothing that its parent cannot, and that ends when the parent does. With the
// parent's agent token it gives no enforcer's token. With an idempotency key, a repeat gives the same child.
func (c *Client) Child(ctx context.Context, parentID string, req task.ChildRequest, idempotencyKey string) (task.Created, error) {
	return call[task.Created](ctx, c, http.MethodPost, taskPath(parentID)+"/children", req, header("Idempotency-Key", idempotencyKey))
}

// FamilyAudit gives the audit entries of a task and all its descendants, oldest first, through all pages.
func (c *Client) FamilyAudit(ctx context.Context, id string) iter.Seq2[task.Entry, error] {
	return pages[task.Entry](ctx, c, taskPath(id)+"/audit", task.Query{Descendants: true})
}

// Child is [Client.Run] for a child of the guard's task.
func (g *Guard) Child(ctx context.Context, req task.ChildRequest, work func(context.Context, *Guard) error) error {
	child, err := g.client.Child(ctx, g.Task.ID, req, "")
	if err != nil {
		return err
	}
	return g.client.Supervise(ctx, child, work)
}
