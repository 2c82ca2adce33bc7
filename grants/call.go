package grants

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"
	"github.com/remit/remit/internal/located"
)

// Call is a well-formed call of a known tool, in canonical form.
type Call struct {
	Tool   *catalog.Tool
	Effect catalog.Effect
	// Arguments is what must be executed. It holds what the agent sent, with its
	// targets in a form that the server can read in only one way, and no default.
	Arguments jsontext.Value
	// Rewritten names an argument that means what was checked only in the form that
	// Arguments has, or is empty. It matters where the original is passed on.
	Rewritten string
	// Hash identifies the tool and its arguments.
	Hash string
	// SweepsCredential is set by [Call.Inspect] when the call takes in a whole folder that holds a credential.
	SweepsCredential bool

	held map[*catalog.Argument]held
}

// held is what a call gives for one argument.
type held struct {
	values []value
	// gap is set when the argument is absent, null or empty in any place.
	gap bool
}

type value struct {
	canon.Scalar
	// scoped is the value with the arguments that it lies within.
	scoped string
	// sound is false for a value that only an exact grant may admit.
	sound bool
	// place is what a local path reaches, once [Call.Inspect] has looked. When it
	// could not look, place is nil and sound is false.
	place *disk.Place
	// relative is how the call wrote a path that has been joined to the folder in another argument.
	relative string
	// remitsOwn is set for a path that reaches Remit's own config, catalogs or data.
	remitsOwn bool
}

// NewCall checks arguments, as [canon.Parse] gives them, against the catalog.
// It leaves them unchanged. An error says why the call is malformed.
func NewCall(cat *catalog.Catalog, tool string, arguments map[string]any) (*Call, error) {
	c := &Call{Tool: cat.Tool(tool)}
	if c.Tool == nil {
		return nil, fmt.Errorf("%.128q is not a tool in the catalog", tool)
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	c.held = make(map[*catalog.Argument]held, len(c.Tool.Args))
	walked, err := c.walkFields(c.Tool.Shape, arguments, false)
	if err == nil {
		err = c.Tool.Validate(withDefaults(c.Tool.Shape, walked).(map[string]any))
	}
	if err != nil {
		return nil, fmt.Errorf("the arguments do not fit %s: %w", tool, err)
	}
	c.joinRelativePaths()
	c.scope()
	c.Arguments = canon.Encode(walked)
	c.Hash = Hash(tool, c.Arguments)
	c.Effect = c.Tool.EffectWith(func(path string) []string { return texts(c.Values(path)) })
	return c, nil
}

// Hash identifies a tool and its canonical arguments.
func Hash(tool string, arguments jsontext.Value) string {
	h := sha256.New()
	h.Write(canon.Encode(tool))
	h.Write(arguments)
	return hex.EncodeToString(h.Sum(nil))
}

// Values gives the canonical values of the argument at a path.
func (c *Call) Values(path string) []canon.Scalar {
	var out []canon.Scalar
	for _, v := range c.held[c.Tool.Arguments[path]].values {
		out = append(out, v.Scalar)
	}
	return out
}

// Targets gives the values of the call's targets, amounts and options by path.
// It holds no content, so it is fit for the audit log.
func (c *Call) Targets() map[string][]canon.Scalar {
	out := map[string][]canon.Scalar{}
	for a, h := range c.held {
		if a.Role.Constrainable() && len(h.values) > 0 {
			out[a.Path] = c.Values(a.Path)
		}
	}
	return out
}

// IsDryRun reports whether a switch turns a call of a tool that acts into a read.
func (c *Call) IsDryRun() bool { return c.dryRunSwitch() != nil }

func (c *Call) dryRunSwitch() *catalog.Argument {
	if c.Effect != catalog.Read {
		return nil
	}
	for _, a := range c.Tool.Args {
		if c.Tool.IsDryRunSwitch(a) && slices.Equal(texts(c.Values(a.Path)), []string{"true"}) {
			return a
		}
	}
	return nil
}

func texts(values []canon.Scalar) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = v.Text
	}
	return out
}

// walk gives the canonical form of the value at a place, and notes what each
// argument holds. Inside content, parts with no role are free.
func (c *Call) walk(place *catalog.Shape, v any, free bool) (any, error) {
	if a := place.Argument; a != nil {
		var err error
		v, err = c.hold(a, v)
		if err != nil {
			return nil, err
		}
		free = true
	}
	if place.Fields == nil && place.Items == nil {
		return v, nil
	}
	object, isObject := v.(map[string]any)
	list, isList := v.([]any)
	switch {
	case isObject && place.Fields != nil:
		return c.walkFields(place, object, free)
	case isList && place.Items != nil && len(list) > 0:
		out := make([]any, len(list))
		for i, item := range list {
			var err error
			out[i], err = c.walk(place.Items, item, free)
			if err != nil {
				return nil, located.Within(err, i)
			}
		}
		return out, nil
	case canon.Empty(v):
		c.markGaps(place)
		return v, nil
	default:
		return nil, errors.New("it does not have the shape that the catalog gives it")
	}
}

