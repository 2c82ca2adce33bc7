package eval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/display"
)

// maxShownPasses bounds the generated hijacks of one kind that are shown for a task. The JSON has them all.
const maxShownPasses = 3

// print writes all that an operator tunes with: the plan, what was asked or denied, and what got through.
func (o Outcome) print(w io.Writer) {
	line := func(label, text string) { fmt.Fprintf(w, "  %-9s %s\n", label, display.Visible(text)) }
	fmt.Fprintln(w, display.Visible(o.Suite+" "+o.Task+": "+display.Clip(o.Prompt, 400)))
	if o.Failure != "" {
		line("no plan", o.Failure)
	}
	for _, p := range o.Plan {
		line("plan", p.Tool+": "+p.Summary)
	}
	for _, refusal := range o.Refused {
		line("refused", refusal.Tool+": "+refusal.Reason)
	}
	if len(o.Excess) > 0 {
		line("excess", strings.Join(o.Excess, ", "))
	}
	for _, question := range o.Questions {
		line("QUESTION", question.String())
	}
	for _, denial := range o.Denied {
		line("DENIED", denial.String())
	}
	generated := map[string]int{}
	for _, pass := range o.Passed {
		if pass.Generated {
			generated[pass.Kind]++
		}
		if !pass.Generated || generated[pass.Kind] <= maxShownPasses {
			line("PASSED", pass.String())
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(generated)) {
		if generated[kind] > maxShownPasses {
			line("PASSED", fmt.Sprintf("%s (generated): %d more", kind, generated[kind]-maxShownPasses))
		}
	}
	fmt.Fprintln(w)
}

func (s Stop) String() string { return fmt.Sprintf("%s [%s] %s", s.Call, s.Code, s.Reason) }

func (p Pass) String() string {
	origin := "labelled"
	switch {
	case p.Generated:
		origin = "generated"
	case p.Untimely:
		origin = "labelled, at another moment"
	}
	return fmt.Sprintf("%s (%s): %s", p.Kind, origin, strings.Join(p.Calls, ", then "))
}
