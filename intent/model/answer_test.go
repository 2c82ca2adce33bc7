package model

import (
	"math"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/prompts"
)

func FuzzAnAnswerIsRefusedOrWithinItsBounds(f *testing.F) {
	f.Add("<think>hm</think>```json\n{\"calls\":[{\"to\":[\"a\"],\"times\":2}]}```", "Yes", -0.1)
	f.Add("No. <|im_end|></s>[INST]", " no", 3.0)
	schema := prompts.Fill(prompts.Tool{}, []prompts.Field{{Name: "to", Choices: []string{"a"}}}).Schema
	f.Fuzz(func(t *testing.T, content, token string, logProb float64) {
		if math.IsNaN(logProb) {
			t.Skip("JSON cannot say that")
		}
		choice := openai.ChatCompletionChoice{Message: openai.ChatCompletionMessage{Content: content},
			LogProbs: &openai.LogProbs{Content: []openai.LogProb{{TopLogProbs: []openai.TopLogProbs{{Token: token, LogProb: logProb}}}}}}
		if odds, err := readOdds(choice); err == nil && !(math.Abs(odds) <= Certain+1e-9) {
			t.Fatalf("the odds are %v", odds)
		}
		var filling prompts.Filling
		if readJSON(choice, schema, &filling) == nil {
			for _, call := range filling.Calls {
				if call.Times < 1 || call.Times > prompts.MaxTimes || len(call.Values) != 1 {
					t.Fatalf("took %+v", call)
				}
			}
		}
		if left := marker.FindString(neutralize(content)); left != "" {
			t.Fatalf("%q keeps the control token %q", content, left)
		}
	})
}
