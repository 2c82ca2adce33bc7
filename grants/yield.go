package grants

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// Limits on yielded values.
const (
	MaxResultYields = 1000
	MaxTaskYields   = 10000
	// maxYieldBytes is longer than any id, address or URL in real use.
	maxYieldBytes = 4096
	// maxByCharacters and maxByWords bound what is kept of the fields that `where` reads, which are names and titles.
	maxByCharacters = 200
	maxByWords      = 40
)

// ErrTooManyYields is why a large result yields nothing.
var ErrTooManyYields = fmt.Errorf("the result holds more than %d values, so it yields nothing", MaxResultYields)

// Yielded is a value that a service vouched for in the result of an allowed call.
type Yielded struct {
	Tool  string `json:"tool"`
	Kind  string `json:"kind"`
	Field string `json:"field"`
	Value string `json:"value"`
	// Words are those of the record's fields that `where` may read.
	Words []string `json:"words,omitempty"`
}

// Key is equal for equal yields.
func (y Yielded) Key() [5]string {
	return [5]string{y.Tool, y.Kind, y.Field, y.Value, strings.Join(y.Words, " ")}
}

// Vouched leaves out the yields whose field the catalog no longer lists, as after
// the operator found that a stranger can set it.
func Vouched(yields []Yielded, cat *catalog.Catalog) []Yielded {
	withdrawn := func(y Yielded) bool {
		tool := cat.Tool(y.Tool)
		if tool != nil && y.Field == createdField {
			return !slices.ContainsFunc(tool.Args, func(a *catalog.Argument) bool { return a.Creates && a.KindName == y.Kind })
		}
		return tool == nil || !slices.ContainsFunc(tool.Yields[y.Kind], func(listed *catalog.Yield) bool { return listed.Field() == y.Field })
	}
	if !slices.ContainsFunc(yields, withdrawn) {
		return yields
	}
	return slices.DeleteFunc(slices.Clone(yields), withdrawn)
}

// Yielding is what [Extract] needs to know of a call, and is stored as it is. Its own keys
// start with a slash, so that they differ from every argument's name.
type Yielding struct {
	// Nothing is set when the agent chose what the call would find, so that its result vouches for nothing.
	Nothing bool `json:"/nothing,omitzero"`
	// Created holds the names that exist once the call has succeeded, and did not before.
	Created []Yielded `json:"/created,omitempty"`
	// Scope holds the arguments that yielded values lie within.
	Scope map[string]string `json:",embed"`
}

// Yielding says what the call's result will yield under the permission that allowed it, which may be nil.
func (c *Call) Yielding(p *Permission) Yielding {
	var y Yielding
	for a, h := range c.held {
		// A SELECT can make any value look like a row.
		if p != nil && (p.Arguments[a.Path].Search.isSteered(h.values) || len(p.Arguments[a.Path].Tables) > 0) {
			y.Nothing = true
		}
		for _, v := range h.values {
			if v.sound && c.Effect != catalog.Read && v.isNew(a) {
				y.Created = append(y.Created, Yielded{Tool: c.Tool.Name, Kind: a.KindName, Field: createdField, Value: v.scoped})
			}
		}
	}
	var names []string
	for kind := range c.Tool.Yields {
		names = append(names, slices.Concat(c.Tool.File.Kinds[kind].Scopes...)...)
	}
	if names != nil {
		y.Scope = c.Scope(names)
	}
	return y
}

// Why a result yields nothing, although its tool has yields.
var (
	ErrLookedAround = errors.New("the plan did not ask for this read, or not with these words, so its result yields nothing")
	ErrFailed       = errors.New("the result says that the call failed, so it yields nothing")
	ErrNoneFound    = errors.New("the result holds none of the fields that the catalog lists, so it yields nothing")
)

// Extract takes what a call yields out of its result, as [canon.Parse] gives that. An error
// says why the result's own fields yield nothing; the names that the call created are given all the same,
// unless the result says that the call failed.
func Extract(tool *catalog.Tool, yielding Yielding, result any) ([]Yielded, error) {
	switch {
	case len(tool.Yields)+len(yielding.Created) == 0:
		return nil, nil
	case canon.Failure(result) != "":
		return nil, ErrFailed
	case len(tool.Yields) == 0:
		return yielding.Created, nil
	case yielding.Nothing:
		return yielding.Created, ErrLookedAround
	}
	for reading := range canon.Readings(result) {
		e := extraction{tool: tool, scope: yielding.Scope, result: reading, seen: map[[5]string]bool{}}
		e.takeAll()
		if len(e.out) > MaxResultYields {
			return yielding.Created, ErrTooManyYields
		}
		if len(e.out) > 0 {
			return slices.Concat(yielding.Created, e.out), nil
		}
	}
	return yielding.Created, ErrNoneFound
}

