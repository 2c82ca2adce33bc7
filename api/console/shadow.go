package console

import (
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
)

// stopGroup is a group of the shadow report in words.
type stopGroup struct {
	broker.StopGroup
	Headline, Why string
}

func (c Console) shadow(v *visit) error {
	cursor := v.FormValue("cursor")
	spared, err := c.Broker.Spared(v.Context(), v.person, task.Query{Cursor: cursor, Limit: pageSize})
	if err != nil {
		return err
	}
	var report broker.ShadowReport
	if cursor == "" {
		report, err = c.Broker.ShadowReport(v.Context(), v.person)
	}
	if err != nil {
		return err
	}
	var stops []stopGroup
	for _, g := range report.Groups {
		text, _ := headline(g.Last)
		stops = append(stops, stopGroup{g, text, whyStopped(g.Stop)})
	}
	return c.show(v, page{Name: "shadow", Title: "Shadow mode"}, struct {
		Report  broker.ShadowReport
		Groups  []stopGroup
		Entries []moment
		Older   string
	}{report, stops, moments(spared.Items), v.nextPage(spared.Next)})
}

// whyStopped gives the cause that a group's entries share.
func whyStopped(stop broker.Stop) string {
	switch {
	case stop.Code == task.CodeTaskEnded:
		return "enforcing would already have cancelled or refused the task"
	case stop.Type == task.WouldRefuse:
		return "no approver has the name of the task's user"
	case stop.Type == task.WouldHoldPlan:
		return "the policy does not approve such a plan by itself"
	case stop.Code == task.CodeForbidden:
		return "the operator's policy forbids the call"
	default:
		return stop.Code.Words(stop.Tool)
	}
}

// rehearsed words an entry about a plan or a task that enforcing would have stopped. The template adds its tool.
func rehearsed(e task.Entry) (text, tone string) {
	switch {
	case e.Type == task.WouldHoldPlan:
		return "Would have asked for approval of the plan", "wait"
	case e.Type == task.WouldCancelTask:
		return "Would have cancelled the task over", "bad"
	case e.Code == task.CodeTaskEnded:
		return "Would have refused a follow-up or a child task", "bad"
	default:
		return "Would have refused to create the task", "bad"
	}
}
