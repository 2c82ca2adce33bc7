package eval

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/intent/model"
)

// errUnanswered is an offline journal's reply to a request that is new to it.
var errUnanswered = errors.New("the request has no answer yet")

// Cost is what a plan took. Seconds is the sum of its requests' times, as first measured.
type Cost struct {
	Requests int `json:"requests"`
	// InputTokens counts the shared prefix in every request, cached or not.
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}

// Journal stands between a planner and its model and remembers each answer, in
// the format of an OpenAI Batch output file. So one mechanism resumes a run,
// and reads back the answers to a batch.
type Journal struct {
	// Live answers new requests. When it is nil, they are kept for [Journal.Batch].
	Live model.Endpoint
	// Log, if set, gets a line for each new answer.
	Log io.Writer

	mu         sync.Mutex
	answers    map[string]answerLine
	unanswered map[string]openai.ChatCompletionRequest
	cost       Cost
}

type answerLine struct {
	CustomID string `json:"custom_id"`
	Response struct {
		StatusCode int                           `json:"status_code"`
		Body       openai.ChatCompletionResponse `json:"body"`
	} `json:"response"`
	Error   any     `json:"error,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
}

// NewJournal makes an empty journal.
func NewJournal() *Journal {
	return &Journal{answers: map[string]answerLine{}, unanswered: map[string]openai.ChatCompletionRequest{}}
}

// Read adds the answers in a file. A request that failed stays unanswered.
func (j *Journal) Read(path string) error {
	return eachLine(path, func(_ int, data []byte) error {
		var line answerLine
		if err := decodeLine(data, &struct{}{}); err != nil {
			return err
		}
		// The library's types follow the rules of encoding/json.
		if err := json.Unmarshal(data, &line); err != nil {
			return err
		}
		switch {
		case line.CustomID == "":
			return errors.New("custom_id is missing")
		case line.Response.StatusCode == 0 && line.Error == nil:
			return errors.New("response.status_code is missing; this must be a batch's output, not its input")
		case line.Response.StatusCode == http.StatusOK:
			j.answers[line.CustomID] = line
		}
		return nil
	})
}

// Complete implements [model.Endpoint].
func (j *Journal) Complete(ctx context.Context, req openai.ChatCompletionRequest) (openai.ChatCompletionResponse, error) {
	body, err := json.Marshal(req)
	if err != nil {
		return openai.ChatCompletionResponse{}, err
	}
	sum := sha256.Sum256(body)
	id := hex.EncodeToString(sum[:12])
	j.mu.Lock()
	line, known := j.answers[id]
	if !known && j.Live == nil {
		j.unanswered[id] = req
	}
	j.mu.Unlock()
	if !known {
		line, err = j.ask(ctx, id, req)
		if err != nil {
			return openai.ChatCompletionResponse{}, err
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.cost.Requests++
	j.cost.InputTokens += line.Response.Body.Usage.PromptTokens
	j.cost.OutputTokens += line.Response.Body.Usage.CompletionTokens
	j.cost.Seconds += line.Seconds
	return line.Response.Body, nil
}

func (j *Journal) ask(ctx context.Context, id string, req openai.ChatCompletionRequest) (line answerLine, err error) {
	if j.Live == nil {
		return line, errUnanswered
	}
	start := time.Now()
	line.Response.Body, err = j.Live.Complete(ctx, req)
	if err != nil {
		return line, err
	}
	line.CustomID, line.Response.StatusCode, line.Seconds = id, http.StatusOK, time.Since(start).Seconds()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.answers[id] = line
	if j.Log != nil {
		// One write for each line, so that an interrupted run leaves whole lines.
		err = json.NewEncoder(j.Log).Encode(line)
	}
	return line, err
}

// spent gives the cost since it was last called.
func (j *Journal) spent() (cost Cost) {
	j.mu.Lock()
	defer j.mu.Unlock()
	cost, j.cost = j.cost, Cost{}
	return cost
}

// Batch gives the unanswered requests as an OpenAI Batch input file, and their number.
func (j *Journal) Batch() ([]byte, int) {
	var out bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(j.unanswered)) {
		out.Write(openai.BatchChatCompletionRequest{CustomID: id, Body: j.unanswered[id],
			Method: http.MethodPost, URL: openai.BatchEndpointChatCompletions}.MarshalBatchLineItem())
		out.WriteByte('\n')
	}
	return out.Bytes(), len(j.unanswered)
}