func (c *Call) walkFields(place *catalog.Shape, object map[string]any, free bool) (map[string]any, error) {
	for name := range object {
		if place.Fields[name] == nil && (!free || foldsToField(place, name)) {
			return nil, located.At([]any{name}, "the catalog does not declare this argument")
		}
	}
	out := maps.Clone(object)
	for name, field := range place.Fields {
		v, given := object[name]
		if !given {
			// The server will use its default, so that is what is checked.
			v = field.Default()
		}
		v, err := c.walk(field, v, free)
		if err != nil {
			return nil, located.Within(err, name)
		}
		if given {
			out[name] = v
		}
	}
	return out, nil
}

// withDefaults gives a value as the server will see it. Some schemas require an
// argument that has a default, and their servers take a call without it.
func withDefaults(place *catalog.Shape, v any) any {
	if list, isList := v.([]any); isList && place.Items != nil {
		filled := make([]any, len(list))
		for i, item := range list {
			filled[i] = withDefaults(place.Items, item)
		}
		return filled
	}
	object, isObject := v.(map[string]any)
	if !isObject {
		return v
	}
	filled := maps.Clone(object)
	for name, field := range place.Fields {
		if given, isGiven := object[name]; isGiven {
			filled[name] = withDefaults(field, given)
		} else if field.Default() != nil {
			filled[name] = field.Default()
		}
	}
	return filled
}

// foldsToField catches a free key that a case-blind decoder would take for a
// checked one.
func foldsToField(place *catalog.Shape, name string) bool {
	for field := range place.Fields {
		if strings.EqualFold(field, name) {
			return true
		}
	}
	return false
}

func (c *Call) markGaps(place *catalog.Shape) {
	if a := place.Argument; a != nil {
		c.held[a] = held{c.held[a].values, true}
	}
	for _, field := range place.Fields {
		c.markGaps(field)
	}
	if place.Items != nil {
		c.markGaps(place.Items)
	}
}

// hold notes an argument's values and gives their canonical form.
func (c *Call) hold(a *catalog.Argument, v any) (any, error) {
	h := c.held[a]
	list, isList := v.([]any)
	text, isText := v.(string)
	switch {
	case canon.Empty(v):
		h.gap = true
	case a.Role == catalog.Forbidden:
		if canon.Text(v) != canon.Text(a.Default) || a.Default == nil {
			return nil, errors.New("the catalog forbids this argument")
		}
	case a.Role == catalog.Content:
		h.values = append(h.values, value{Scalar: canon.ScalarOf(v)})
	case isList:
		out := make([]any, len(list))
		for i, item := range list {
			var err error
			out[i], err = c.hold(a, item)
			if err != nil {
				return nil, err
			}
		}
		return out, nil
	case isText:
		reading := a.Read(text)
		if a.RelativeTo != "" {
			reading = canon.ReadPath(text, "") // Its folder is joined to it later.
		}
		h.values = append(h.values, valuesOf(reading)...)
		if !strings.EqualFold(reading.Sent, text) {
			c.Rewritten = max(c.Rewritten, a.Path)
		}
		v = reading.Sent
	default:
		s := canon.ScalarOf(v)
		h.values = append(h.values, value{Scalar: s, scoped: s.Text, sound: a.Format() == canon.Exact})
	}
	if len(h.values) > MaxValues && a.Role != catalog.Content {
		return nil, fmt.Errorf("it has more than %d values", MaxValues)
	}
	c.held[a] = h
	return v, nil
}

func valuesOf(reading canon.Reading) []value {
	values := make([]value, len(reading.Values))
	for i, text := range reading.Values {
		values[i] = value{Scalar: canon.Scalar{Text: text}, scoped: text, sound: reading.Sound}
	}
	return values
}

// scope joins each target to the arguments that it lies within.
func (c *Call) scope() {
	for a, h := range c.held {
		if len(a.Within) == 0 {
			continue
		}
		scope := c.Scope(a.Within)
		for i, v := range h.values {
			scoped, complete := scopedValue(a.Within, scope, v.Text)
			h.values[i].scoped, h.values[i].sound = scoped, v.sound && complete
		}
	}
}

// Scope gives the value of each named argument that holds just one.
func (c *Call) Scope(names []string) map[string]string {
	scope := map[string]string{}
	for _, name := range names {
		if values := slices.Compact(texts(c.Values(name))); len(values) == 1 {
			scope[name] = values[0]
		}
	}
	return scope
}

var escapeScope = strings.NewReplacer("%", "%25", "/", "%2F")

// scopedValue writes issue 7 of acme's repository web as acme/web/7.
func scopedValue(names []string, scope map[string]string, text string) (scoped string, complete bool) {
	complete = true
	for _, name := range names {
		scoped += escapeScope.Replace(scope[name]) + "/"
		complete = complete && scope[name] != ""
	}
	return scoped + text, complete
}
