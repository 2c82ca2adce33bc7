package canon

import (
	"regexp"
	"strings"
)

// Failure gives the words by which a tool's result says that its call failed, or "". Many servers
// pass a service's error on as an ordinary result. The words are the server's, and may be long.
func Failure(result any) string { return failureIn(result, maxWrappers) }

// failedText matches how an error's message starts.
var failedText = regexp.MustCompile(`(?i)^[^\pL\pN]{0,8}(error:|error \pL+ing\b|error \d{3}\b|\pL+ (api )?error:|an error occurred|failed to |fatal:|traceback \()`)

func failureIn(result any, depth int) string {
	if depth < 0 {
		return ""
	}
	switch result := result.(type) {
	case string:
		if parsed, err := Parse([]byte(result)); err == nil {
			return failureIn(parsed, depth-1)
		}
		if failedText.MatchString(result) {
			return result
		}
	case []any:
		// Several blocks of text give a list of texts.
		for _, block := range result {
			if _, isText := block.(string); !isText {
				return ""
			}
			if why := failureIn(block, depth-1); why != "" {
				return why
			}
		}
	case map[string]any:
		if inner, wrapped := unwrap(result); wrapped {
			return failureIn(inner, depth-1)
		}
		if saysFailed(result) {
			return Text(result)
		}
	}
	return ""
}

// saysFailed takes an error or a status beside an id for a field of a record, such as a build that failed.
func saysFailed(result map[string]any) bool {
	var succeeded, hasError bool
	for key, v := range result {
		switch strings.ToLower(key) {
		case "ok", "success", "successful":
			if v == false || v == "false" {
				return true
			}
			succeeded = succeeded || v == true
		case "iserror", "is_error":
			if v == true {
				return true
			}
		case "error", "errors", "errormessage", "errormessages", "error_message":
			hasError = hasError || !Empty(v) && v != false && v != Number("0")
		case "status", "status_code", "statuscode", "object":
			hasError = hasError || isFailedStatus(v)
		}
	}
	isRecord := result["id"] != nil && result["jsonrpc"] == nil
	return hasError && !succeeded && !isRecord
}

var failedStatus = regexp.MustCompile(`(?i)^(error|fail|failed|failure|[45]\d\d)$`)

func isFailedStatus(v any) bool {
	switch v.(type) {
	case string, Number:
		return failedStatus.MatchString(Text(v))
	default:
		return false
	}
}
