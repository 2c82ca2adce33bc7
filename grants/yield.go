package grants

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// Limits on yielded values.
const (
	MaxResultYields = 1000
	MaxTaskYields   = 10000
	// maxYieldBytes is longer than any id, address or URL in real use.
	maxYieldBytes = 4096
)

// ErrTooManyYields is why a large result yields nothing.
var ErrTooManyYields = fmt.Errorf("the result holds more than %d values, so it yields nothing", MaxResultYields)

// Yielded is a value that a service vouched for in the result of an allowed call.
type Yielded struct {
	Tool  string `json:"tool"`
	Kind  string `json:"kind"`
	Field string `json:"field"`
	Value string `json:"value"`
	// Words are those of the task's `where` constraints that the record contained.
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
		return tool == nil || !slices.ContainsFunc(tool.Yields[y.Kind], func(listed *catalog.Yield) bool { return listed.Field() == y.Field })
	}
	if !slices.ContainsFunc(yields, withdrawn) {
		return yields
	}
	return slices.DeleteFunc(slices.Clone(yields), withdrawn)
}

// ResultScope gives the arguments that [Extract] needs from the call.
func (c *Call) ResultScope() map[string]string {
	var names []string
	for kind := range c.Tool.Yields {
		names = append(names, slices.Concat(c.Tool.File.Kinds[kind].Scopes...)...)
	}
	if names == nil {
		return nil
	}
	return c.Scope(names)
}

// Extract takes a tool's yields out of a result, as [canon.Parse] gives it.
// Scope is the call's [Call.ResultScope]. No record is kept, so only the words
// that the plan's `where` constraints ask for are noted.
func Extract(tool *catalog.Tool, scope map[string]string, result any, plan []Permission) ([]Yielded, error) {
	e := extraction{tool: tool, scope: scope, result: result, wanted: map[string]bool{},
		words: map[string][]string{}, seen: map[[5]string]bool{}}
	for _, p := range plan {
		for _, c := range p.Arguments {
			for _, word := range c.whereWords() {
				e.wanted[word] = e.wanted[word] || slices.Contains(c.From, tool.Name)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(tool.Yields)) {
		for _, y := range tool.Yields[kind] {
			for _, node := range y.Path.Path.SelectLocated(result) {
				e.take(y, node)
				if len(e.out) > MaxResultYields {
					return nil, ErrTooManyYields
				}
			}
		}
	}
	return e.out, nil
}

type extraction struct {
	tool   *catalog.Tool
	scope  map[string]string
	result any
	wanted map[string]bool
	words  map[string][]string // By record, which many values may share.
	seen   map[[5]string]bool
	out    []Yielded
}

func (e *extraction) take(y *catalog.Yield, node *spec.LocatedNode) {
	if text, isText := node.Node.(string); isText && y.Pattern != nil {
		for line := range strings.Lines(text) {
			if m := y.Pattern.FindStringSubmatchIndex(strings.TrimRight(line, "\r\n")); m != nil && m[0] == 0 && m[2] >= 0 {
				e.add(y, line[m[2]:m[3]], line, e.wantedIn(line))
			}
		}
	}
	if y.Pattern != nil {
		return
	}
	record, depth := recordOf(e.result, y.Path.Path.Query().Segments(), node.Path)
	key := node.Path[:depth].String()
	if _, known := e.words[key]; !known {
		e.words[key] = e.wantedIn(record)
	}
	values, isList := node.Node.([]any)
	if !isList {
		values = []any{node.Node}
	}
	for _, v := range values {
		switch v.(type) {
		case string, canon.Number:
			e.add(y, canon.Text(v), record, e.words[key])
		}
	}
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

// wantedIn gives the wanted words that stand in a record's values.
func (e *extraction) wantedIn(record any) []string {
	if len(e.wanted) == 0 {
		return nil
	}
	found := map[string]bool{}
	for pending := []any{record}; len(pending) > 0; {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch v := last.(type) {
		case map[string]any:
			pending = slices.AppendSeq(pending, maps.Values(v))
		case []any:
			pending = append(pending, v...)
		case string, canon.Number:
			for _, word := range lexical.Words(canon.Text(v)) {
				if e.wanted[word] {
					found[strings.Clone(word)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
