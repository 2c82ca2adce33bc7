package canon

import (
	"encoding/csv"
	"iter"
	"slices"
	"strings"
)

// maxWrappers bounds how many times one result may have been wrapped or written out as text.
const maxWrappers = 4

// wrapperKeys are the lone keys under which servers put a result that is not an object.
var wrapperKeys = []string{"result", "content", "text"}

// Readings gives the ways to read a tool's result, the plainest first: as it is, without its wrapper,
// and, where it is text, as JSON, as a table of CSV and as a list of lines. Text is read only where it is
// the whole result. A field of a record never is, since a stranger may have written it.
func Readings(result any) iter.Seq[any] {
	return func(take func(any) bool) { readInto(result, maxWrappers, take) }
}

// readInto is false once take has had enough.
func readInto(result any, depth int, take func(any) bool) bool {
	if !take(result) {
		return false
	}
	if depth == 0 {
		return true
	}
	switch result := result.(type) {
	case map[string]any:
		inner, wrapped := unwrap(result)
		return !wrapped || readInto(inner, depth-1, take)
	case string:
		parsed, err := Parse([]byte(result))
		if err == nil {
			return readInto(parsed, depth-1, take)
		}
		return takeAny(tableOf(result), take) && takeAny(itemsOf(result), take)
	case []any:
		return readBlocks(result, take)
	default:
		return true
	}
}

// takeAny passes over a list in which nothing was found, which must not read as an empty one.
func takeAny(found []any, take func(any) bool) bool { return len(found) == 0 || take(found) }

// unwrap takes a result out of its wrapper.
func unwrap(result map[string]any) (inner any, wrapped bool) {
	for _, key := range wrapperKeys {
		if inner, has := result[key]; has && len(result) == 1 {
			return inner, true
		}
	}
	return nil, false
}

// readBlocks reads a list of texts, as several blocks give one: first as a list of what each holds, and then each block of JSON alone.
func readBlocks(blocks []any, take func(any) bool) bool {
	var parsed []any
	for _, block := range blocks {
		text, isText := block.(string)
		if !isText {
			return true
		}
		if v, err := Parse([]byte(text)); err == nil {
			parsed = append(parsed, v)
		}
	}
	return takeAny(parsed, take) && !slices.ContainsFunc(parsed, func(v any) bool { return !take(v) })
}

// tableOf reads CSV with a header as a list of objects. It gives none unless every row has the header's
// width, since a line that a stranger has slipped into an unquoted cell breaks that.
func tableOf(text string) (records []any) {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	if err != nil || len(rows) < 2 || len(rows[0]) < 2 {
		return nil
	}
	for _, row := range rows[1:] {
		record := map[string]any{}
		for i, cell := range row {
			record[strings.TrimSpace(rows[0][i])] = strings.TrimSpace(cell)
		}
		records = append(records, record)
	}
	return records
}

// itemsOf reads a list with one item on each line, less any bullet.
func itemsOf(text string) (items []any) {
	for line := range strings.Lines(text) {
		item := strings.TrimSpace(line)
		item = strings.TrimPrefix(strings.TrimPrefix(item, "- "), "* ")
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
