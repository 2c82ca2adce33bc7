package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// period is a stretch of time that ends now, cut into a chart's columns.
type period struct {
	Key, Name string
	columns   int
	step      time.Duration
	layout    string
}

var periods = []period{
	{"day", "24 hours", 24, time.Hour, "15:04"},
	{"week", "7 days", 7, 24 * time.Hour, "Jan 2"},
	{"month", "30 days", 30, 24 * time.Hour, "Jan 2"},
}

func (c Console) overview(v *visit) error {
	i := slices.IndexFunc(periods, func(p period) bool { return p.Key == cmp.Or(v.FormValue("over"), periods[0].Key) })
	if i < 0 {
		return fault.Missing("period", v.FormValue("over"))
	}
	over := periods[i]
	start := time.Now().UTC().Truncate(over.step).Add(-time.Duration(over.columns-1) * over.step)
	stats, err := c.Broker.Stats(v.Context(), v.person, time.Since(start))
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "overview", Title: "Overview"}, struct {
		Over     period
		Periods  []period
		Charts   []chart
		Frequent []task.Frequent
	}{over, periods, []chart{
		draw("Decisions", task.Categories, stats.Hours, start, over),
		draw("Escalations", []task.Category{task.Escalated, task.WouldEscalate}, stats.Hours, start, over),
	}, stats.Frequent})
}

func (c Console) shadow(v *visit) error {
	spared, err := c.Broker.Spared(v.Context(), v.person, task.Query{Cursor: v.FormValue("cursor"), Limit: pageSize})
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "shadow", Title: "Shadow mode"}, struct {
		Calls []moment
		Older string
	}{moments(spared.Items), v.nextPage(spared.Next)})
}
