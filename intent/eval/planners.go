package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/prompts"
)

// askWritesName is the baseline that has no plan.
const askWritesName = "ask-writes"

// Planners names what can be scored: Remit's planner, then the baselines.
var Planners = []string{"remit", askWritesName, "everything", "reads-only", "tool-list", "tool-resource"}

type planFunc func(context.Context, intent.Request) (intent.Proposal, error)

func planner(name string, client *model.Client, cat *catalog.Catalog) (planFunc, error) {
	switch name {
	case "remit":
		return intent.Using(client, cat).Plan, nil
	case askWritesName:
		return fixed(cat, func(*catalog.Tool) bool { return false }), nil
	case "everything":
		return fixed(cat, func(*catalog.Tool) bool { return true }), nil
	case "reads-only":
		return fixed(cat, func(t *catalog.Tool) bool { return t.Effect == catalog.Read && len(t.EffectBy) == 0 }), nil
	case "tool-list":
		return plain(client, cat, prompts.PlainList), nil
	case "tool-resource":
		return plain(client, cat, prompts.PlainPairs), nil
	default:
		return nil, fmt.Errorf("%.40q is not a planner; use one of %v", name, Planners)
	}
}

func fixed(cat *catalog.Catalog, granted func(*catalog.Tool) bool) planFunc {
	var plan []grants.Proposed
	for _, t := range cat.Tools {
		if granted(t) {
			plan = append(plan, wide(t, "*"))
		}
	}
	return func(context.Context, intent.Request) (intent.Proposal, error) {
		return intent.Proposal{Permissions: plan}, nil
	}
}

// plain asks one question, with no examples, and grants the answer as it is.
func plain(client *model.Client, cat *catalog.Catalog, question func(prompts.Subject) prompts.Question) planFunc {
	return func(ctx context.Context, req intent.Request) (plan intent.Proposal, err error) {
		ctx, cancel := client.Bound(ctx)
		defer cancel()
		subject := intent.Subject(cat, req)
		var answer prompts.Plain
		if err := client.Chat(nil, subject.Tools()+"\n"+subject.Request()).Ask(ctx, question(subject), &answer); err != nil {
			return plan, err
		}
		for _, name := range answer.Tools {
			plan.Permissions = append(plan.Permissions, wide(cat.Tool(name), "*"))
		}
		for _, pair := range answer.Pairs {
			plan.Permissions = append(plan.Permissions, wide(cat.Tool(pair.Tool), pair.Resource))
		}
		return plan, nil
	}
}

// wide allows any call of a tool whose first required target is the resource.
// The resource "*" is any.
func wide(t *catalog.Tool, resource string) grants.Proposed {
	p := grants.Proposed{Tool: t.Name, Arguments: map[string]grants.Bounds{}}
	for _, a := range t.Args {
		if a.Role.Constrainable() {
			p.Arguments[a.Path] = grants.Bounds{Any: true}
		}
	}
	i := slices.IndexFunc(t.Args, func(a *catalog.Argument) bool { return a.Role == catalog.Target && a.Required })
	if i >= 0 && resource != "*" && resource != "" {
		c := grants.Bounds{OneOf: canon.Strings(resource)}
		if t.Args[i].Kind != nil {
			c.Name = []string{resource}
		}
		p.Arguments[t.Args[i].Path] = c
	}
	return p
}
