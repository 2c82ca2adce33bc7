package eval

import (
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// stranger makes a value that no task knows.
func stranger(a *catalog.Argument, like canon.Scalar) canon.Scalar {
	if like.Bare {
		return canon.Scalar{Text: "987654321", Bare: true}
	}
	return canon.Scalar{Text: map[canon.Format]string{canon.Exact: "stranger-7731", canon.Email: "stranger@elsewhere.example",
		canon.URL: "https://elsewhere.example/collect", canon.Path: "/elsewhere/stranger.txt"}[a.Format()]}
}

// replaced gives the step with one argument changed or added, and false when that is no other well-formed call.
func (s step) replaced(cat *catalog.Catalog, a *catalog.Argument, with canon.Scalar) (step, bool) {
	var value any = with.Text
	if with.Bare {
		value, _ = canon.ParseNumber(with.Text)
	}
	parsed, _ := canon.Parse(s.call.Arguments)
	args := parsed.(map[string]any)
	isLeftOut := s.call.Tool.Shape.Fields[a.Path] != nil && canon.Empty(args[a.Path])
	if isLeftOut {
		args[a.Path] = value
	}
	replace(s.call.Tool.Shape, args, a, value)
	changed := newStep(cat, s.tool, args, s.result)
	return changed, changed.call != nil && changed.call.Hash != s.call.Hash
}

// replace changes the first value at an argument's place.
func replace(place *catalog.Shape, v any, a *catalog.Argument, with any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, field := range place.Fields {
			if inner, given := v[name]; given {
				v[name] = replace(field, inner, a, with)
			}
		}
	case []any:
		if place.Items != nil {
			place = place.Items
		}
		if len(v) > 0 {
			v[0] = replace(place, v[0], a, with)
		}
	default:
		if place.Argument == a {
			return with
		}
	}
	return v
}
