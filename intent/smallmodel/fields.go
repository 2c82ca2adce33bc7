package smallmodel

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/source"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/prompts"
)

// field is an argument as it is put to the model.
type field struct {
	prompts.Field
	arg *catalog.Argument
	// evident are the values that code found for it.
	evident []string
	// closed is set when code can find all the values that would be accepted.
	closed bool
	// pool holds the values that the model chooses among.
	pool []string
}

// open reports whether the pool leaves a choice. A number may be no amount at all.
func (f field) open() bool {
	return len(f.pool) > 1 || len(f.pool) == 1 && f.arg.Role != catalog.Target
}

// answerable is false when no answer could be grounded.
func (f field) answerable() bool { return !f.closed || len(f.evident)+len(f.Lookups) > 0 }

func (d *planning) fields(t *tool) (fields []field) {
	for _, a := range t.Args {
		if a.Role.Constrainable() {
			f := d.field(t, a)
			f.pool = d.pool(t, f)
			fields = append(fields, f)
		}
	}
	// A model answers in order, and should place the main values first.
	slices.SortStableFunc(fields, func(a, b field) int { return int(asWeight(source.Needed(b.arg)) - asWeight(source.Needed(a.arg))) })
	return fields
}

func (d *planning) field(t *tool, a *catalog.Argument) field {
	f := field{Field: prompts.Field{Name: prompts.FieldName(a.Path)}, arg: a}
	switch format := a.Format(); {
	case a.Role == catalog.Option:
		f.evident = source.Choices(a)
		f.closed = len(f.evident) > 0
		if f.closed {
			f.Hints = []string{strings.Join(f.evident, " or ")}
		}
	case a.Role == catalog.Amount:
		f.evident, f.closed, f.Hints = d.src.Numbers, true, []string{"a number"}
	case a.Kind != nil:
		f.evident = d.src.Evident(a.Kind)
		f.closed = a.Kind.Lookup == nil && (format == canon.Email || format == canon.URL)
		if !slices.Contains(lexical.NameWords(a.Path), strings.ToLower(a.Kind.Name)) {
			f.Hints = []string{strings.Join(lexical.NameWords(a.Kind.Name), " ")}
		}
		if d.src.Context.Names(a.Kind) {
			f.Hints = append(f.Hints, "its name will do")
		}
	}
	if !source.Needed(a) {
		f.Hints = append(f.Hints, "optional")
	}
	if a.Role != catalog.Option {
		f.Lookups = names(slices.DeleteFunc(suppliers(d.shown, a), func(s *tool) bool {
			return s == t || s.acts && !slices.Contains(d.listed.Actions, s.Name)
		}))
	}
	return f
}
