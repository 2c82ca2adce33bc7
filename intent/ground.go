package intent

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// ground adds a value to a constraint if it stands in the source. What is added
// is the user's spelling, never the model's.
func (s *source) ground(c *grants.Bounds, f field, value string) bool {
	a := f.arg
	switch {
	case a.Role == catalog.Option:
		if value == "" || f.closed && !slices.Contains(f.evident, value) {
			return false
		}
		list(c, a, value)
		return true
	case a.Role == catalog.Amount:
		n, ok := number(strings.TrimFunc(value, func(r rune) bool { return unicode.Is(unicode.Sc, r) || r == ' ' }))
		if !ok || !slices.Contains(s.numbers, n) {
			return false
		}
		if c.Max == nil || canon.Compare(canon.Number(n), canon.Number(c.Max.Text)) > 0 {
			c.Max = &canon.Scalar{Text: n, Bare: true}
		}
		return true
	case a.Format() == canon.Path:
		return s.groundPath(c, a, value)
	case a.Format() != canon.Exact && s.groundAddress(c, a, value):
		return true
	default:
		return s.groundName(c, a, value)
	}
}

func (s *source) groundAddress(c *grants.Bounds, a *catalog.Argument, value string) bool {
	format := a.Format()
	value, whole := strings.CutSuffix(value, below)
	given := format.Read(value).Values
	for _, typed := range s.formatted[format] {
		reading := format.Read(typed)
		found := reading.Values
		if !reading.Sound || !format.Same(strings.TrimSuffix(found[0], "/"), strings.TrimSuffix(given[0], "/")) &&
			!format.Same(given[0], found[0]) && !format.Same(found[0], given[0]) {
			continue
		}
		if whole && format == canon.URL && format.Under(found[0], found[0]) {
			c.Under = collect(c.Under, typed)
		} else {
			list(c, a, typed)
		}
		return true
	}
	return false
}

// groundPath also takes a path that the model has joined to the workspace.
func (s *source) groundPath(c *grants.Bounds, a *catalog.Argument, value string) bool {
	value, whole := strings.CutSuffix(value, below)
	typed, ok := s.find(value, "/~")
	if relative, inside := strings.CutPrefix(value, s.workspace+"/"); !ok && inside && s.workspace != "" {
		typed, ok = s.find(relative, "/~")
	}
	if !ok || !a.Read(typed).Sound {
		return false
	}
	full := typed
	if joined := path.Join(s.workspace, typed); !canon.IsPlaced(typed) && typed[0] != '~' && s.workspace != "" && canon.Path.Under(s.workspace, joined) {
		full = joined
	}
	if whole && canon.IsPlaced(a.Read(full).Values[0]) {
		c.Under = collect(c.Under, full)
	} else {
		list(c, a, typed, full)
	}
	return true
}

// groundName leaves it to the broker to resolve a name, or to say that it cannot.
func (s *source) groundName(c *grants.Bounds, a *catalog.Argument, value string) bool {
	typed, ok := s.find(strings.TrimSpace(value), "")
	if !ok {
		typed, ok = s.find(strings.TrimLeft(value, "#@"), "")
	}
	if !ok || len(lexical.Words(typed)) == 0 {
		return false
	}
	bare := strings.TrimLeft(typed, "#@")
	byName := s.context.Names(a.Kind)
	switch {
	case byName && (len(s.context.Find(a.Kind, typed)) > 0 || !looksLikeID(bare) || bare != typed && !numeric(a)):
		if !slices.ContainsFunc(c.Name, func(n string) bool { return catalog.FoldName(n) == catalog.FoldName(typed) }) {
			c.Name = append(c.Name, typed)
		}
	case a.Format() != canon.Exact:
		return false
	case numeric(a):
		if _, err := canon.ParseNumber(bare); err != nil {
			return false
		}
		list(c, a, bare)
	default:
		// Services differ on whether #general is written with its mark.
		list(c, a, typed, bare)
	}
	return true
}

// groundContainer grants an argument in one more container, of one kind.
func (s *source) groundContainer(c *grants.Bounds, outer *catalog.Argument, name string) bool {
	in := cmp.Or(c.In, &grants.Container{Kind: outer.KindName})
	inner := grants.Bounds{OneOf: in.OneOf, Name: in.Name}
	if in.Kind != outer.KindName || !s.groundName(&inner, outer, name) {
		return false
	}
	in.OneOf, in.Name, c.In = inner.OneOf, inner.Name, in
	return true
}

// looksLikeID is true of C0123 and ENG-42, and false of team-2 and Q3 plan.
func looksLikeID(text string) bool {
	digits := 0
	for _, r := range text {
		digits += int(asWeight(unicode.IsDigit(r)))
	}
	return !strings.Contains(text, " ") && (digits > 5 || digits > 0 && text == strings.ToUpper(text))
}

func numeric(a *catalog.Argument) bool {
	return !slices.Contains(a.Types, "string") && (slices.Contains(a.Types, "integer") || slices.Contains(a.Types, "number"))
}

func list(c *grants.Bounds, a *catalog.Argument, values ...string) {
	for _, v := range values {
		_, err := canon.ParseNumber(v)
		s := canon.Scalar{Text: v, Bare: numeric(a) && err == nil || slices.Contains(a.Types, "boolean") && (v == "true" || v == "false")}
		if !slices.Contains(c.OneOf, s) {
			c.OneOf = append(c.OneOf, s)
		}
	}
}

// literals gives the values that a constraint spells out.
func literals(c grants.Bounds) []string {
	values := slices.Concat(c.Name, c.Under)
	for _, s := range c.OneOf {
		values = append(values, s.Text)
	}
	if c.Max != nil {
		values = append(values, c.Max.Text)
	}
	return values
}

// bound reports whether the bounds admit any value.
func bound(c grants.Bounds) bool { return c.Width() > grants.NoValue }
