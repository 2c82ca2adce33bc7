// Package intent turns a user's prompt into proposed permissions. It keeps
// these laws:
//
//   - The model has no tools, and reads only the user's words, the catalog's
//     descriptions and the operator's facts: no result and no directory.
//   - Every target and amount that is proposed stands in those words or facts,
//     or is a default of the catalog's.
//   - No action is proposed with an unbounded target or without a budget.
//   - When the model fails, nothing is proposed.
//
// A model that is sure of its answers is followed. One that is unsure has its
// answers weighed against the words of the prompt.
package intent

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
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
	client *model.Client
	// toolbox is built by the first plan, so that a service starts at once.
	toolbox func() *toolbox
}

// Request is what a plan is made from.
type Request struct {
	Prompt string
	// Earlier holds the user's earlier messages in the task. They give values
	// and meaning to Prompt, and ask for nothing themselves.
	Earlier []string
	Context grants.Context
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
	return &Planner{client, sync.OnceValue(func() *toolbox { return newToolbox(cat) })}
}

// planning is one plan in the making.
type planning struct {
	Request
	reading *reading
	source  *source
	// shown are the tools that the model sees, and withheld those that the ceiling forbids.
	shown, withheld []*tool
	subject         prompts.Subject
	chat            *model.Chat

	listed prompts.Listing
	// acts is the log-odds that the request asks for any action.
	acts float64
	sure bool
}

// Plan proposes the permissions that a prompt needs, within the configured timeout.
func (p *Planner) Plan(ctx context.Context, req Request) (Proposal, error) {
	ctx, cancel := p.client.Bound(ctx)
	defer cancel()
	if len(req.Earlier) > 0 && onlyUrges(req.Prompt) {
		return Proposal{}, nil
	}
	d, err := p.begin(req)
	if err != nil {
		return Proposal{}, err
	}
	if len(d.shown) == 0 {
		return d.assemble(nil), nil
	}
	if err := d.list(ctx); err != nil {
		return Proposal{}, err
	}
	actions, err := d.actions(ctx)
	if err != nil {
		return Proposal{}, err
	}
	return d.assemble(actions), nil
}

func (p *Planner) begin(req Request) (*planning, error) {
	box, room := p.toolbox(), p.client.Config.ContextTokens
	req.Earlier = latest(req.Earlier, room/8)
	d := &planning{Request: req, source: newSource(req)}
	d.reading = read(req.Prompt, box, d.source)
	var offered []*tool
	for _, t := range box.tools {
		if req.Offered == nil || req.Offered(t.Tool) {
			offered = append(offered, t)
		} else {
			d.withheld = append(d.withheld, t)
		}
	}
	var err error
	d.shown, err = box.shortlist(offered, d.reading, req.Earlier, room/5)
	if err != nil {
		return nil, fmt.Errorf("%w: searching the catalog: %w", ErrModel, err)
	}
	d.subject = subject(d.shown, req)
	d.chat = p.client.Chat(d.subject.Opening(), d.subject.Request())
	return d, nil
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

// list finds out how sure the model is, and has it list the tools. An unsure
// model's list is slow and poor, so it is asked for only when the prompt's words
// point to hardly any look-up.
func (d *planning) list(ctx context.Context) (err error) {
	d.acts = model.Certain
	if d.chat.MayDoubt() {
		d.acts, err = d.chat.Odds(ctx, prompts.Acts())
		if err != nil {
			return err
		}
	}
	d.sure = decisive(d.acts)
	if !d.sure && len(d.namedLookups()) > 1 {
		return nil
	}
	return d.chat.Ask(ctx, prompts.List(d.subject), &d.listed)
}

// assemble binds the actions, and puts before them the look-ups that they need.
func (d *planning) assemble(actions []action) Proposal {
	var proposal Proposal
	var bound []grants.Proposed
	lookups := d.lookups(actions)
	for _, a := range actions {
		permissions, refused := d.bind(a, lookups, actions)
		bound, proposal.Refused = append(bound, permissions...), append(proposal.Refused, refused...)
	}
	proposal.Permissions = append(d.grantLookups(lookups, bound), bound...)
	// The model never saw these, but the user should hear why an order is not met.
	for _, t := range d.withheld {
		if t.acts && slices.ContainsFunc(d.reading.ordering(t), func(c *clause) bool { return c.orders(t.verbs) && c.share(t.objects) == 1 }) {
			proposal.Refused = append(proposal.Refused, grants.Refusal{Tool: t.Name,
				Reason: grants.ForbiddenTool(t.Name), Serves: d.reading.serves(t, nil)})
		}
	}
	return proposal
}
