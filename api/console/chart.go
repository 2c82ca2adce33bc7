package console

import (
	"slices"
	"time"

	"github.com/remit/remit/broker/task"
)

// The plot's edges, in percent of the picture, so that text keeps its size at any width.
const plotTop, plotBottom = 12.0, 86.0

// chart is a stacked bar chart, and the table that says the same.
type chart struct {
	Title, Zone string
	Series      []series
	Columns     []column
	// Peak is the height of the tallest column, in calls.
	Peak        int64
	Top, Bottom float64
}

type series struct {
	Outcome task.Category
	Total   int64
}

type column struct {
	Label string
	// Labelled columns have their label on the axis.
	Labelled         bool
	X, Middle, Width float64
	Total            int64
	// Bars follows the chart's series.
	Bars []bar
}

type bar struct {
	Outcome   task.Category
	Calls     int64
	Y, Height float64
}

// draw leaves out shadow mode's outcomes when there were none.
func draw(title string, shown []task.Category, hours []task.Hour, starts []time.Time, over period) chart {
	c := chart{Title: title, Zone: starts[0].Location().String(), Columns: make([]column, over.columns), Top: plotTop, Bottom: plotBottom}
	for _, outcome := range shown {
		calls, total := make([]int64, over.columns), int64(0)
		for _, hour := range hours {
			calls[columnOf(hour.At, starts)] += hour.Calls[outcome]
			total += hour.Calls[outcome]
		}
		if total == 0 && slices.Contains([]task.Category{task.WouldDeny, task.WouldEscalate}, outcome) {
			continue
		}
		c.Series = append(c.Series, series{outcome, total})
		for i := range c.Columns {
			col := &c.Columns[i]
			col.Bars, col.Total = append(col.Bars, bar{Outcome: outcome, Calls: calls[i]}), col.Total+calls[i]
			c.Peak = max(c.Peak, col.Total)
		}
	}
	slot, every := 100/float64(over.columns), (over.columns+4)/5
	for i := range c.Columns {
		col := &c.Columns[i]
		col.Label, col.Labelled = starts[i].Format(over.layout), i%every == every/2
		col.X, col.Middle, col.Width = slot*(float64(i)+0.12), slot*(float64(i)+0.5), slot*0.76
		y := plotBottom
		for j := range col.Bars {
			b := &col.Bars[j]
			b.Height = (plotBottom - plotTop) * float64(b.Calls) / float64(max(c.Peak, 1))
			y -= b.Height
			b.Y = y
		}
	}
	return c
}
