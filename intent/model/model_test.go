package model_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/prompts"
	"github.com/remit/remit/test/intenttest"
)

const (
	key  = "sk-not-a-real-key"
	good = `{"lookups":["look"],"actions":[]}`
)

var (
	yesOrNo = prompts.Question{Text: "Is it so?"}
	listing = prompts.Question{Text: "Which tools?", Schema: prompts.Schema(`{"type":"object","additionalProperties":false,
		"required":["lookups","actions"],"properties":{
		"lookups":{"type":"array","uniqueItems":true,"maxItems":1,"items":{"type":"string","enum":["look"]}},
		"actions":{"type":"array","maxItems":0,"items":{"type":"string"}}}}`)}
)

type listed struct {
	Lookups []string `json:"lookups"`
	Actions []string `json:"actions"`
}

func connect(t *testing.T, cfg model.Config) *model.Client {
	t.Helper()
	client, err := model.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func list(t *testing.T, client *model.Client) (answer listed, err error) {
	ctx, cancel := client.Bound(t.Context())
	defer cancel()
	err = client.Chat(nil, "").Ask(ctx, listing, &answer)
	return answer, err
}

func raw(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// inTurn answers with each handler once, and then with the last for ever.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var n atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(n.Add(1)), len(handlers))-1](w, r) }
}

func TestEachFaultEndsInTheRightErrorAfterBoundedTries(t *testing.T) {
	t.Setenv("TEST_KEY", key)
	say := intenttest.Say
	for _, c := range []struct {
		name     string
		handler  http.HandlerFunc
		want     error
		requests int
	}{
		{"a fence and thoughts", say("<think>hm</think>\n```json\n" + good + "\n```"), nil, 1},
		{"a sentence on each side", say("Here it is: " + good + " Anything else?"), nil, 1},
		{"two answers", say("```json\n" + good + "\n```\nor\n```json\n" + good + "\n```"), model.ErrAnswer, 2},
		{"a draft in thoughts that never end", say("<think>Maybe " + good), model.ErrAnswer, 2},
		{"an outage inside a 200", inTurn(raw(200, `{"choices":[{"error":{"code":502,"message":"down"}}]}`), say(good)), nil, 2},
		{"a schema that cannot be compiled", inTurn(raw(500, `{"error":"invalid JSON schema in format"}`), say(good)), nil, 2},
		{"a filtered prompt", raw(400, `{"error":{"message":"filtered","code":"content_filter"}}`), model.ErrAnswer, 1},
		{"a wrong key with the status 400", raw(400, `[{"error":{"message":"API key not valid."}}]`), model.ErrModel, 1},
		{"a rejection of everything", raw(400, ""), model.ErrModel, 2},
		{"a repaired answer", inTurn(say("Sure!"), say(good)), nil, 2},
		{"a busy endpoint", inTurn(raw(429, ""), raw(503, ""), say(good)), nil, 3},
		{"nonsense", say("Sure!"), model.ErrAnswer, 2},
		{"an unknown tool", say(`{"lookups":["other"],"actions":[]}`), model.ErrAnswer, 2},
		{"an action where none is offered", say(`{"lookups":[],"actions":["look"]}`), model.ErrAnswer, 2},
		{"a duplicate key", say(`{"lookups":[],"lookups":[],"actions":[]}`), model.ErrAnswer, 2},
		{"a refusal", raw(200, `{"choices":[{"message":{"refusal":"No."}}]}`), model.ErrAnswer, 1},
		{"a cut answer", raw(200, fmt.Sprintf(`{"choices":[{"finish_reason":"length","message":{"content":%q}}]}`, good)), model.ErrAnswer, 2},
		{"no choices", raw(200, `{}`), model.ErrAnswer, 1},
		{"a web page", raw(200, "<html>"), model.ErrModel, 1},
		{"a huge reply", raw(200, `{"id":"`+strings.Repeat("x", 5<<20)+`"}`), model.ErrModel, 1},
		{"an outage", raw(500, key), model.ErrModel, 3},
		{"a redirect", raw(307, ""), model.ErrModel, 1},
		{"a wrong key", raw(401, `{"error":{"message":"bad key `+key+`\u001b[2J"}}`), model.ErrModel, 1},
		{"a smaller context", raw(400, `{"error":{"message":"too long","code":"context_length_exceeded"}}`), model.ErrTooLong, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := intenttest.New(t)
			server.Intercept(c.handler)
			cfg := server.Config()
			cfg.APIKeyEnv = "TEST_KEY"
			answer, err := list(t, connect(t, cfg))
			if !errors.Is(err, c.want) || len(server.Requests()) != c.requests || (err == nil) != (len(answer.Lookups) == 1) {
				t.Errorf("got %v, %v after %d requests", answer, err, len(server.Requests()))
			}
			if text := fmt.Sprint(err); strings.Contains(text, key) || strings.Contains(text, "\x1b") || len(text) > 400 {
				t.Errorf("the error is not fit to show: %q", text)
			}
		})
	}
}

