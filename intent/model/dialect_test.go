package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/test/intenttest"
)

// settingsIn lists the optional settings that a request has.
func settingsIn(body string) string {
	var found []string
	for _, setting := range []string{"max_tokens", "max_completion_tokens", "temperature", "logprobs"} {
		if strings.Contains(body, `"`+setting+`":`) {
			found = append(found, setting)
		}
	}
	return strings.Join(found, " ")
}

func TestAModelThatIsToldNotToReasonHasEveryAnswerCapped(t *testing.T) {
	const (
		older  = "max_tokens temperature logprobs"
		newer  = "max_completion_tokens temperature logprobs"
		capped = "max_completion_tokens"
	)
	for _, c := range []struct {
		model      string
		rejections int
		want       []string
	}{
		{model.Default().Name, 0, []string{newer, newer}},
		{model.Default().Name, 1, []string{newer, capped, capped}},
		{"a-local-model", 0, []string{older, older}},
		{"a-deployment", 1, []string{older, newer, newer}},
		{"a-deployment", 2, []string{older, newer, capped, capped}},
	} {
		var replies []http.HandlerFunc
		for range c.rejections {
			replies = append(replies, raw(400, `{"error":{"message":"This parameter is not supported with this model."}}`))
		}
		server := intenttest.New(t)
		server.Intercept(inTurn(append(replies, intenttest.Say("Yes"))...))
		cfg := model.Config{BaseURL: server.URL, Name: c.model, ReasoningEffort: model.Default().ReasoningEffort}
		chat := connect(t, cfg).Chat(nil, "")
		for range 2 {
			if _, err := chat.Odds(t.Context(), yesOrNo); err != nil {
				t.Fatal(err)
			}
		}
		var got []string
		for _, body := range server.Requests() {
			got = append(got, settingsIn(body))
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", c.want) || chat.MayDoubt() == (got[len(got)-1] == capped) {
			t.Errorf("%s after %d rejections: got %q, want %q; it may doubt: %v", c.model, c.rejections, got, c.want, chat.MayDoubt())
		}
	}
}

// failure gives the error of a question to the model old-1, and the number of requests that it took.
func failure(t *testing.T, reply http.HandlerFunc) (int, error) {
	server := intenttest.New(t)
	server.Intercept(reply)
	_, err := list(t, connect(t, model.Config{BaseURL: server.URL, Name: "old-1"}))
	return len(server.Requests()), err
}

func TestAnUnknownModelIsNamedWithItsKeyInEveryVendorsWords(t *testing.T) {
	for vendor, reply := range map[string]http.HandlerFunc{
		"OpenAI":     raw(404, `{"error":{"message":"The model old-1 does not exist or you do not have access to it.","code":"model_not_found"}}`),
		"Azure":      raw(404, `{"error":{"code":"DeploymentNotFound","message":"The API deployment for this resource does not exist."}}`),
		"Anthropic":  raw(404, `{"type":"error","error":{"type":"not_found_error","message":"model: old-1"}}`),
		"Gemini":     raw(404, `[{"error":{"code":404,"message":"models/old-1 is not found for API version v1main","status":"NOT_FOUND"}}]`),
		"Ollama":     raw(404, `{"error":{"message":"model 'old-1' not found","type":"api_error","code":null}}`),
		"bare text":  raw(404, `{"error":"model \"old-1\" not found, try pulling it first"}`),
		"vLLM":       raw(404, `{"object":"error","message":"The model old-1 does not exist.","type":"NotFoundError","code":404}`),
		"OpenRouter": raw(400, `{"error":{"message":"old-1 is not a valid model ID","code":400}}`),
	} {
		requests, err := failure(t, reply)
		if !errors.Is(err, model.ErrUnknownModel) || !errors.Is(err, model.ErrModel) || requests != 1 ||
			!strings.Contains(err.Error(), `does not know the model "old-1"; set model.name`) {
			t.Errorf("%s: got %v after %d requests", vendor, err, requests)
		}
	}
}

func TestOtherErrorsKeepTheirWordsAndDoNotBlameTheModelsName(t *testing.T) {
	for want, reply := range map[string]http.HandlerFunc{
		"answered 404; check model.base_url":      raw(404, "404 page not found"),
		"answered 400: API key not valid":         raw(400, `[{"error":{"code":400,"message":"API key not valid."}}]`),
		"rejected: old-1 takes no schema":         raw(400, `{"error":{"message":"old-1 takes no schema"}}`),
		`["body","store"]: Extra inputs`:          raw(422, `{"message":{"detail":[{"loc":["body","store"],"msg":"Extra inputs are not permitted"}]}}`),
		"402: Provider returned error: no credit": raw(200, `{"error":{"code":402,"message":"Provider returned error","metadata":{"raw":"{\"error\":\"no credit\"}"}}}`),
		"answered 403": raw(403, `[]`),
	} {
		_, err := failure(t, reply)
		if errors.Is(err, model.ErrUnknownModel) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
