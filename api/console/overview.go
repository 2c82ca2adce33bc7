package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

func (c Console) overview(v *visit) error {
	i := slices.IndexFunc(periods, func(p period) bool { return p.Key == cmp.Or(v.FormValue("over"), periods[0].Key) })
	if i < 0 {
		return fault.Missing("period", v.FormValue("over"))
	}
	over := periods[i]
	zone := zoneNamed(v.FormValue("zone"))
	starts := over.starts(time.Now().In(zone))
	stats, err := c.Broker.StatsSince(v.Context(), v.person, starts[0])
	if err != nil {
		return err
	}
	return c.show(v, page{Name: "overview", Title: "Overview"}, struct {
		Zone     string
		Over     period
		Periods  []period
		Charts   []chart
		Frequent []task.Frequent
	}{v.FormValue("zone"), over, periods, []chart{
		draw("Decisions", task.Categories, stats.Hours, starts, over),
		draw("Escalations", []task.Category{task.Escalated, task.WouldEscalate}, stats.Hours, starts, over),
	}, stats.Frequent})
}
