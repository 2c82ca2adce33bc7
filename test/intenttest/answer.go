package intenttest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/prompts"
)

type schema struct {
	Properties map[string]*schema
	Items      *schema
	Enum       []string
}

// Answer gives the scripted answer to the body of a request.
func (s *Server) Answer(body []byte) string {
	var req struct {
		Messages []openai.ChatCompletionMessage
		Format   struct {
			JSONSchema struct{ Schema schema } `json:"json_schema"`
		} `json:"response_format"`
	}
	_ = json.Unmarshal(body, &req)
	prompt, uses, question, actions := s.script(req.Messages)
	if strings.HasPrefix(question, prompts.WholePlan().Text) {
		return wholePlan(prompt, uses, req.Messages[0].Content)
	}
	answer := map[string][]any{}
	for key, list := range req.Format.JSONSchema.Schema.Properties {
		answer[key] = []any{}
		for _, use := range uses {
			if item, ok := element(key, list.Items, use, question); ok {
				answer[key] = append(answer[key], item)
			}
		}
		if key != "calls" && key != "pairs" {
			answer[key] = slices.Compact(answer[key])
		}
	}
	if len(answer) > 0 {
		out, _ := json.Marshal(answer)
		return string(out)
	}
	for _, use := range uses {
		_, line, acts := strings.Cut(actions, "\n- "+use.Tool+": ")
		gist, _, _ := strings.Cut(line, "\n")
		if acts && (question == prompts.Acts().Text || strings.HasSuffix(question, "("+gist+")?")) {
			return "Yes"
		}
	}
	return "No"
}

// element gives what a use adds to one list of an answer.
func element(key string, items *schema, use Use, question string) (any, bool) {
	switch key {
	case "calls":
		call := map[string]any{}
		for name, field := range items.Properties {
			// A server that enforces the schema lets no other value through.
			call[name] = slices.DeleteFunc(append([]string{}, use.Args[name]...), func(v string) bool {
				return field.Items != nil && field.Items.Enum != nil && !slices.Contains(field.Items.Enum, v)
			})
		}
		call["times"] = max(use.Times, 1)
		return call, strings.HasPrefix(question, "Fill in "+use.Tool+" ")
	case "pairs":
		return map[string]string{"tool": use.Tool, "resource": "*"}, true
	default:
		return use.Tool, slices.Contains(items.Enum, use.Tool)
	}
}
