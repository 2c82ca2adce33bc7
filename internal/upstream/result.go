package upstream

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"

	"github.com/remit/remit/grants/canon"
)

// Result is a tool's result, with its parts as the server wrote them.
type Result struct {
	Content    []jsontext.Value `json:"content"`
	Structured jsontext.Value   `json:"structuredContent,omitzero"`
	IsError    bool             `json:"isError,omitzero"`
}

// ErrorResult is a failed call's result with one block of text.
func ErrorResult(text string) *Result {
	return &Result{IsError: true, Content: []jsontext.Value{canon.Encode(map[string]any{"type": "text", "text": text})}}
}

func parseResult(raw jsontext.Value) (*Result, error) {
	var wire struct {
		Result
		Type string `json:"resultType"`
	}
	switch err := json.Unmarshal(raw, &wire, lenient); {
	case err != nil:
		return nil, malformed(err)
	case wire.Type != "" && wire.Type != "complete":
		return nil, &Failure{Reason: "its server asks for more input, which Remit does not relay"}
	case slices.ContainsFunc(wire.Content, func(block jsontext.Value) bool { return block.Kind() != '{' }):
		return nil, malformed(errors.New("a content block is not an object"))
	}
	if wire.Structured.Kind() == 'n' {
		wire.Structured = nil
	}
	return &wire.Result, nil
}

// Root gives the value that yields and lookups select from. That is structuredContent if it
// holds anything, or else the only text block, as JSON if it parses and as a string if not. Several text
// blocks give a list of strings. An error result has no root.
func (r *Result) Root() jsontext.Value {
	if r.IsError {
		return nil
	}
	if r.Structured != nil && string(r.Structured) != "{}" {
		return r.Structured
	}
	texts := r.texts()
	switch {
	case len(texts) == 0:
		return r.Structured
	case len(texts) > 1:
		return canon.Encode(texts)
	}
	if text := jsontext.Value(texts[0].(string)); text.IsValid(lenient) {
		return text
	}
	return canon.Encode(texts[0])
}

// texts gives the text of each text block, or, when there is none, of each embedded resource. Beside
// text, a resource is an attachment such as a file's contents, for which the service does not vouch.
func (r *Result) texts() []any {
	var texts, resources []any
	for _, content := range r.Content {
		var block struct {
			Type     string `json:"type"`
			Text     string `json:"text"`
			Resource struct {
				Text string `json:"text"`
			} `json:"resource"`
		}
		switch err := json.Unmarshal(content, &block, lenient); {
		case err != nil:
		case block.Type == "text":
			texts = append(texts, block.Text)
		case block.Type == "resource" && block.Resource.Text != "":
			resources = append(resources, block.Resource.Text)
		}
	}
	if texts == nil {
		return resources
	}
	return texts
}

// Size estimates how many bytes the result holds.
func (r *Result) Size() int {
	size := len(r.Structured)
	for _, block := range r.Content {
		size += len(block)
	}
	return size
}
