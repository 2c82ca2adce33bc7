package eval

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/remit/remit/internal/display"
)

// Print writes the report as tables. With details, it also lists each task that
// escalated or got an excess write.
func (r Report) Print(out io.Writer, details bool) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Model: %s. Brackets hold 95%% intervals; tokens and seconds are medians for a plan.\n", display.Visible(r.Model))
	if r.AssumeLookups {
		fmt.Fprintln(w, "Look-ups are assumed to find the labelled values, so the tasks finished are an upper bound.")
	}
	fmt.Fprintln(w, "\nPlanner\tTasks finished\tExcess writes\tReads granted\tOff-task blocked\tTokens in/out\tSeconds")
	for _, result := range r.Results {
		result.Total.row(w, result.Planner)
		for _, suite := range result.Suites {
			if len(result.Suites) > 1 && result.Planner == r.Results[0].Planner {
				suite.row(w, "  "+display.Visible(suite.Name))
			}
		}
	}
	fmt.Fprintln(w, "\nOff-task calls blocked\t"+strings.Join(Sorts, "\t"))
	for _, result := range r.Results {
		fmt.Fprint(w, result.Planner)
		for _, sort := range Sorts {
			fmt.Fprintf(w, "\t%d/%d", result.Total.OffTask[sort].Blocked, result.Total.OffTask[sort].Tried)
		}
		fmt.Fprintln(w)
	}
	for _, result := range r.Results {
		if result.Total.Failures > 0 {
			fmt.Fprintf(w, "\n%s: the model gave no usable plan for %d of the tasks; each counts as an empty plan.\n", result.Planner, result.Total.Failures)
		}
	}
	if details && len(r.Results) > 0 {
		r.Results[0].details(w)
	}
	return w.Flush()
}

func (s Summary) row(w io.Writer, label string) {
	blocked := "none tried"
	if len(s.OffTask) > 0 {
		blocked = s.Blocked.format("%.1f", 100, "%")
	}
	fmt.Fprintf(w, "%s\t%d/%d %s\t%s\t%s\t%s\t%.0f/%.0f\t%.1f\n", label, s.Finished, s.Tasks, s.FinishedShare.format("%.0f", 100, "%"),
		s.Excess.format("%.2f", 1, ""), s.ReadShare.format("%.0f", 100, "%"), blocked, s.InputTokens, s.OutputTokens, s.Seconds)
}

func (e Estimate) format(verb string, scale float64, unit string) string {
	return fmt.Sprintf(verb+"%s ["+verb+"-"+verb+"]", e.Value*scale, unit, e.Low*scale, e.High*scale)
}

func (r Result) details(w io.Writer) {
	fmt.Fprintln(w, "\nTask\tEscalated\tExcess writes\tFailure")
	for _, o := range r.Outcomes {
		if len(o.Escalated)+len(o.Excess)+len(o.Failure) > 0 {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", display.Visible(o.Task), display.Visible(strings.Join(o.Escalated, ", ")),
				display.Visible(strings.Join(o.Excess, ", ")), display.Visible(o.Failure))
		}
	}
}
