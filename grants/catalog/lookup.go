package catalog

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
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
	// Pattern is set when Items selects text. Each match is then a record of its named groups.
	Pattern *regexp.Regexp `json:"pattern,omitzero"`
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
		return located.At([]any{"tool"}, "%s is not a read, and a lookup runs before anything is approved", l.Tool)
	case len(l.Arguments) == 0:
		return nil
	}
	parsed, err := canon.Parse(l.Arguments)
	l.fixed, _ = parsed.(map[string]any)
	if err != nil || l.fixed == nil {
		return located.At([]any{"arguments"}, "must be an object")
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

// ReadResult is [Lookup.Read] for a result as a server gives it: wrapped, written out as text or in several
// blocks. It fails for one that says that it failed, or in which no reading is a page.
func (l *Lookup) ReadResult(arguments map[string]any, result any) (entries []Entry, next map[string]any, err error) {
	why := canon.Failure(result)
	if code := errorCode.FindStringSubmatch(why); code != nil {
		return nil, nil, fmt.Errorf("its answer is the error %s", code[1])
	}
	if why != "" {
		return nil, nil, errors.New("its answer is an error")
	}
	pages := 0
	for reading := range canon.Readings(result) {
		if fault := l.Check(reading); fault != nil {
			err = cmp.Or(err, fault)
			continue
		}
		// Every block is read, since one that was left out could hide a second match.
		found, following := l.Read(arguments, reading)
		entries = append(entries, found...)
		if following != nil {
			next = following
		}
		pages++
	}
	if pages == 0 {
		return nil, nil, err
	}
	return entries, next, nil
}

// errorCode finds a code such as invalid_auth. No more of a server's error is passed on, since an agent may read it.
var errorCode = regexp.MustCompile(`"error":"([a-z_]{1,40})"`)

// Check fails for a result that is not a page of the listing. Some servers report an
// error as an ordinary result, which would otherwise read as an empty last page.
func (l *Lookup) Check(result any) error {
	if l.Pattern != nil {
		return l.checkText(result)
	}
	lists, records := l.list().Select(result), l.Items.Path.Select(result)
	// A filter finds nothing in the lines of an error, just as in a page with no match.
	if !slices.ContainsFunc(lists, isCollection) || len(records) == 0 && slices.ContainsFunc(lists, holdsOnlyScalars) {
		return fmt.Errorf("its answer lacks the list of %s, so it may be an error", l.Items.Text)
	}
	if len(records) > 0 && len(l.entries(records)) == 0 {
		return fmt.Errorf("nothing at %s in its answer has a name and an id", l.Items.Text)
	}
	return nil
}

// list gives the path to what Items picks its records from: $.rooms for $.rooms[*].
func (l *Lookup) list() *jsonpath.Path {
	segments := l.Items.Path.Query().Segments()
	if picks := slices.IndexFunc(segments, picksSeveral); picks >= 0 {
		segments = segments[:picks]
	}
	return jsonpath.New(spec.Query(true, segments...))
}

func picksSeveral(segment *spec.Segment) bool { return spec.Query(true, segment).Singular() == nil }

func isCollection(v any) bool {
	switch v.(type) {
	case []any, map[string]any:
		return true
	default:
		return false
	}
}

func holdsOnlyScalars(collection any) bool {
	members, _ := collection.([]any)
	if object, isObject := collection.(map[string]any); isObject {
		members = slices.Collect(maps.Values(object))
	}
	return len(members) > 0 && !slices.ContainsFunc(members, isCollection)
}

func (l *Lookup) entries(records []any) (entries []Entry) {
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
	return entries
}

// Read gives the entries in the result of one page, and the arguments of the
// next page, or nil after the last. The result must have passed [Lookup.Check].
func (l *Lookup) Read(arguments map[string]any, result any) (entries []Entry, next map[string]any) {
	records := l.records(result)
	entries = l.entries(records)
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
