package intent

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"sync"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// answerShare is the part of the context that is kept for the answer and for its repair.
const answerShare = 6

// oneRequest has a production model draft a whole plan in one answer.
type oneRequest struct {
	client  *model.Client
	catalog *catalog.Catalog
	// cards are written by the first plan, so that a service starts at once.
	cards func() map[*catalog.Tool]card
}

func newOneRequest(client *model.Client, cat *catalog.Catalog) oneRequest {
	return oneRequest{client, cat, sync.OnceValue(func() map[*catalog.Tool]card { return cardsOf(cat) })}
}

// Draft implements [drafter].
func (o oneRequest) Draft(ctx context.Context, src *source.Source, ranked []*catalog.Tool) (prompts.Plan, error) {
	request := prompts.Subject{Facts: src.Facts, Earlier: src.Earlier, Prompt: src.Prompt}.Request()
	question := prompts.WholePlan()
	size := o.client.Config.ContextTokens
	room := size - size/answerShare - model.Tokens(prompts.PlanOpening("")[0].Text+request+question.Text)
	shown := shortlist(ranked, o.cards(), room)
	if len(shown) == 0 {
		return prompts.Plan{}, fmt.Errorf("%w: it leaves no room for a tool, and model.context_tokens is %d", ErrTooLong, size)
	}
	answer := reviewed{review: func(plan prompts.Plan) error { return newPlanning(src, ranked, nil).review(plan) }}
	opening := prompts.PlanOpening(listing(o.catalog, shown, src.Context))
	err := o.client.Chat(opening, request).Ask(ctx, question, &answer)
	return answer.plan, err
}

// reviewed is an answer that fails to decode if it breaks the rules, so that the model is asked to
// repair it. It is reviewed only once: after that, a faulty step is refused and the others stand.
type reviewed struct {
	plan   prompts.Plan
	review func(prompts.Plan) error
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *reviewed) UnmarshalJSON(data []byte) error {
	r.plan = prompts.Plan{}
	if err := json.Unmarshal(data, &r.plan); err != nil {
		return err
	}
	review := r.review
	if review == nil {
		return nil
	}
	r.review = nil
	return review(r.plan)
}
