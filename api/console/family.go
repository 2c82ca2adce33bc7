package console

import (
	"cmp"
	"context"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
)

// shownChildren is how many of its children a task's page lists.
const shownChildren = 10

// family is what a task's page shows of its relatives.
type family struct {
	// Request is the user's own prompt, for a child.
	Request  string
	Children task.Page[task.View]
}

func (c Console) family(ctx context.Context, person auth.Principal, t task.View) (f family, err error) {
	var root task.View
	var rootErr error
	if t.RootID != "" {
		root, rootErr = c.Broker.Task(ctx, person, t.RootID, 0)
		f.Request = root.Prompt
	}
	if t.Descendants > 0 {
		f.Children, err = c.Broker.Tasks(ctx, person, task.Query{ParentID: t.ID, Limit: shownChildren})
	}
	return f, cmp.Or(rootErr, err)
}

// nameDescendants gives each moment that is not the task's own the prompt of the descendant that it is about.
func (c Console) nameDescendants(ctx context.Context, person auth.Principal, id string, timeline []moment) error {
	prompts := map[string]string{id: ""}
	for i, m := range timeline {
		if _, known := prompts[m.TaskID]; !known {
			descendant, err := c.Broker.Task(ctx, person, m.TaskID, 0)
			if err != nil {
				return err
			}
			prompts[m.TaskID] = descendant.Prompt
		}
		timeline[i].Descendant = prompts[m.TaskID]
		if m.TaskID != id && m.Type == task.TaskCreated {
			timeline[i].Headline = "A child task was started"
		}
	}
	return nil
}