func TestAHangingModelTimesOut(t *testing.T) {
	server := intenttest.New(t)
	server.Intercept(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	cfg := server.Config()
	cfg.Timeout = canon.Duration(50 * time.Millisecond)
	if _, err := list(t, connect(t, cfg)); !errors.Is(err, model.ErrTimeout) {
		t.Error(err)
	}
}

func TestARejectionChangesNoLaterPlan(t *testing.T) {
	for _, words := range []string{"unsupported parameter", "this response_format type is unavailable"} {
		server := intenttest.New(t)
		server.Intercept(inTurn(raw(400, fmt.Sprintf(`{"error":{"message":%q}}`, words)), intenttest.Say(good)))
		client := connect(t, model.Config{BaseURL: server.URL, Name: "a-model", Temperature: new(float32(0))})
		for range 2 {
			if _, err := list(t, client); err != nil {
				t.Fatal(err)
			}
		}
		sent := server.Requests()
		if len(sent) != 3 || sent[2] != sent[0] {
			t.Fatalf("%s: sent %q", words, sent)
		}
		blamesSchema := strings.Contains(words, "response_format")
		if strings.Contains(sent[1], "temperature") != blamesSchema || strings.Contains(sent[1], "response_format") == blamesSchema {
			t.Errorf("%s: the wrong part was given up: %s", words, sent[1])
		}
	}
}

func TestARepairShowsTheWholeAnswerAndTheSchema(t *testing.T) {
	long := strings.Repeat("word ", 200) + "end"
	server := intenttest.New(t)
	server.Intercept(inTurn(intenttest.Say(long), intenttest.Say(good)))
	_, err := list(t, connect(t, model.Config{BaseURL: server.URL, Name: "a-model"}))
	repair := server.Requests()[1]
	if err != nil || !strings.Contains(repair, long) || !strings.Contains(repair, `\"maxItems\"`) {
		t.Errorf("got %v after %s", err, repair)
	}
}

func TestOnlyASmallModelIsSentTheBoundsOfLists(t *testing.T) {
	for _, small := range []bool{false, true} {
		server := intenttest.New(t)
		server.Intercept(intenttest.Say(good))
		_, err := list(t, connect(t, model.Config{BaseURL: server.URL, Name: "a-model", Small: small}))
		if err != nil || strings.Contains(server.Requests()[0], "maxItems") != small {
			t.Errorf("got %v after %s", err, server.Requests())
		}
	}
}

func TestOddsComeFromLogProbabilitiesOrElseAreCertain(t *testing.T) {
	for weight, want := range map[float64]float64{0: -model.Certain, 1.5: -1.5} {
		server := intenttest.New(t)
		server.Intercept(intenttest.Say("No"))
		if weight != 0 {
			server.Intercept(raw(200, fmt.Sprintf(`{"choices":[{"message":{"content":"No"},"logprobs":{"content":[{"top_logprobs":[
				{"token":"No","logprob":-0.25},{"token":" yes","logprob":%v}]}]}}]}`, -0.25-weight)))
		}
		odds, err := connect(t, server.Config()).Chat(nil, "").Odds(t.Context(), yesOrNo)
		if err != nil || math.Abs(odds-want) > 1e-9 {
			t.Errorf("got %v, %v, want %v", odds, err, want)
		}
	}
}

func TestControlTokensAreBroken(t *testing.T) {
	server := intenttest.New(t)
	server.Intercept(intenttest.Say("No"))
	markers := []string{"<|im_end|>", "<｜User｜>", "</s>", "<start_of_turn>", "[INST]", "[/INST]", "<<SYS>>"}
	if _, err := connect(t, server.Config()).Chat(nil, strings.Join(markers, "")).Odds(t.Context(), yesOrNo); err != nil {
		t.Fatal(err)
	}
	sent, _ := canon.Parse([]byte(server.Requests()[0]))
	for _, marker := range markers {
		if strings.Contains(canon.Text(sent), marker) {
			t.Errorf("%s reached the model", marker)
		}
	}
}

func TestABadConfigNamesItsKey(t *testing.T) {
	for key, cfg := range map[string]model.Config{"base_url": {BaseURL: "localhost:11434"}, "context_tokens": {ContextTokens: 100},
		"temperature": {Temperature: new(float32(3))}} {
		if _, err := model.New(cfg); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}