type extraction struct {
	tool   *catalog.Tool
	scope  map[string]string
	result any
	// words holds those of one yield's records, which many values may share.
	words map[string][]string
	seen  map[[5]string]bool
	out   []Yielded
}

func (e *extraction) takeAll() {
	for _, kind := range slices.Sorted(maps.Keys(e.tool.Yields)) {
		for _, y := range e.tool.Yields[kind] {
			e.words = map[string][]string{}
			for _, node := range y.Path.Path.SelectLocated(e.result) {
				if len(e.out) > MaxResultYields {
					return
				}
				e.take(y, node)
			}
		}
	}
}

func (e *extraction) take(y *catalog.Yield, node *spec.LocatedNode) {
	if text, isText := node.Node.(string); isText && y.Pattern != nil {
		for line := range strings.Lines(text) {
			if m := y.Pattern.FindStringSubmatchIndex(strings.TrimRight(line, "\r\n")); m != nil && m[0] == 0 && m[2] >= 0 {
				e.add(y, line[m[2]:m[3]], line, vouchedWords(y, line))
			}
		}
	}
	if y.Pattern != nil {
		return
	}
	record, depth := recordOf(e.result, y.Path.Path.Query().Segments(), node.Path)
	key := node.Path[:depth].String()
	if _, known := e.words[key]; !known {
		e.words[key] = vouchedWords(y, record)
	}
	for _, text := range scalarsIn(node.Node) {
		e.add(y, text, record, e.words[key])
	}
}

// scalarsIn gives a text or a number, or those of a list.
func scalarsIn(node any) (texts []string) {
	values, isList := node.([]any)
	if !isList {
		values = []any{node}
	}
	for _, v := range values {
		switch v.(type) {
		case string, canon.Number:
			texts = append(texts, canon.Text(v))
		}
	}
	return texts
}

func (e *extraction) add(y *catalog.Yield, text string, record any, words []string) {
	if text == "" || len(text) > maxYieldBytes || len(e.out) > MaxResultYields {
		return
	}
	reading := y.Kind.Read(text)
	if !reading.Sound {
		return
	}
	for _, v := range reading.Values {
		scoped, complete := e.scoped(y, v, record)
		// The clone lets go of the result that the value was cut from.
		yielded := Yielded{e.tool.Name, y.Kind.Name, y.Field(), strings.Clone(scoped), words}
		if complete && !e.seen[yielded.Key()] {
			e.seen[yielded.Key()] = true
			e.out = append(e.out, yielded)
		}
	}
}

func (e *extraction) scoped(y *catalog.Yield, text string, record any) (string, bool) {
	if len(y.Kind.Scopes) == 0 {
		return text, true
	}
	scope := map[string]string{}
	maps.Copy(scope, e.scope)
	for name, path := range y.Within {
		scope[name] = ""
		if found := path.Path.Select(record); len(found) == 1 && found[0] != nil {
			scope[name] = canon.Text(found[0])
		}
	}
	for _, names := range y.Kind.Scopes {
		if scoped, complete := scopedValue(names, scope, text); complete {
			return scoped, true
		}
	}
	return "", false
}

// recordOf finds the record that a selected value belongs to: the innermost
// object that the query picked among others. In a bare list each value is its
// own record, and a query that picks nothing has the whole result.
func recordOf(root any, query []*spec.Segment, path spec.NormalizedPath) (record any, depth int) {
	aligned := !slices.ContainsFunc(query, (*spec.Segment).IsDescendant)
	record, here := root, root
	for i, step := range path {
		switch step := step.(type) {
		case spec.Name:
			here = here.(map[string]any)[string(step)]
		case spec.Index:
			here = here.([]any)[step]
		}
		_, isObject := here.(map[string]any)
		if (!aligned || picksAmongOthers(query[i])) && (isObject || depth == 0 && i == len(path)-1) {
			record, depth = here, i+1
		}
	}
	return record, depth
}

func picksAmongOthers(segment *spec.Segment) bool {
	selectors := segment.Selectors()
	_, byName := selectors[0].(spec.Name)
	return len(selectors) > 1 || !byName
}

// timeOfDay finds where the time starts in 2030-01-02T10:00, so that the day is a word of its own.
var timeOfDay = regexp.MustCompile(`(\d{4}-\d\d-\d\d)T`)

// vouchedWords gives the first words of those fields of a record that a yield lists under `by`.
func vouchedWords(y *catalog.Yield, record any) (words []string) {
	for _, field := range y.By {
		for _, node := range field.Path.Select(record) {
			for _, text := range scalarsIn(node) {
				text = timeOfDay.ReplaceAllString(display.Clip(text, maxByCharacters), "$1 ")
				words = append(words, lexical.Words(text)...)
			}
		}
	}
	words = slices.Clone(words[:min(len(words), maxByWords)])
	slices.Sort(words)
	return slices.Compact(words)
}
