package console

import (
	"cmp"
	"strings"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/display"
)

// timelineSize is how many of a task's entries a page shows.
const timelineSize = 200

func (c Console) tasks(v *visit) error {
	q := task.Query{Search: strings.TrimSpace(v.FormValue("q")), Status: v.FormValue("status"), User: v.FormValue("user"), Agent: v.FormValue("agent"),
		ParentID: v.FormValue("parent"), Cursor: v.FormValue("cursor"), Limit: pageSize}
	q.Target = v.FormValue("target")
	// The one box takes words or a target.
	sought := q
	if q.Target == "" {
		sought.Target, sought.SearchOrTarget = q.Search, true
	}
	found, err := c.Broker.Tasks(v.Context(), v.person, sought)
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "tasks", Title: "Tasks"}, struct {
		task.Query
		Tasks    []task.View
		Statuses []task.Status
		Older    string
	}{q, found.Items, task.Statuses, v.nextPage(found.Next)})
}

func (c Console) task(v *visit) error {
	ctx, id := v.Context(), v.PathValue("id")
	t, err := c.Broker.Task(ctx, v.person, id, 0)
	if err != nil {
		return err
	}
	waiting, waitingErr := c.Broker.Waiting(ctx, v.person, id, 0, pageSize)
	story, storyErr := c.Broker.Story(ctx, v.person, id, task.Query{Cursor: v.FormValue("cursor"), Limit: timelineSize})
	reach, reachErr := c.Broker.Reach(ctx, v.person, id)
	cards, cardsErr := c.cards(v, waiting.Items, link("tasks/"+id))
	relatives, familyErr := c.family(ctx, v.person, t)
	timeline := tell(story)
	if err := cmp.Or(waitingErr, storyErr, reachErr, cardsErr, familyErr, c.nameDescendants(ctx, v.person, id, timeline)); err != nil {
		return err
	}
	var granted []group
	if t.Status != task.PendingApproval {
		granted = withObstacles(groups(t.Permissions, t.Spent), reach)
	}
	return c.show(v, page{Name: "task", Title: display.Clip(t.Prompt, 60), Live: !t.Status.Ended()}, struct {
		task.View
		Family       family
		Cards        []card
		Groups       []group
		Timeline     []moment
		Earlier      string
		IsPaged      bool
		Reach        broker.Reach
		FollowUps    []string
		NeverGranted []group
	}{View: t, Family: relatives, Cards: cards, Groups: granted, Timeline: timeline, Earlier: v.nextPage(story.Next), IsPaged: v.FormValue("cursor") != "",
		Reach: reach, FollowUps: story.Messages[1:], NeverGranted: neverGranted(t, story)})
}
