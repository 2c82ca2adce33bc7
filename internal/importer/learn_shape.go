package importer

import (
	"iter"
	"maps"
	"regexp"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/lexical"
)

// maxRecords bounds the elements of one list that are studied.
const maxRecords = 50

// resultWords are usual in the keys of results, and are nobody's data.
var resultWords = lexical.SetOf(`name title login username email handle index next cursor page token response metadata info
	pagination paging full display state status primary list`)

// fieldReadings gives the readings of a result that have fields. It ends before text is read
// as a list of lines, any of which a stranger could have slipped in.
func fieldReadings(result any) iter.Seq[any] {
	return func(take func(any) bool) {
		afterProse := false
		for reading := range canon.Readings(result) {
			text, isText := reading.(string)
			if !isText && !take(reading) || afterProse {
				return
			}
			if isText {
				_, err := canon.Parse([]byte(text))
				afterProse = err != nil
			}
		}
	}
}

// innermost gives a result without the wrappers around it.
func innermost(result any) (inner any) {
	for reading := range canon.Readings(result) {
		if _, isText := inner.(string); isText && !isJSON(inner) {
			break
		}
		inner = reading
		if _, isList := reading.([]any); isList {
			break
		}
	}
	return inner
}

func isJSON(text any) bool {
	_, err := canon.Parse([]byte(canon.Text(text)))
	return err == nil
}

func isProse(result any) bool {
	_, isText := innermost(result).(string)
	return isText
}

var errorText = regexp.MustCompile(`(?i)^.{0,60}\b(error|failed|not found|invalid|unknown|no such|does not exist|denied)\b`)

// reportsFailure is true also for an error that a server gives as an ordinary result.
func reportsFailure(result any) bool {
	switch inner := innermost(result).(type) {
	case string:
		return errorText.MatchString(inner)
	case map[string]any:
		return inner["ok"] == false || inner["success"] == false || !isEmpty(inner["error"]) || !isEmpty(inner["errors"])
	default:
		return inner == nil
	}
}

// isAnswer reports whether a result shows that its call's targets exist. An empty list does not.
func isAnswer(result any) bool {
	inner := innermost(result)
	object, _ := inner.(map[string]any)
	lists := slices.DeleteFunc(slices.Collect(maps.Values(object)), func(v any) bool { _, isList := v.([]any); return !isList })
	isEmptyPage := len(lists) == 1 && isEmpty(lists[0]) && object["id"] == nil && object["name"] == nil
	return !reportsFailure(result) && !isEmpty(inner) && !isEmptyPage
}

func isEmpty(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	default:
		return v == nil || v == "" || v == false
	}
}

// scalarsOf gives a text or a number, or the first of those in a list.
func scalarsOf(v any) (texts []string) {
	list, isList := v.([]any)
	if !isList {
		list = []any{v}
	}
	for _, item := range list[:min(len(list), maxRecords)] {
		switch item.(type) {
		case string, canon.Number:
			if text := canon.Text(item); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// schemaOf gives a JSON Schema for some values. It leaves out each key that could itself be data, such as a person's name.
func (l *Learner) schemaOf(values []any, depth int) map[string]any {
	var items []any
	fields := map[string][]any{}
	schema := map[string]any{}
	for _, v := range values {
		switch v := v.(type) {
		case []any:
			schema["type"] = "array"
			items = append(items, v[:min(len(v), maxRecords)]...)
		case map[string]any:
			schema["type"] = "object"
			for key, field := range v {
				if l.isFieldName(key) {
					fields[key] = append(fields[key], field)
				}
			}
		}
	}
	if depth > 2*maxNesting {
		return schema
	}
	if items != nil {
		schema["items"] = l.schemaOf(items, depth+1)
	}
	for key, field := range fields {
		objectAt(schema, "properties")[key] = l.schemaOf(field, depth+1)
	}
	return schema
}

func (l *Learner) isFieldName(key string) bool {
	words := singulars(lexical.NameWords(key))
	return plainKey.MatchString(key) && len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !l.vocabulary[word] && !resultWords[word] && !idWords[word] && !wrappers[word] && !namedByMembers[word] && !memberWords[word]
	})
}
