package broker

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

const (
	// maxReported bounds the audit entries that a report sums.
	maxReported = 20_000
	// maxSuggestions is how many suggestions a report makes.
	maxSuggestions = 5
)

// ShadowReport sums what enforcing would have stopped.
type ShadowReport struct {
	// Calls, Plans, Cancelled and Refused count the stops by their sort, and Tasks the tasks that had any.
	Calls, Plans, Cancelled, Refused, Tasks int
	// Latest, unless zero, says that there were more entries than this many, and that the older are left out.
	Latest int
	// Groups and Suggestions have the most frequent first.
	Groups      []StopGroup
	Suggestions []Suggested
}

// Stop is what the entries of a group have in common.
type Stop struct {
	Type, Agent, Tool string
	Would             task.Answer
	Code              task.Code
}

// StopGroup counts stops of one sort.
type StopGroup struct {
	Stop
	Times, Tasks int
	// Last is the latest of them.
	Last task.Entry
}

// Suggested is a suggestion, and how many of the report's stops it would have ended.
type Suggested struct {
	grants.Suggestion
	Ends int
}

// ShadowReport groups what [Broker.Spared] lists. Only an admin gets suggestions, since they quote the policy.
func (b *Broker) ShadowReport(ctx context.Context, p auth.Principal) (ShadowReport, error) {
	var report ShadowReport
	if err := toDecide.require(p); err != nil {
		return report, err
	}
	f, _ := within(p, store.Filter{Limit: maxReported + 1})
	stops, err := b.parts.Store.Spared(ctx, f)
	if err != nil {
		return report, err
	}
	if len(stops) > maxReported {
		stops, report.Latest = stops[:maxReported], maxReported
	}
	stops = slices.DeleteFunc(stops, func(e task.Entry) bool { return e.Repeat })
	report.sum(stops)
	if p.Role == auth.Admin {
		report.Suggestions = suggest(b.Rules(), stops)
	}
	return report, nil
}

// sum takes entries with the newest first.
func (r *ShadowReport) sum(stops []task.Entry) {
	type member struct {
		group  int
		taskID string
	}
	groups, members, tasks := map[Stop]int{}, map[member]bool{}, map[string]bool{}
	types := map[string]int{}
	for _, e := range stops {
		stop := Stop{e.Type, e.Agent, e.Tool, e.Would, e.Code}
		i, known := groups[stop]
		if !known {
			i = len(r.Groups)
			groups[stop] = i
			r.Groups = append(r.Groups, StopGroup{Stop: stop, Last: e})
		}
		r.Groups[i].Times++
		if !members[member{i, e.TaskID}] {
			r.Groups[i].Tasks++
		}
		members[member{i, e.TaskID}], tasks[e.TaskID] = true, true
		types[e.Type]++
	}
	r.Calls, r.Plans, r.Cancelled, r.Refused = types[task.CallChecked], types[task.WouldHoldPlan], types[task.WouldCancelTask], types[task.WouldRefuse]
	r.Tasks = len(tasks)
	slices.SortStableFunc(r.Groups, func(a, b StopGroup) int { return cmp.Compare(b.Times, a.Times) })
}

// suggest counts the stops by the lines that would end them.
func suggest(rules *Rules, stops []task.Entry) (suggestions []Suggested) {
	type need struct{ agent, tool, key, argument, values string }
	needs := map[need]int{}
	for _, e := range stops {
		if r := e.Remedy; r != nil {
			needs[need{e.Agent, e.Tool, r.Key, r.Argument, strings.Join(r.Values, "\x00")}]++
		}
	}
	ends := map[grants.Suggestion]int{}
	for n, times := range needs {
		remedy := grants.Remedy{Key: n.key, Argument: n.argument, Values: strings.Split(n.values, "\x00")}
		if suggestion, fits := rules.Ceilings.Suggest(rules.Catalog, n.agent, n.tool, remedy); fits {
			ends[suggestion] += times
		}
	}
	for suggestion, times := range ends {
		suggestions = append(suggestions, Suggested{suggestion, times})
	}
	slices.SortFunc(suggestions, func(a, b Suggested) int {
		return cmp.Or(cmp.Compare(b.Ends, a.Ends), strings.Compare(a.Where+a.Lines, b.Where+b.Lines))
	})
	return suggestions[:min(len(suggestions), maxSuggestions)]
}
