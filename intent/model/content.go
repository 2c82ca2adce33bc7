package model

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

var (
	// Some chat templates open the thoughts themselves, so that an answer holds only their end.
	startOfThoughts = regexp.MustCompile(`^\s*(?:<(?:think|thinking|thought)>|\[THINK\])`)
	endOfThoughts   = regexp.MustCompile(`</(?:think|thinking|thought)>|\[/THINK\]`)
	// Both patterns are greedy: two objects are then no JSON, and neither is taken for the answer.
	fencedObject = regexp.MustCompile("(?s)```[A-Za-z]*\\s*(\\{.*\\})\\s*```")
	bareObject   = regexp.MustCompile(`(?s)(\{.*\})`)
)

// textOf gives a message's content, or the text of its parts. A part that holds thoughts is left out.
func textOf(m openai.ChatCompletionMessage) string {
	var text strings.Builder
	text.WriteString(m.Content)
	for _, part := range m.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText || part.Type == "output_text" {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// afterThoughts strips the thoughts that some models put before an answer. Thoughts that never end leave nothing.
func afterThoughts(text string) string {
	end := endOfThoughts.FindStringIndex(text)
	switch {
	case end != nil:
		return text[end[1]:]
	case startOfThoughts.MatchString(text):
		return ""
	default:
		return text
	}
}

// jsonIn parses the one JSON value of an answer, which may follow thoughts and stand in a fence or among sentences.
func jsonIn(text string) (any, error) {
	whole, err := canon.Parse([]byte(text))
	if err == nil {
		return whole, nil
	}
	text = afterThoughts(text)
	for _, pattern := range []*regexp.Regexp{fencedObject, bareObject} {
		match := pattern.FindStringSubmatch(text)
		if match != nil {
			return canon.Parse([]byte(match[1]))
		}
	}
	return nil, err
}

// excerpt gives the start of an answer, to be sent back. Anthropic and Mistral refuse a blank message.
func excerpt(m openai.ChatCompletionMessage, size int) string {
	return cmp.Or(display.Clip(strings.TrimSpace(afterThoughts(textOf(m))), size), "(nothing)")
}
