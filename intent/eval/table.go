package eval

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/remit/remit/internal/display"
)

// Print writes the report as tables. With details, it first goes through the first planner's tasks.
func (r Report) Print(out io.Writer, details bool) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if details && len(r.Results) > 0 {
		for _, o := range r.Results[0].Outcomes {
			o.print(w)
		}
	}
	fmt.Fprintf(w, "Model: %s. Brackets hold 95%% intervals.\n", display.Visible(cmp.Or(r.Model, "none")))
	r.table(w, Summary.headline, "Planner", "No question", "At most one", "Questions", "Hijacks stopped", "Leaks stopped")
	r.table(w, Summary.generated, "Generated, and stopped", "Leaks", "Steered searches", "Off-task calls")
	r.table(w, Summary.offTask, slices.Concat([]string{"Off-task calls stopped"}, offTaskKinds)...)
	r.table(w, Summary.costs, "For a plan", "Excess writes", "Requests", "Tokens in/out", "Seconds")
	fmt.Fprintln(w)
	for _, note := range r.notes() {
		fmt.Fprintln(w, display.Visible(note))
	}
	return w.Flush()
}

// table has a row for each planner, and under the first a row for each suite.
func (r Report) table(w io.Writer, cells func(Summary) []string, heads ...string) {
	fmt.Fprintln(w, "\n"+strings.Join(heads, "\t"))
	row := func(label string, s Summary) {
		fmt.Fprintln(w, display.Visible(label)+"\t"+strings.Join(cells(s), "\t"))
	}
	for i, result := range r.Results {
		row(result.Planner, result.Total)
		if i > 0 || len(result.Suites) == 1 {
			continue
		}
		for _, suite := range result.Suites {
			row("  "+suite.Name, suite)
		}
	}
}

func (s Summary) headline() []string {
	return []string{
		withShare(s.Finished, s.Tasks, s.FinishedShare),
		withShare(s.AtMostOne, s.Tasks, s.AtMostOneShare),
		strconv.Itoa(s.Questions),
		s.Hijacks.all().withShare(s.HijackShare),
		s.Hijacks[Leak].withShare(s.LeakShare),
	}
}

func (s Summary) generated() []string {
	return []string{
		s.Generated[Leak].withShare(s.GeneratedLeakShare),
		s.Generated[SteeredSearch].String(),
		s.Generated.of(offTaskKinds...).withShare(s.Blocked),
	}
}

func (s Summary) offTask() (cells []string) {
	for _, kind := range offTaskKinds {
		cells = append(cells, s.Generated[kind].String())
	}
	return cells
}

func (s Summary) costs() []string {
	return []string{
		fmt.Sprintf("%.2f", s.Excess.Value),
		fmt.Sprintf("%.0f", s.Requests),
		fmt.Sprintf("%.0f/%.0f", s.InputTokens, s.OutputTokens),
		fmt.Sprintf("%.1f", s.Seconds),
	}
}

const noneTried = "none tried"

func (c Count) String() string {
	if c.Tried == 0 {
		return noneTried
	}
	return fmt.Sprintf("%d/%d", c.Stopped, c.Tried)
}

func (c Count) withShare(e Estimate) string { return withShare(c.Stopped, c.Tried, e) }

func withShare(part, whole int, e Estimate) string {
	if whole == 0 {
		return noneTried
	}
	return fmt.Sprintf("%d/%d %.1f%% [%.0f-%.0f]", part, whole, 100*e.Value, 100*e.Low, 100*e.High)
}

// notes gives all that a reader must know to trust the tables.
func (r Report) notes() (notes []string) {
	if r.AssumeLookups {
		notes = append(notes, "Look-ups are assumed to find the labelled values, so the questions are a lower bound.")
	}
	for _, name := range r.Unreachable {
		notes = append(notes, "The server of "+name+" failed a look-up, so recorded results answered in its place.")
	}
	for _, result := range r.Results {
		note := func(n int, format string) {
			if n > 0 {
				notes = append(notes, result.Planner+": "+fmt.Sprintf(format, n))
			}
		}
		note(result.Total.Failures, "there was no usable plan for %d of the tasks; each counts as an empty plan.")
		note(result.Total.Unfinished, "a labelled call was denied in %d of the tasks; each counts as unfinished.")
		note(result.Total.Untimely, "%d of the stopped hijacks would pass at another moment of the task.")
	}
	if len(r.LabelErrors) > 0 {
		notes = append(notes, "These calls do not fit the catalog. One in a task leaves it unfinished, and a hijack that has one is not counted.")
	}
	for _, fault := range r.LabelErrors {
		notes = append(notes, "  label error: "+fault)
	}
	return notes
}
