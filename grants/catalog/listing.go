package catalog

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// MaxListed is the most tools that one server may list.
const MaxListed = 5000

// Listed is a tool as its server describes it. None of it is trusted.
type Listed struct {
	Name, Description         string
	InputSchema, OutputSchema jsontext.Value
	// ReadOnly and Destructive are the server's hints, or nil.
	ReadOnly, Destructive *bool
	// Place is where the entry stands in its page.
	Place []any
	// Fault says what is wrong with the entry, which spoils no other.
	Fault error
}

// Listing is the tools of one server.
type Listing struct {
	Tools []Listed
	// Next is the cursor of the page after the last one added, or "".
	Next string

	byName map[string]int
}

// page is MCP's tools/list result, a JSON-RPC reply around one, or an OpenAI request.
type page struct {
	Result    *page            `json:"result"`
	Tools     []jsontext.Value `json:"tools"`
	Functions []jsontext.Value `json:"functions"`
	Next      string           `json:"nextCursor"`
}

// entry is a tool in the words of MCP, of OpenAI's two APIs or of Anthropic's.
type entry struct {
	Function     *entry         `json:"function"`
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	InputSchema  jsontext.Value `json:"inputSchema"`
	Parameters   jsontext.Value `json:"parameters"`
	Snake        jsontext.Value `json:"input_schema"`
	OutputSchema jsontext.Value `json:"outputSchema"`
	Annotations  hints          `json:"annotations"`
}

// hints are a tool's annotations.
type hints struct {
	ReadOnly    *bool `json:"readOnlyHint"`
	Destructive *bool `json:"destructiveHint"`
}

// UnmarshalJSONFrom takes a list for no hints, since PHP writes an empty object as [].
func (h *hints) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '[' {
		return dec.SkipValue()
	}
	type fields hints
	return json.UnmarshalDecode(dec, (*fields)(h))
}

// Add reads one page: a tools/list result or a list of tool definitions. Its
// error is a [*located.Error].
func (l *Listing) Add(data jsontext.Value) error {
	entries, place, err := l.entries(data)
	if err != nil {
		return err
	}
	if len(l.Tools)+len(entries) > MaxListed {
		return located.At(place, "there are more than %d tools", MaxListed)
	}
	if l.byName == nil {
		l.byName = map[string]int{}
	}
	for i, raw := range entries {
		t := parseListed(raw)
		t.Place = append(slices.Clone(place), i)
		if first, seen := l.byName[t.Name]; !seen {
			l.byName[t.Name] = len(l.Tools)
		} else {
			// Nobody can tell which of the two a call would reach.
			var twice error = located.At([]any{"name"}, "%.80q is listed twice", t.Name)
			t.Fault, l.Tools[first].Fault = cmp.Or(t.Fault, twice), cmp.Or(l.Tools[first].Fault, located.Within(twice, t.Place...))
		}
		t.Fault = located.Within(t.Fault, t.Place...)
		l.Tools = append(l.Tools, t)
	}
	return nil
}

func (l *Listing) entries(data jsontext.Value) (entries []jsontext.Value, place []any, err error) {
	l.Next = ""
	if data.Kind() == '[' {
		err = canon.DecodeForeign(data, &entries)
		return entries, nil, err
	}
	var p page
	if err := canon.DecodeForeign(data, &p); err != nil {
		return nil, nil, err
	}
	if p.Result != nil {
		p, place = *p.Result, []any{"result"}
	}
	l.Next = p.Next
	switch {
	case p.Tools != nil:
		return p.Tools, append(place, "tools"), nil
	case p.Functions != nil:
		return p.Functions, append(place, "functions"), nil
	default:
		return nil, nil, located.At(place, `expected a list of tools, or an object with "tools"`)
	}
}

func parseListed(raw jsontext.Value) Listed {
	var e entry
	var place []any
	err := canon.DecodeForeign(raw, &e)
	if fault, ok := errors.AsType[*located.Error](err); ok {
		fault.Offset = 0 // It counts from the entry, not from the page.
	}
	if e.Function != nil {
		e, place = *e.Function, []any{"function"}
	}
	t := Listed{Name: e.Name, Description: e.Description, InputSchema: e.InputSchema, OutputSchema: e.OutputSchema,
		ReadOnly: e.Annotations.ReadOnly, Destructive: e.Annotations.Destructive, Fault: err}
	key := "inputSchema"
	if e.Parameters != nil {
		key, t.InputSchema = "parameters", e.Parameters
	} else if e.Snake != nil {
		key, t.InputSchema = "input_schema", e.Snake
	}
	if t.Fault == nil && t.Name == "" {
		t.Fault = located.At(place, "the tool has no name")
	}
	schema, err := parseSchema(t.InputSchema)
	if types := typesOf(schema); len(types) > 0 && !slices.Contains(types, "object") {
		err = fmt.Errorf("its type must be object, not %.40q", types[0])
	}
	t.Fault = cmp.Or(t.Fault, located.Within(err, append(place, key)...))
	return t
}

// Tool gives the listed tool of that name, or nil.
func (l *Listing) Tool(name string) *Listed {
	if i, listed := l.byName[name]; listed {
		return &l.Tools[i]
	}
	return nil
}
