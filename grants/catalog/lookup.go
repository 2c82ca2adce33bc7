package catalog

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/grants/canon"
)

// Lookup lists a kind's names and ids through a tool of the catalog's upstream.
type Lookup struct {
	// Tool is the upstream's name for it, so without the prefix.
	Tool string `json:"tool"`
	// Arguments go with every page. {name} in one of them is the name sought.
	Arguments jsontext.Value `json:"arguments,omitzero"`
	// Items selects the records of a page; Name and ID select within a record.
	Items Path             `json:"items"`
	Name  canon.List[Path] `json:"name"`
	ID    Path             `json:"id"`
	// Next selects the next page's cursor, which is sent as the argument Cursor.
	Next   Path   `json:"next,omitzero"`
	Cursor string `json:"cursor,omitempty"`
	// Page names an argument that counts pages from 1, until one is empty.
	Page string `json:"page,omitempty"`

	fixed map[string]any
}

func (l *Lookup) prepare(effects map[string]Effect) error {
	switch {
	case l.Tool == "" || l.Items.Path == nil || len(l.Name) == 0 || l.ID.Path == nil:
		return errors.New("a lookup needs tool, items, name and id")
	case (l.Next.Path == nil) != (l.Cursor == ""):
		return errors.New("paging by cursor needs both next and cursor")
	case l.Cursor != "" && l.Page != "":
		return errors.New("page either by cursor or by page")
	case Riskier(Read, effects[l.Tool]) != Read:
		return canon.At([]any{"tool"}, "%s is not a read, and a lookup runs before anything is approved", l.Tool)
	case len(l.Arguments) == 0:
		return nil
	}
	parsed, err := canon.Parse(l.Arguments)
	if l.fixed, _ = parsed.(map[string]any); err != nil || l.fixed == nil {
		return canon.At([]any{"arguments"}, "must be an object")
	}
	return nil
}

// First gives the arguments of the first page of a search for a name.
func (l *Lookup) First(name string) map[string]any {
	arguments := map[string]any{}
	for key, v := range l.fixed {
		if text, isText := v.(string); isText {
			v = strings.ReplaceAll(text, "{name}", FoldName(name))
		}
		arguments[key] = v
	}
	if l.Page != "" && arguments[l.Page] == nil {
		arguments[l.Page] = canon.Number("1")
	}
	return arguments
}

// Read gives the entries in the result of one page, and the arguments of the
// next page, or nil after the last.
func (l *Lookup) Read(arguments map[string]any, result any) (entries []Entry, next map[string]any) {
	records := l.Items.Path.Select(result)
	for _, record := range records {
		ids := scalars(l.ID, record)
		if len(ids) != 1 {
			continue
		}
		for _, path := range l.Name {
			for _, name := range scalars(path, record) {
				entries = append(entries, Entry{Name: canon.Text(name), ID: canon.ScalarOf(ids[0])})
			}
		}
	}
	next = maps.Clone(arguments)
	if l.Page != "" && len(records) > 0 {
		page, _ := strconv.Atoi(canon.Text(arguments[l.Page]))
		next[l.Page] = canon.Number(strconv.Itoa(page + 1))
		return entries, next
	}
	if cursors := scalars(l.Next, result); len(cursors) > 0 {
		next[l.Cursor] = cursors[0]
		return entries, next
	}
	return entries, nil
}

// scalars gives the numbers and the strings with any text that a path selects.
func scalars(path Path, root any) []any {
	if path.Path == nil {
		return nil
	}
	return slices.DeleteFunc(path.Path.Select(root), func(v any) bool {
		_, isNumber := v.(canon.Number)
		text, _ := v.(string)
		return !isNumber && text == ""
	})
}
