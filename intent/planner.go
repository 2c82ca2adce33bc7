// Package intent turns a user's prompt into proposed permissions. A model drafts the steps
// that the job takes, and code grounds and bounds them. It keeps these laws:
//
//   - The model has no tools, and reads only the user's words, the catalog's
//     descriptions and the operator's facts: no result and no directory.
//   - Every target and amount that is proposed stands in those words or facts,
//     or is listed by the catalog.
//   - Doubt never widens a plan. An action that fails grounding is refused, and a
//     private read that does becomes looking around.
//   - When the model fails, nothing is proposed.
package intent

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/intent/rank"
	"github.com/remit/remit/intent/smallmodel"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// Config is the `model` block of the configuration.
type Config = model.Config

// Every error of [Planner.Plan] wraps one of these.
var (
	ErrModel   = model.ErrModel
	ErrTimeout = model.ErrTimeout
	ErrTooLong = model.ErrTooLong
)

// Planner plans for one catalog with one model. It is safe for concurrent use.
type Planner struct {
	client  *model.Client
	catalog *catalog.Catalog
	drafter drafter
	// index is built by the first plan, so that a service starts at once.
	index func() *rank.Index
}

// drafter gets the steps of a job from a model. The tools come with the best match first.
type drafter interface {
	Draft(ctx context.Context, src *source.Source, ranked []*catalog.Tool) (prompts.Plan, error)
}

// Request is what a plan is made from.
type Request struct {
	Prompt string
	// Earlier holds the user's earlier messages in the task. They give values
	// and meaning to Prompt, and ask for nothing themselves.
	Earlier []string
	Context grants.Context
	// User is the name of the task's user, who is the "me" of a prompt.
	User string
	// Held is what the task has already. A plan may draw on its results.
	Held []grants.Permission
	// Unattended is set when no person will see the plan.
	Unattended bool
	// Offered is false for a tool that the ceiling forbids. Nil offers all.
	Offered func(*catalog.Tool) bool
}

// Proposal is a validated and grounded plan, for [grants.Admit] to bound.
type Proposal struct {
	Permissions []grants.Proposed
	Refused     []grants.Refusal
}

// New makes a planner. It does not use the network. Its error is a
// *located.Error that names a key of the configuration.
func New(cfg Config, cat *catalog.Catalog) (*Planner, error) {
	client, err := model.New(cfg)
	if err != nil {
		return nil, err
	}
	return Using(client, cat), nil
}

// Using makes a planner around a client that the caller has set up.
func Using(client *model.Client, cat *catalog.Catalog) *Planner {
	p := &Planner{client: client, catalog: cat, drafter: newOneRequest(client, cat)}
	if client.Config.Small {
		p.drafter = smallmodel.New(client, cat)
	}
	p.index = sync.OnceValue(func() *rank.Index { return rank.New(cat.Tools) })
	return p
}

// Plan proposes the permissions that a prompt needs, within the configured timeout.
func (p *Planner) Plan(ctx context.Context, req Request) (Proposal, error) {
	ctx, cancel := p.client.Bound(ctx)
	defer cancel()
	offered, forbidden := p.offered(req)
	if len(offered) == 0 {
		return Proposal{Refused: forbidden}, nil
	}
	src := p.source(req)
	ranked := p.index().Sort(offered, strings.Join(append([]string{src.Prompt}, src.Earlier...), "\n"))
	draft, err := p.drafter.Draft(ctx, src, ranked)
	if err != nil {
		return Proposal{}, err
	}
	planning := newPlanning(src, ranked, req.Held)
	planning.unattended = req.Unattended
	proposal := planning.assemble(draft)
	proposal.Refused = append(proposal.Refused, forbidden...)
	return proposal, nil
}

// offered gives the tools that the ceiling allows. The model never sees the others, so it
// also gives a refusal for each forbidden action that the prompt names.
func (p *Planner) offered(req Request) (tools []*catalog.Tool, refused []grants.Refusal) {
	for _, t := range p.catalog.Tools {
		switch {
		case req.Offered == nil || req.Offered(t):
			tools = append(tools, t)
		case t.Effect != catalog.Read && rank.Names(req.Prompt, t):
			refused = append(refused, grants.Refusal{Tool: t.Name, Reason: grants.ForbiddenTool(t.Name)})
		}
	}
	return tools, refused
}

func (p *Planner) source(req Request) *source.Source {
	if p.client.Config.Small {
		req.User = "" // A small model takes any name in view for a recipient.
	}
	return source.New(req.Prompt, latest(req.Earlier, p.client.Config.ContextTokens/8), req.Context, req.User)
}

// latest keeps the last whole messages that fit, so that a long task goes on.
func latest(messages []string, tokens int) []string {
	for i, m := range slices.Backward(messages) {
		tokens -= model.Tokens(m)
		if tokens < 0 {
			return messages[i+1:]
		}
	}
	return messages
}

// Subject gives a whole catalog and a prompt in the short form that the baselines are shown.
func Subject(cat *catalog.Catalog, req Request) prompts.Subject {
	return smallmodel.Subject(cat, source.New(req.Prompt, req.Earlier, req.Context, req.User))
}
