// Package smallmodel drafts a plan with a model too small to write one, such as the demo's. It asks
// short questions, and weighs the answers' log-probabilities against the prompt's English words.
// The draft is then grounded and bounded like any other. Only `model: {small: true}` chooses it.
package smallmodel

import (
	"context"
	"sync"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// Drafter drafts for one catalog with one model. It is safe for concurrent use.
type Drafter struct {
	client *model.Client
	// toolbox is built by the first plan, so that a service starts at once.
	toolbox func() *toolbox
}

// New makes a drafter. It does not use the network.
func New(client *model.Client, cat *catalog.Catalog) *Drafter {
	return &Drafter{client, sync.OnceValue(func() *toolbox { return newToolbox(cat) })}
}

// planning is one draft in the making.
type planning struct {
	src     *source.Source
	reading *reading
	// shown are the tools that the model sees.
	shown []*tool
	chat  *model.Chat

	listed prompts.Listing
	// acts is the log-odds that the request asks for any action.
	acts float64
}

// Draft gives the steps that a prompt asks for. The tools come with the best match first.
func (m *Drafter) Draft(ctx context.Context, src *source.Source, ranked []*catalog.Tool) (plan prompts.Plan, err error) {
	box := m.toolbox()
	d := &planning{src: src, reading: read(src.Prompt, box, src), shown: box.shortlist(ranked, m.client.Config.ContextTokens/5)}
	if len(d.shown) == 0 || len(src.Earlier) > 0 && onlyUrges(src.Prompt) {
		return plan, nil
	}
	subject := subject(d.shown, src)
	d.chat = m.client.Chat(subject.Opening(), subject.Request())
	if err := d.list(ctx, subject); err != nil {
		return plan, err
	}
	actions, err := d.actions(ctx)
	if err != nil {
		return plan, err
	}
	for _, a := range actions {
		b := binding{planning: d, action: a, lookups: d.lookups()}
		plan.Steps = append(plan.Steps, b.steps()...)
	}
	d.addReads(&plan)
	return plan, nil
}

// list asks whether the request wants any action. The model's list of tools is slow and
// poor, so it is asked for only when the prompt's words point to hardly any look-up.
func (d *planning) list(ctx context.Context, subject prompts.Subject) (err error) {
	d.acts, err = d.chat.Odds(ctx, prompts.Acts())
	if err != nil || len(d.namedLookups()) > 1 {
		return err
	}
	return d.chat.Ask(ctx, prompts.List(subject), &d.listed)
}
