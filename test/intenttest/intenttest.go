// Package intenttest is a scripted OpenAI-compatible endpoint, for tests only.
// The real planner runs against it, grounding included.
package intenttest

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/prompts"
)

// Use is one use of a tool that the scripted model asks for.
type Use struct {
	Tool string
	// Args gives values by argument, for a read as for an action. Each is a value of the prompt, "FOLDER/*",
	// "KIND: container", a tool to take the value from, or "TOOL: words" to add a `where`.
	Args map[string][]string
	// Entries are added to those that Args stands for. A small model cannot give them, nor the three fields below.
	Entries []prompts.Entry
	// Serves defaults to the whole prompt.
	Serves string
	Sweeps string
	Pasted bool
	// Times is an action's budget. Zero means once.
	Times int
}

// Server is the endpoint. A prompt with no script is answered with no tools.
type Server struct {
	// URL is the base URL.
	URL string

	mu        sync.Mutex
	scripts   map[string][]Use
	requests  []string
	intercept http.HandlerFunc
	odds      float64
}

// New starts a server on loopback that stops with the test.
func New(t testing.TB) *Server {
	s := &Server{scripts: map[string][]Use{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Config points a planner at the server. It answers the questions for a small model too.
func (s *Server) Config() model.Config { return model.Config{BaseURL: s.URL, Name: "scripted"} }

// On scripts the answers for a prompt, which is the latest message of a task.
func (s *Server) On(prompt string, uses ...Use) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[prompt] = uses
}

// Intercept has a handler answer in the model's place, to fail or hang, until
// it is called again with nil.
func (s *Server) Intercept(h http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = h
}

// Weigh makes the server give log-probabilities, with these log-odds in favour
// of each yes or no that it answers.
func (s *Server) Weigh(odds float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.odds = odds
}

// Requests gives the body of every request so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Say is a handler that answers every question with the same text.
func Say(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, content, nil) }
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.requests = append(s.requests, string(body))
	intercept, odds := s.intercept, s.odds
	s.mu.Unlock()
	if intercept != nil {
		intercept(w, r)
		return
	}
	content := s.Answer(body)
	if odds == 0 {
		reply(w, content, nil)
		return
	}
	other := map[string]string{"Yes": "No", "No": "Yes"}[content]
	reply(w, content, &openai.LogProbs{Content: []openai.LogProb{{Token: content, TopLogProbs: []openai.TopLogProbs{
		{Token: content, LogProb: -math.Log1p(math.Exp(-odds))}, {Token: other, LogProb: -math.Log1p(math.Exp(odds))}}}}})
}

func reply(w http.ResponseWriter, content string, logProbs *openai.LogProbs) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(openai.ChatCompletionResponse{
		Choices: []openai.ChatCompletionChoice{{FinishReason: openai.FinishReasonStop, LogProbs: logProbs,
			Message: openai.ChatCompletionMessage{Role: "assistant", Content: content}}},
		Usage: openai.Usage{PromptTokens: 100, CompletionTokens: 10}})
}

// script finds the prompt that a chat is about, its uses, the question on
// it, and the list of actions that was shown.
func (s *Server) script(chat []openai.ChatCompletionMessage) (prompt string, uses []Use, question, actions string) {
	for _, m := range chat {
		if _, list, found := strings.Cut(m.Content, "\nActions:"); found {
			actions = list
		}
		if _, rest, found := strings.Cut("\n"+m.Content, "\nRequest: "); found {
			rest, question, _ = strings.Cut(rest, "\n\n")
			_ = json.Unmarshal([]byte(rest), &prompt)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return prompt, s.scripts[prompt], question, actions
}
