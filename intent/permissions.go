package intent

import (
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/prompts"
)

// permissions is a list in which no permission is repeated.
type permissions []grants.Proposed

// addAction adds to the budget of an action that is there already.
func (list *permissions) addAction(p grants.Proposed) {
	i := slices.IndexFunc(*list, func(other grants.Proposed) bool { return isSame(other, p) })
	switch {
	case i < 0:
		*list = append(*list, p)
	case (*list)[i].MaxCalls != 0:
		(*list)[i].MaxCalls = min((*list)[i].MaxCalls+p.MaxCalls, prompts.MaxTimes)
	}
}

// addRead joins two reads that differ only in the places that one argument lists,
// so that one call can read both.
func (list *permissions) addRead(p grants.Proposed) {
	for i, other := range *list {
		if other.Tool != p.Tool {
			continue
		}
		if isSame(other, p) {
			return
		}
		for path, c := range p.Arguments {
			if !onlyLists(c) || !onlyLists(other.Arguments[path]) || !isSame(with(other, path, c), p) {
				continue
			}
			known := other.Arguments[path]
			joined := grants.Bounds{OneOf: union(known.OneOf, c.OneOf), Name: union(known.Name, c.Name), Under: union(known.Under, c.Under)}
			(*list)[i] = with(other, path, joined)
			return
		}
	}
	*list = append(*list, p)
}

func isSame(a, b grants.Proposed) bool {
	return a.Tool == b.Tool && a.Explore == b.Explore && a.Pasted == b.Pasted && reflect.DeepEqual(a.Arguments, b.Arguments)
}

// with gives a copy of a permission with other bounds for one argument.
func with(p grants.Proposed, path string, c grants.Bounds) grants.Proposed {
	p.Arguments = maps.Clone(p.Arguments)
	p.Arguments[path] = c
	return p
}

// onlyLists reports whether bounds spell out values or folders, and say nothing else.
func onlyLists(c grants.Bounds) bool {
	return admitsAValue(c) && reflect.DeepEqual(c, grants.Bounds{OneOf: c.OneOf, Name: c.Name, Under: c.Under})
}

func admitsAValue(c grants.Bounds) bool { return c.Width() > grants.NoValue }

// union never writes into a list, since steps share their bounds.
func union[List ~[]E, E comparable](list, more List) List {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}

// list adds values to OneOf, each in the type that the argument takes.
func list(c *grants.Bounds, a *catalog.Argument, values ...string) {
	for _, v := range values {
		_, err := canon.ParseNumber(v)
		isNumber := source.Numeric(a) && err == nil
		isBoolean := slices.Contains(a.Types, "boolean") && (v == "true" || v == "false")
		c.OneOf = union(c.OneOf, []canon.Scalar{{Text: v, Bare: isNumber || isBoolean}})
	}
}

// ordinaryValues gives an argument's default, which is filled in before a call is matched, and its usual values.
func ordinaryValues(a *catalog.Argument) (values []string) {
	if a.Default == true || a.Default == false {
		values = append(values, canon.Text(a.Default))
	}
	values = union(values, source.Leaves(a.Default))
	for _, usual := range a.Usual {
		values = union(values, []string{usual.Text})
	}
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}
