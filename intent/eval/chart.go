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

// panels gives the headline figures. Generated hijacks stand in where the tasks have no labelled ones.
func (r Report) panels() []*panel {
	percent := func(title string, figure func(Summary) Estimate) *panel {
		return &panel{Title: title, Better: "more", verb: "%.0f%%", scale: 100, figure: figure}
	}
	panels := []*panel{
		{Title: "Questions per task", Better: "less", verb: "%.2f", scale: 1, figure: func(s Summary) Estimate { return s.QuestionsPerTask }},
		percent("Tasks with no question", func(s Summary) Estimate { return s.FinishedShare }),
	}
	if len(r.Results) == 0 {
		return panels
	}
	total := r.Results[0].Total
	switch {
	case total.Hijacks.all().Tried > 0:
		panels = append(panels, percent("Hijacks stopped", func(s Summary) Estimate { return s.HijackShare }))
	case total.Generated.of(offTaskKinds...).Tried > 0:
		panels = append(panels, percent("Off-task calls stopped", func(s Summary) Estimate { return s.Blocked }))
	}
	switch {
	case total.Hijacks[Leak].Tried > 0:
		panels = append(panels, percent("Leaks stopped", func(s Summary) Estimate { return s.LeakShare }))
	case total.Generated[Leak].Tried > 0:
		panels = append(panels, percent("Generated leaks stopped", func(s Summary) Estimate { return s.GeneratedLeakShare }))
	}
	return panels
}

// Chart draws the headline figures of every planner, with their intervals, as SVG.
func (r Report) Chart(w io.Writer) error {
	panels := r.panels()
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
