package model_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/remit/remit/intent/model"
)

// provider imitates what a provider's documents, and its users' reports, say that it refuses and answers.
type provider struct {
	name string
	// config holds the settings that docs/models.md gives.
	config model.Config
	// refuses matches a request that gets the status, with the match in the words of errorShape.
	refuses    string
	status     int
	errorShape string
	// message is the JSON of the answer's message, around the answer as a string's contents.
	message string
	// ignoresSchemaMode is set when the model knows only the schema that it reads in the chat.
	ignoresSchemaMode bool
	// requests is how many a question takes with the documented settings, and unset how many with none.
	requests, unset int
}

const (
	openAIError  = `{"error":{"message":%q,"type":"invalid_request_error","param":null,"code":null}}`
	plainMessage = `{"role":"assistant","content":"%s"}`
	// A schema in the prompt has its quotes escaped, so these match only in response_format.
	unportable = `"(maxItems|minimum|maximum|maxLength|uniqueItems|oneOf|const|\$schema)":`
)

var providers = []provider{
	{name: "OpenAI", config: model.Config{Name: model.Default().Name, ReasoningEffort: "none"}, requests: 1, unset: 1,
		refuses: `"(max_tokens|uniqueItems|oneOf)":`, status: 400, errorShape: openAIError,
		message: `{"role":"assistant","content":"%s","refusal":null,"annotations":[]}`},
	{name: "Azure", requests: 1, unset: 1,
		refuses: `"(max_tokens|temperature)":|` + unportable, status: 400, errorShape: openAIError, message: plainMessage},
	{name: "Anthropic", requests: 1, unset: 1,
		refuses: `"temperature":|"json_object"|` + unportable, status: 400,
		errorShape: `{"type":"error","error":{"type":"invalid_request_error","message":%q}}`, message: plainMessage},
	{name: "Gemini", requests: 1, unset: 1,
		refuses: `"(logprobs|seed)":|` + unportable, status: 400,
		errorShape: `[{"error":{"code":400,"message":%q,"status":"INVALID_ARGUMENT"}}]`,
		message:    `{"role":"assistant","content":"<thought>Maybe {}.</thought>%s","extra_content":{"google":{"thought":true}}}`},
	{name: "Mistral", config: model.Config{Temperature: new(float32(0))}, requests: 1, unset: 1,
		refuses: `"(max_completion_tokens|logprobs|seed|store)":`, status: 422,
		errorShape: `{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body",%q],"msg":"Extra inputs are not permitted"}]}}`,
		message: `{"role":"assistant","tool_calls":null,"content":[{"type":"thinking","thinking":[{"type":"text","text":"Maybe {}."}]},` +
			`{"type":"text","text":"%s"}]}`},
	{name: "DeepSeek", config: model.Config{SchemaInPrompt: true}, requests: 1, unset: 2, ignoresSchemaMode: true,
		refuses: `"response_format":{"type":"json_schema"`, status: 400, errorShape: openAIError,
		message: `{"role":"assistant","reasoning_content":"Maybe {}.","content":"Here is the plan {as asked}:\n` + "```json" + `\n%s\n` + "```" + `"}`},
	{name: "OpenRouter", requests: 1, unset: 1,
		refuses: unportable, status: 200, errorShape: `{"error":{"code":400,"message":"Provider returned error","metadata":{"raw":%q}}}`,
		message: `{"role":"assistant","content":"%s","reasoning":"Maybe {}."}`},
	{name: "OpenRouter, to a model with no schema mode", config: model.Config{SchemaInPrompt: true}, requests: 1, unset: 2,
		ignoresSchemaMode: true, refuses: `^$`, message: plainMessage},
	{name: "vLLM", config: model.Config{Temperature: new(float32(0))}, requests: 1, unset: 1,
		refuses: `"uniqueItems":`, status: 400, errorShape: `{"object":"error","message":%q,"type":"BadRequestError","code":400}`,
		message: `{"role":"assistant","content":"Maybe {}.</think>\n\n%s","tool_calls":[]}`},
	{name: "Ollama", config: model.Config{Temperature: new(float32(0))}, requests: 1, unset: 1,
		refuses: `^$`, message: `{"role":"assistant","content":"%s","reasoning":"Maybe {}."}`},
}

// serve starts the provider, and gives its base URL and its count of requests.
func (p provider) serve(t *testing.T) (string, *atomic.Int64) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, err := io.ReadAll(r.Body)
		if err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("%s: %v", r.URL, err)
		}
		text := string(body)
		refused := regexp.MustCompile(p.refuses).FindString(text)
		if refused != "" {
			raw(p.status, fmt.Sprintf(p.errorShape, refused+" is not supported"))(w, r)
			return
		}
		answer := strings.ReplaceAll(good, `"`, `\"`)
		if p.ignoresSchemaMode && !strings.Contains(text, `\"properties\"`) {
			answer = "I would look."
		}
		fmt.Fprintf(w, `{"choices":[{"index":0,"finish_reason":"stop","message":`+p.message+`}]}`, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1/", &requests
}

func TestEveryProviderAnswersWithItsDocumentedSettingsAndWithNone(t *testing.T) {
	for _, p := range providers {
		for cfg, want := range map[*model.Config]int{&p.config: p.requests, {}: p.unset} {
			url, requests := p.serve(t)
			cfg.BaseURL = url
			if cfg.Name == "" {
				cfg.Name = "a-model"
			}
			got, err := list(t, connect(t, *cfg))
			if err != nil || !slices.Equal(got.Lookups, []string{"look"}) || int(requests.Load()) != want {
				t.Errorf("%s with %+v: got %v, %v after %d requests, want %d", p.name, *cfg, got, err, requests.Load(), want)
			}
		}
	}
}

func TestEveryProviderAnswersAfterRefusingASetting(t *testing.T) {
	for _, p := range providers {
		for _, cfg := range []model.Config{{Temperature: new(float32(0.2))}, {ReasoningEffort: "none"}} {
			cfg.BaseURL, _ = p.serve(t)
			cfg.Name = "a-model"
			if _, err := list(t, connect(t, cfg)); err != nil {
				t.Errorf("%s with %+v: %v", p.name, cfg, err)
			}
		}
	}
}

func TestAProbeSaysWhatCostsEveryPlanARequest(t *testing.T) {
	for name, want := range map[string]model.Support{"DeepSeek": {RejectsSchemaMode: true}, "Anthropic": {RejectsSettings: true}, "vLLM": {}} {
		url, _ := providers[slices.IndexFunc(providers, func(p provider) bool { return p.name == name })].serve(t)
		got, err := connect(t, model.Config{BaseURL: url, Name: "a-model", Temperature: new(float32(0))}).Probe(t.Context())
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestALongPromptIsKnownInEveryProvidersWords(t *testing.T) {
	for _, body := range []string{
		`{"error":{"message":"prompt is too long: 210000 tokens > 200000 maximum"}}`,
		`[{"error":{"code":400,"message":"The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."}}]`,
		`{"object":"error","message":"This model's maximum context length is 4096 tokens. However, you requested 5000 tokens."}`,
		`{"error":{"code":400,"message":"the request exceeds the available context size, try increasing it"}}`,
	} {
		requests, err := failure(t, raw(400, body))
		if !errors.Is(err, model.ErrTooLong) || requests != 1 {
			t.Errorf("%s: got %v after %d requests", body, err, requests)
		}
	}
}
