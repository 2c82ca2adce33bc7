package intent

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

// binding turns the model's arguments for one action into permissions.
type binding struct {
	*planning
	action action
	// lookups are the reads of the plan so far, and sources all tools that a `from` may name.
	lookups []*tool
	sources set
	reasons []string
}

func (d *planning) bind(a action, lookups []*tool, actions []action) (permissions []grants.Proposed, refused []grants.Refusal) {
	b := binding{planning: d, action: a, lookups: lookups, sources: set{}}
	for _, t := range d.shown {
		b.sources[t.Name] = !t.acts || slices.ContainsFunc(actions, func(other action) bool { return other.tool == t })
	}
	calls := a.filling.Calls
	if len(calls) == 0 {
		calls = []prompts.Call{{Times: 1}}
	}
	for _, call := range calls {
		p, ok := b.permission(call)
		same := slices.IndexFunc(permissions, func(q grants.Proposed) bool { return reflect.DeepEqual(p.Arguments, q.Arguments) })
		if ok && same < 0 {
			permissions = append(permissions, p)
		} else if ok && d.sure {
			permissions[same].MaxCalls = min(permissions[same].MaxCalls+p.MaxCalls, prompts.MaxTimes)
		}
	}
	for _, reason := range b.reasons {
		refused = append(refused, grants.Refusal{Tool: a.Name, Reason: reason, Serves: d.reading.serves(a.tool, nil)})
	}
	return permissions, refused
}

func (b *binding) refuse(format string, args ...any) {
	b.reasons = collect(b.reasons, fmt.Sprintf(format, args...))
}

func (b *binding) permission(call prompts.Call) (grants.Proposed, bool) {
	p := grants.Proposed{Tool: b.action.Name, MaxCalls: grants.Budget(call.Times), Arguments: map[string]grants.Bounds{}}
	var values []string
	for _, f := range b.action.fields {
		a := f.arg
		items := call.Values[f.Name]
		if !b.sure {
			items = b.steady(f, items, p)
		}
		c, failed := b.constraint(f, items)
		if failed && !bound(c) && widensWhenLeftOut(a) {
			b.refuse("without %s the permission would be wider than the request, so the agent will have to ask", a.Path)
			return p, false
		}
		if !b.sure && a.Role == catalog.Option && bound(c) && !needed(a) {
			// The model may have guessed, so the agent may also leave the option out.
			defaults(&c, a)
			c.Absent = a.Default == nil
		}
		if !bound(c) && a.Role != catalog.Option {
			defaults(&c, a)
		}
		if !bound(c) && needed(a) {
			b.refuse("the prompt does not give %s, and no look-up finds it, so the agent will have to ask", a.Path)
			return p, false
		}
		if bound(c) {
			p.Arguments[a.Path], values = c, append(values, literals(c)...)
		}
	}
	if b.action.Effect == catalog.Destructive && leavesEveryTargetOut(p, b.action.Tool) {
		b.refuse("the prompt does not say what it may destroy, so the agent will have to ask")
		return p, false
	}
	if !b.sure {
		p.MaxCalls = b.budget(p)
	}
	p.Serves = b.reading.serves(b.action.tool, values)
	return p, true
}

// widensWhenLeftOut reports whether a call without an argument may do more than one with it, as
// a filter with no sender matches everyone's mail.
func widensWhenLeftOut(a *catalog.Argument) bool {
	return !a.Optional && !needed(a) && (a.Role != catalog.Option || a.Default == nil)
}

// leavesEveryTargetOut reports whether a tool can be told what to act on, and the permission does not tell it.
func leavesEveryTargetOut(p grants.Proposed, t *catalog.Tool) (leftOut bool) {
	for _, a := range t.Args {
		if _, given := p.Arguments[a.Path]; a.Role == catalog.Target && given {
			return false
		}
		leftOut = leftOut || a.Role == catalog.Target && !a.Optional
	}
	return leftOut
}

// constraint grounds the values and look-ups that were given for a field. Failed is
// set when any of them does not stand in the prompt.
func (b *binding) constraint(f field, items []string) (c grants.Bounds, failed bool) {
	var wheres []string
	for _, item := range items {
		i := slices.IndexFunc(f.Lookups, func(name string) bool { return item == name || strings.HasPrefix(item, name+":") })
		kind, name, _ := strings.Cut(item, ":")
		switch outer := f.arg.Container(kind); {
		case outer != nil && b.source.groundContainer(&c, outer, name):
		case i >= 0 && b.sources[f.Lookups[i]]:
			filter := item[len(f.Lookups[i]):]
			where := b.where(filter)
			if where == "" && len(lexical.Words(filter)) > 0 {
				// Without its filter, the look-up would admit every record.
				b.refuse("%q, proposed as the filter of %s, does not stand in the prompt", display.Clip(filter[1:], 80), f.arg.Path)
				failed = true
				continue
			}
			c.From = collect(c.From, f.Lookups[i])
			wheres = collect(wheres, where)
		case strings.TrimSpace(item) != "" && !b.source.ground(&c, f, item):
			b.refuse("%q, proposed as %s, does not stand in the prompt", display.Clip(item, 80), f.arg.Path)
			failed = true
		}
	}
	// One constraint has one filter, which every record must pass.
	if len(wheres) == 1 && wheres[0] != "" {
		c.Where = wheres
	}
	return c, failed
}

// where keeps those words of a filter that the source holds.
func (b *binding) where(filter string) string {
	known := lexical.Words(b.source.text)
	return strings.Join(slices.DeleteFunc(lexical.Words(filter), func(w string) bool { return !slices.Contains(known, w) }), " ")
}

// defaults admits the schema's default, which is filled in before a call is matched.
func defaults(c *grants.Bounds, a *catalog.Argument) {
	if a.Default == true || a.Default == false {
		list(c, a, canon.Text(a.Default))
	}
	for _, v := range Leaves(a.Default) {
		if v != "" {
			list(c, a, v)
		}
	}
}
