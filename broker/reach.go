package broker

import (
	"context"
	"slices"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/catalog"
)

// Reach is where the rules in force make what a live task can do differ from what it was granted.
type Reach struct {
	// Standing lists the tools that it may call with no permission, and Browsable those that it may read with none.
	Standing, Browsable []string
	// Obstacles is by the id of a permission.
	Obstacles map[string]Obstacle
}

// Obstacle is what stands in a granted permission's way. A void one allows no call.
type Obstacle struct {
	Reasons []string
	Void    bool
}

// Reach holds a task against the catalog and the policy of now. For an ended task it is empty.
func (b *Broker) Reach(ctx context.Context, p auth.Principal, id string) (Reach, error) {
	t, err := b.open(ctx, p, toAudit, id)
	if err != nil || t.Status.Ended() {
		return Reach{}, err
	}
	rules := b.Rules()
	terms, offered := t.Terms(rules.forTask(t)), rules.offers(t)
	terms.Environment = rules.environment(ctx, t)
	reach := Reach{Obstacles: map[string]Obstacle{}}
	for _, tool := range rules.Catalog.Tools {
		switch {
		case !offered(tool) || rules.Upstreams.Drift(tool) != "":
		case terms.Ceiling.IsStanding(tool.Name):
			reach.Standing = append(reach.Standing, tool.Name)
		case tool.Effect == catalog.Read && terms.Ceiling.LetsLookAround(tool.Name) && !slices.Contains(terms.Declined, tool.Name):
			reach.Browsable = append(reach.Browsable, tool.Name)
		}
	}
	for _, g := range t.Grants {
		var o Obstacle
		o.Reasons, o.Void = terms.Obstacles(g.Permission)
		if !o.Void {
			if drift := rules.Upstreams.Drift(rules.Catalog.Tool(g.Permission.Tool)); drift != "" {
				o = Obstacle{Reasons: []string{drift}, Void: true}
			}
		}
		reach.Obstacles[g.Permission.ID] = o
	}
	return reach, nil
}
