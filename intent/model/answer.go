package model

import (
	"errors"
	"math"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

// Certain is the log-odds of an answer that comes with no doubt.
const Certain = 20

// readJSON holds an answer to the full schema. The endpoint was sent less, and may have ignored that.
func readJSON(choice openai.ChatCompletionChoice, schema prompts.Schema, into any) error {
	if choice.FinishReason == openai.FinishReasonLength {
		return errors.New("it is too long")
	}
	answer, err := jsonIn(textOf(choice.Message))
	if err != nil {
		return errors.New("it is not one JSON value")
	}
	compiled, err := catalog.CompileSchema(schema)
	if err == nil {
		err = compiled.Validate(answer)
	}
	if err != nil {
		return err
	}
	return canon.Decode(canon.Encode(answer), into)
}

func readOdds(choice openai.ChatCompletionChoice) (float64, error) {
	mass := map[string]float64{}
	if choice.LogProbs != nil && len(choice.LogProbs.Content) > 0 {
		for _, t := range choice.LogProbs.Content[0].TopLogProbs {
			mass[firstWord(t.Token)] += math.Exp(min(t.LogProb, 0))
		}
	}
	// Without much weight on either word, the first token was not the answer.
	if mass["yes"]+mass["no"] < 0.25 {
		mass = map[string]float64{firstWord(afterThoughts(textOf(choice.Message))): 1}
	}
	if mass["yes"]+mass["no"] == 0 {
		return 0, errors.New("it is neither Yes nor No")
	}
	floor := math.Exp(-Certain)
	return math.Log(max(mass["yes"], floor) / max(mass["no"], floor)), nil
}

func firstWord(text string) string {
	if words := lexical.Words(text); len(words) > 0 {
		return words[0]
	}
	return ""
}
