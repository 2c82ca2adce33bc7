package model

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/remit/remit/grants/canon"
)

// complaint is an endpoint's error reply. Its code and message may be empty.
type complaint struct {
	status        int
	code, message string
}

// complaintIn finds the endpoint's reply in an error of the library's.
func complaintIn(err error) (c complaint, found bool) {
	if reply, ok := errors.AsType[*openai.RequestError](err); ok {
		body, _ := canon.Parse(reply.Body) // A body that is not JSON has no message fit to show.
		return readComplaint(reply.HTTPStatusCode, body), true
	}
	if reply, ok := errors.AsType[*openai.APIError](err); ok {
		code, _ := reply.Code.(string)
		return complaint{reply.HTTPStatusCode, code, reply.Message}, true
	}
	return complaint{}, false
}

// readComplaint reads the shapes that the library does not. Gemini wraps its error
// in an array, vLLM may leave out the "error" around it, and Ollama may give only text.
func readComplaint(status int, body any) complaint {
	switch body := body.(type) {
	case string:
		return complaint{status: status, message: body}
	case []any:
		if len(body) > 0 {
			return readComplaint(status, body[0])
		}
	case map[string]any:
		if body["error"] != nil {
			return readComplaint(status, body["error"])
		}
		code, _ := body["code"].(string)
		message, _ := body["message"].(string)
		return complaint{status, code, message}
	}
	return complaint{status: status}
}

var (
	// unknownModelCodes are OpenAI's and Azure's.
	unknownModelCodes = []string{"model_not_found", "DeploymentNotFound", "unknown_model"}
	// unknownModelWords are those of routers and proxies, which answer 400.
	unknownModelWords = regexp.MustCompile(`(?i)\b(not a valid|invalid|unknown) model\b|\bmodel not found\b`)
)

// disowns reports whether the endpoint says that it has no such model. Anthropic, Gemini,
// Ollama and vLLM have no code for that: each answers 404 and names the model, which the
// 404 for a wrong base_url does not.
func (c complaint) disowns(model string) bool {
	namesModel := strings.Contains(c.message, model)
	return slices.Contains(unknownModelCodes, c.code) ||
		c.status == http.StatusNotFound && namesModel ||
		c.status == http.StatusBadRequest && unknownModelWords.MatchString(c.message)
}
