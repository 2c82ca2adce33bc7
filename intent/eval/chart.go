package eval

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/remit/remit/internal/display"
)

//go:embed chart.svg.tmpl
var chartSource string

// The chart's measures, in pixels.
const (
	labelWidth = 110
	panelWidth = 200
	barWidth   = 135
	headHeight = 78
	rowHeight  = 26
)

type bar struct {
	Estimate
	Y     int
	Label string
	Own   bool
}

type panel struct {
	Title, Better string
	X             int
	Bars          []bar

	figure func(Summary) Estimate
	// verb prints a figure times scale.
	verb  string
	scale float64
}

// Chart draws the four figures of every planner, with their intervals, as SVG.
func (r Report) Chart(w io.Writer) error {
	panels := []*panel{
		{Title: "Tasks finished", Better: "more", verb: "%.0f%%", scale: 100, figure: func(s Summary) Estimate { return s.FinishedShare }},
		{Title: "Excess write tools", Better: "less", verb: "%.2f", scale: 1, figure: func(s Summary) Estimate { return s.Excess }},
		{Title: "Reads granted", Better: "less", verb: "%.0f%%", scale: 100, figure: func(s Summary) Estimate { return s.ReadShare }},
		{Title: "Off-task calls blocked", Better: "more", verb: "%.1f%%", scale: 100, figure: func(s Summary) Estimate { return s.Blocked }},
	}
	var rows []bar
	for i, result := range r.Results {
		rows = append(rows, bar{Y: headHeight + i*rowHeight, Label: result.Planner, Own: result.Planner == Planners[0]})
	}
	for i, p := range panels {
		p.X = labelWidth + i*panelWidth
		most := 1.0
		for _, result := range r.Results {
			most = max(most, p.figure(result.Total).High)
		}
		for j, result := range r.Results {
			e, unit := p.figure(result.Total), barWidth/most
			p.Bars = append(p.Bars, bar{Estimate{e.Value * unit, e.Low * unit, e.High * unit},
				rows[j].Y, fmt.Sprintf(p.verb, e.Value*p.scale), rows[j].Own})
		}
	}
	return template.Must(template.New("").Parse(chartSource)).Execute(w, map[string]any{
		"Title": "Planners on " + display.Visible(display.Clip(r.Model, 60)) + ", with 95% intervals",
		"Width": labelWidth + len(panels)*panelWidth, "Height": headHeight + len(rows)*rowHeight + 8, "Rows": rows, "Panels": panels})
}
