package model

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// complaint is an endpoint's error reply. Its code and message may be empty.
type complaint struct {
	status        int
	code, message string
	// retryAfter is how many seconds the endpoint asks to be left alone, or zero.
	retryAfter int
}

func (c *complaint) Error() string { return fmt.Sprint("the endpoint answered ", c.status) }

// complaintIn gives the error that a reply holds, or nil. A router may send one with the status 200.
func complaintIn(resp *http.Response, body []byte) *complaint {
	parsed, _ := canon.Parse(body) // A body that is not JSON has no message fit to show.
	c := &complaint{status: resp.StatusCode}
	if resp.StatusCode == http.StatusOK {
		parsed = errorInCompletion(parsed)
		if parsed == nil {
			return nil
		}
		c.status = statusOf(parsed)
	}
	c.code = codeOf(parsed)
	c.message = messageOf(parsed)
	c.retryAfter, _ = strconv.Atoi(resp.Header.Get("Retry-After"))
	return c
}

// member gives a member of an object, or of a list's first object, since Gemini wraps its errors in a list.
func member(v any, name string) any {
	list, _ := v.([]any)
	if len(list) > 0 {
		v = list[0]
	}
	object, _ := v.(map[string]any)
	return object[name]
}

func errorInCompletion(body any) any {
	for _, holder := range []any{body, member(body, "choices")} {
		if !canon.Empty(member(holder, "error")) {
			return member(holder, "error")
		}
	}
	return nil
}

func statusOf(failure any) int {
	status, err := strconv.Atoi(codeOf(failure))
	if err != nil || status < http.StatusBadRequest {
		return http.StatusBadGateway
	}
	return status
}

func codeOf(body any) string {
	for _, holder := range []any{member(body, "error"), body} {
		if member(holder, "code") != nil {
			return canon.Text(member(holder, "code"))
		}
	}
	return ""
}

// messageOf finds the words in an error of any provider's shape. vLLM may leave out the "error"
// around them, Ollama may give only text, Mistral lists the fields that it refuses, and
// OpenRouter passes its provider's error on as text.
func messageOf(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case []any:
		var messages []string
		for _, item := range v {
			messages = append(messages, messageOf(item))
		}
		return strings.Join(messages, "; ")
	case map[string]any:
		if v["loc"] != nil {
			return canon.Text(v["loc"]) + ": " + messageOf(v["msg"])
		}
		own := cmp.Or(messageOf(v["error"]), messageOf(v["message"]), messageOf(v["detail"]))
		raw := messageOf(member(v["metadata"], "raw"))
		if raw == "" {
			return own
		}
		passedOn, _ := canon.Parse([]byte(raw))
		return own + ": " + cmp.Or(messageOf(passedOn), raw)
	default:
		return ""
	}
}

var (
	// unknownModelCodes are OpenAI's and Azure's.
	unknownModelCodes = []string{"model_not_found", "DeploymentNotFound", "unknown_model"}
	// unknownModelWords are those of routers, Mistral and DeepSeek, which answer 400.
	unknownModelWords = regexp.MustCompile(`(?i)\b(not a valid|invalid|unknown) model\b|\bmodel not (found|exist)\b`)
	// tooLongWords are those of the providers that have no code for a long prompt.
	tooLongWords = regexp.MustCompile(`(?i)maximum context length|prompt is too long|exceeds the (available )?context|input token count.*exceeds`)
	schemaWords  = regexp.MustCompile(`(?i)schema|response_format|output_format|structured.output|grammar`)
	// keyWords are Gemini's, which answers a wrong key with 400.
	keyWords = regexp.MustCompile(`(?i)\bapi key\b`)
)

// disowns reports whether the endpoint says that it has no such model. Anthropic, Gemini,
// Ollama and vLLM have no code for that: each answers 404 and names the model, which the
// 404 for a wrong base_url does not.
func (c *complaint) disowns(model string) bool {
	namesModel := strings.Contains(c.message, model)
	return slices.Contains(unknownModelCodes, c.code) ||
		c.status == http.StatusNotFound && namesModel ||
		c.status == http.StatusBadRequest && unknownModelWords.MatchString(c.message)
}

func (c *complaint) isAboutLength() bool {
	return c.code == "context_length_exceeded" || tooLongWords.MatchString(c.message)
}

func (c *complaint) blamesSchema() bool { return schemaWords.MatchString(c.message) }

// isAboutForm reports whether a plainer request might be taken. Local servers answer 500 to a schema that they cannot compile.
func (c *complaint) isAboutForm() bool {
	switch c.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return !keyWords.MatchString(c.message)
	case http.StatusInternalServerError, http.StatusNotImplemented:
		return c.blamesSchema()
	default:
		return false
	}
}

// mayPass reports whether the same request might be answered later.
func (c *complaint) mayPass() bool {
	return c.status == http.StatusTooManyRequests || c.status == http.StatusRequestTimeout || c.status >= http.StatusInternalServerError
}
