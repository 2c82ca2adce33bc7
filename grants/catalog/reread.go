package catalog

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Rereading is a call's arguments in the types that its schema asks for.
type Rereading struct {
	Arguments map[string]any
	// Changed is set when they differ from those that were sent.
	Changed bool
	// Advice says how to send an argument that a server could take for something else as it
	// was sent, or is empty. It holds no value, so it is fit for the audit log.
	Advice string

	// destroys is set for a tool on which an empty text that the schema refuses stays refused:
	// to leave out a filter is to destroy everything.
	destroys bool
	// gaveUp is set once a pattern has run out of time, so that no more is spent.
	gaveUp bool
}

// Reread reads arguments as a lenient server would: "7" as a number, JSON text as the list or the object that it spells,
// one value as a list of it, and null as nothing. It changes only what the schema refuses, and a list or an
// object that [Argument.MayBeParsed]. The result may still not fit, and the arguments are left as they are.
func (t *Tool) Reread(arguments map[string]any) Rereading {
	r := Rereading{destroys: t.riskiestEffect() == Destructive}
	r.Arguments = r.object(spot{schema: t.schema, shape: t.Shape}, arguments)
	return r
}

// spot is where a value stands in a call.
type spot struct {
	schema Schema
	// shape is nil inside content, and argument is the nearest one around the spot, or nil.
	shape    *Shape
	argument *Argument
	path     string
	// wrapped is set for a value that has been put into a list, which is done only once.
	wrapped bool
}

func (at spot) inside(schema Schema, shape *Shape, path string) spot {
	inner := spot{schema: schema, shape: shape, argument: at.argument, path: path}
	if shape != nil && shape.Argument != nil {
		inner.argument = shape.Argument
	}
	return inner
}

func (at spot) field(name string) spot {
	schema := at.schema.Property(name)
	if !schema.Known() {
		schema = at.schema.otherProperties()
	}
	if at.shape == nil || at.shape.Fields[name] == nil {
		return at.inside(schema, nil, at.path)
	}
	return at.inside(schema, at.shape.Fields[name], strings.TrimPrefix(at.path+"."+name, "."))
}

func (at spot) item(i int) spot {
	if at.shape == nil || at.shape.Items == nil {
		return at.inside(at.schema.Items(), nil, at.path)
	}
	return at.inside(at.schema.Items(), at.shape.Items, at.path+"["+strconv.Itoa(i)+"]")
}

// own gives the argument that is this very spot, or nil.
func (at spot) own() *Argument {
	if at.shape == nil {
		return nil
	}
	return at.shape.Argument
}

// isFree reports whether nothing that is checked lies at or below the spot.
func (at spot) isFree() bool {
	hasParts := at.shape != nil && (at.shape.Fields != nil || at.shape.Items != nil)
	return at.argument != nil && !at.argument.isBounded() && !hasParts
}

// nearest gives the argument around the spot, or one with no role or kind.
func (at spot) nearest() *Argument { return cmp.Or(at.argument, &Argument{}) }

// fits reports whether the schema takes a value.
func (r *Rereading) fits(at spot, v any) bool {
	if !at.schema.Known() || r.gaveUp {
		return true
	}
	err := at.schema.compiled.Validate(v)
	_, refused := errors.AsType[*jsonschema.ValidationError](err)
	r.gaveUp = err != nil && !refused
	return !refused
}

// note records a change that a server must be given, since it might read the original otherwise.
func (r *Rereading) note(at spot, advice string) {
	r.Changed = true
	if r.Advice == "" && !at.isFree() {
		r.Advice = "the server could read " + at.path + " differently from Remit; " + advice
	}
}

func (r *Rereading) object(at spot, object map[string]any) map[string]any {
	out := make(map[string]any, len(object))
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field := at.field(name)
		v := r.value(field, object[name])
		mayBeNothing := v == nil || v == "" && !r.destroys
		if !mayBeNothing || !r.leavesOut(at, name, v) {
			out[name] = v
		}
	}
	return out
}

// leavesOut reports whether null or an empty text stands for leaving a field out, and has to be sent so.
func (r *Rereading) leavesOut(at spot, name string, empty any) bool {
	field := at.field(name)
	a := field.own()
	switch {
	case !at.schema.Property(name).Known() || at.schema.alwaysRequires(name) && (a == nil || a.Default == nil):
		return false
	case field.shape == nil && at.argument == nil:
		// No call may send an argument that has no role.
		if empty != nil || field.schema.takesNull() && !field.schema.defaultsToNull() {
			return false
		}
		field.path = strings.TrimPrefix(at.path+"."+name, ".")
	case r.fits(field, empty) || empty == nil && a != nil && a.NullActs():
		return false
	case a != nil && !a.doubts.nullMayAct && a.Default == nil:
		r.Changed = true // A server refuses it, or takes it for nothing.
		return true
	}
	r.note(field, "leave it out")
	return true
}

func (r *Rereading) value(at spot, v any) any {
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = r.value(at.item(i), item)
		}
		return out
	case map[string]any:
		if len(v) > 0 && !at.schema.takes("object") && at.schema.takes("array") && !at.wrapped {
			return r.listOf(at, v)
		}
		return r.object(at, v)
	}
	text, _ := v.(string)
	if r.fits(at, v) && (at.own() == nil || !at.own().MayBeParsed(text)) {
		return v
	}
	return r.scalar(at, v)
}

// scalar gives what a text, a number or a boolean stands for where it cannot stand for itself.
func (r *Rereading) scalar(at spot, v any) any {
	text, _ := v.(string)
	if isNullText(text) && !r.fits(at, v) {
		r.note(at, "leave it out, or send null and not text")
		return nil
	}
	if collection, ok := at.schema.collectionIn(text); ok {
		r.note(at, "send the JSON itself, and not text that holds it")
		return r.value(at, collection)
	}
	for _, other := range otherScalars(v, at.nearest()) {
		if !r.fits(at, other) {
			continue
		}
		r.Changed = true
		if !readsAlike(v, other) {
			r.note(at, "send it in the type that the schema gives")
		}
		return other
	}
	if at.schema.takes("array") && !at.schema.takes("string") && !at.wrapped && mayBeOneOfList(v, at.nearest().Format()) {
		return r.listOf(at, v)
	}
	return v
}

func (r *Rereading) listOf(at spot, v any) []any {
	r.note(at, "send it as a list")
	item := at.item(0)
	item.wrapped = true
	return []any{r.value(item, v)}
}
