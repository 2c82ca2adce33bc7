package grants

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/located"
)

// Proposed is a permission as a planner or a saved plan asks for it. Nothing in it is
// trusted, and it allows nothing until [Admit] has made a [Permission] of it.
type Proposed struct {
	ID        string            `json:"id,omitempty"`
	Tool      string            `json:"tool"`
	MaxCalls  Budget            `json:"max_calls,omitzero"`
	Arguments map[string]Bounds `json:"arguments"`
	// Serves quotes the words of the prompt that need this permission.
	Serves string `json:"serves,omitempty"`

	// Explore asks for looking around: a read that yields nothing, and marks the task.
	Explore bool `json:"explore,omitzero"`

	// Pasted is set by a planner for a step that a third party's text in the prompt asks for. It needs a person.
	Pasted bool `json:"-"`

	// savedCall is set when the JSON was that of an approved call, which no plan may hold.
	savedCall bool
}

// UnmarshalJSONFrom also reads a [PermissionView], so that a reply's permissions can be
// sent back as a saved plan. All that Remit works out is dropped.
func (p *Proposed) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var view PermissionView
	if err := json.UnmarshalDecode(dec, &view); err != nil {
		return err
	}
	*p = view.Proposed()
	p.ID, p.savedCall = view.ID, view.Exact != ""
	return nil
}

// Validate checks that the proposal makes sense for the catalog. Its error is a [*located.Error].
func (p Proposed) Validate(cat *catalog.Catalog) error {
	tool := cat.Tool(p.Tool)
	if tool == nil {
		return located.At([]any{"tool"}, "%.80q is not in the catalog", p.Tool)
	}
	if p.savedCall {
		return located.At([]any{"exact"}, "the approval of one call cannot be saved in a plan")
	}
	for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
		if err := p.Arguments[path].validate(tool.Arguments[path], cat); err != nil {
			return located.Within(err, "arguments", path)
		}
	}
	return nil
}

// Sources lists the tools whose results the proposal draws on.
func (p Proposed) Sources() (sources []string) {
	for _, b := range p.Arguments {
		sources = append(sources, b.From...)
	}
	return sources
}

// Budget is a number of calls. Zero stands for no limit, and cannot be written: a plan
// says that by leaving the key out.
type Budget int

// UnmarshalJSON implements json.Unmarshaler.
func (b *Budget) UnmarshalJSON(data []byte) error {
	if n, err := canon.ParseNumber(string(data)); err == nil {
		data = []byte(n) // Some encoders write 1 as 1.0.
	}
	if err := json.Unmarshal(data, (*int)(b)); err != nil || *b < 1 {
		return errors.New("must be a whole number from 1 up; leave it out for no limit")
	}
	return nil
}
