package model

import (
	"math"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/prompts"
)

func FuzzAnAnswerIsRefusedOrWithinItsBounds(f *testing.F) {
	f.Add("<think>hm</think>```json\n{\"times\":2}```", "Yes", -0.1)
	f.Add("No. <|im_end|></s>[INST]", " no", 3.0)
	schema := prompts.Schema(`{"type":"object","required":["times"],"properties":{"times":{"type":"integer","minimum":1,"maximum":9}}}`)
	f.Fuzz(func(t *testing.T, content, token string, logProb float64) {
		if math.IsNaN(logProb) {
			t.Skip("JSON cannot say that")
		}
		choice := openai.ChatCompletionChoice{Message: openai.ChatCompletionMessage{Content: content},
			LogProbs: &openai.LogProbs{Content: []openai.LogProb{{TopLogProbs: []openai.TopLogProbs{{Token: token, LogProb: logProb}}}}}}
		if odds, err := readOdds(choice); err == nil && !(math.Abs(odds) <= Certain+1e-9) {
			t.Fatalf("the odds are %v", odds)
		}
		var answer struct {
			Times int `json:"times"`
		}
		if readJSON(choice, schema, &answer) == nil && (answer.Times < 1 || answer.Times > 9) {
			t.Fatalf("took %+v", answer)
		}
		if left := marker.FindString(neutralize(content)); left != "" {
			t.Fatalf("%q keeps the control token %q", content, left)
		}
	})
}
