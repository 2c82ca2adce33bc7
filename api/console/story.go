package console

import (
	"maps"
	"slices"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

// namedTarget is an argument of a call, with its values.
type namedTarget struct {
	Path   string
	Values []namedValue
}

// namedValue is a value, with its name when it is an id that has one.
type namedValue struct{ Text, Name string }

// tell words a page of a task's timeline, with the names, messages and plans that its entries refer to.
func tell(story broker.Story) []moment {
	var timeline []moment
	for _, m := range moments(story.Items) {
		if last := len(timeline) - 1; last >= 0 && isSameCheck(timeline[last].Entry, m.Entry) {
			timeline[last].Rechecks++
			continue
		}
		m.Named = nameTargets(m.Entry, story)
		if m.Type == task.MessageAdded && m.Message > 0 && m.Message < len(story.Messages) {
			m.Said = story.Messages[m.Message]
		}
		plan := slices.IndexFunc(story.Plans, func(a task.ApprovalView) bool { return a.ID == m.ApprovalID })
		if plan >= 0 && m.Type != task.CallChecked {
			m.Plan = &story.Plans[plan]
		}
		timeline = append(timeline, m)
	}
	return timeline
}

// isSameCheck reports whether two entries give one call the same answer, as when its agent polls.
func isSameCheck(a, b task.Entry) bool {
	return a.Type == task.CallChecked && b.Type == task.CallChecked && a.TaskID == b.TaskID && a.CallID == b.CallID &&
		a.Tool == b.Tool && a.Decision == b.Decision && a.Code == b.Code && a.Repeat == b.Repeat &&
		maps.EqualFunc(a.Targets, b.Targets, slices.Equal[[]canon.Scalar])
}

func nameTargets(e task.Entry, story broker.Story) (targets []namedTarget) {
	for _, path := range slices.Sorted(maps.Keys(e.Targets)) {
		target := namedTarget{Path: path}
		for _, v := range e.Targets[path] {
			target.Values = append(target.Values, namedValue{v.Text, story.Name(e.Tool, path, v.Text)})
		}
		targets = append(targets, target)
	}
	return targets
}

// withObstacles gives each granted line what now stands in its way.
func withObstacles(granted []group, reach broker.Reach) []group {
	for _, g := range granted {
		for i, l := range g.Lines {
			g.Lines[i].Obstacle = reach.Obstacles[l.ID]
		}
	}
	return granted
}

// neverGranted lays out the first plan of a task that ended without it.
func neverGranted(t task.View, story broker.Story) []group {
	if !t.Status.Ended() || len(t.Permissions) > 0 || len(story.Plans) == 0 || story.Plans[0].Status == task.Approved {
		return nil
	}
	return groups(story.Plans[0].Permissions, nil)
}
