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
	// Retyped is set when an argument was read as another type, and a server could take the
	// original for something else. It says how to send it, and matters where the original is passed on.
	Retyped string
	// Hash identifies the tool and its arguments.
	Hash string
	// SweepsCredential is set by [Call.Inspect] when the call takes in a whole folder that holds a credential.
	SweepsCredential bool

	held map[*catalog.Argument]held
	// doubtful is set when an argument is text that some servers parse as JSON.
	doubtful bool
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
	// twoWays is set for a null that acts, and for a text that some servers parse. Neither is sound, even as content.
	twoWays bool
	// place is what a local path reaches, once [Call.Inspect] has looked. When it
	// could not look, place is nil and sound is false.
	place *disk.Place
	// relative is how the call wrote a path that has been joined to the folder in another argument.
	relative string
	// remitsOwn is set for a path that reaches Remit's own config, catalogs or data.
	remitsOwn bool
}

// NewCall checks arguments, as [canon.Parse] gives them, against the catalog.
// It leaves them unchanged. Where they do not fit as they are, they are read as a lenient server
// would read them, and that reading is checked and sent. An error says why the call is malformed.
func NewCall(cat *catalog.Catalog, tool string, arguments map[string]any) (*Call, error) {
	t := cat.Tool(tool)
	if t == nil {
		return nil, fmt.Errorf("%.128q is not a tool in the catalog", tool)
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	c, err := readCall(t, arguments)
	if err == nil && !c.doubtful {
		return c, nil
	}
	again := t.Reread(arguments)
	if !again.Changed {
		return c, err
	}
	// JSON that was inside text may be nested deeper than a call may be.
	if _, err := canon.Parse(canon.Encode(again.Arguments)); err != nil {
		return nil, fmt.Errorf("the arguments do not fit %s: %w", tool, err)
	}
	c, err = readCall(t, again.Arguments)
	if err != nil {
		return nil, err
	}
	c.Retyped = again.Advice
	return c, nil
}

// readCall takes arguments in the very types that they have.
func readCall(tool *catalog.Tool, arguments map[string]any) (*Call, error) {
	c := &Call{Tool: tool, held: make(map[*catalog.Argument]held, len(tool.Args))}
	walked, err := c.walkFields(c.Tool.Shape, arguments, false)
	if err == nil {
		err = c.Tool.Validate(withDefaults(c.Tool.Shape, walked).(map[string]any))
	}
	if err != nil {
		return nil, fmt.Errorf("the arguments do not fit %s: %w", tool.Name, err)
	}
	c.joinRelativePaths()
	c.scope()
	c.Arguments = canon.Encode(walked)
	c.Hash = Hash(tool.Name, c.Arguments)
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
		v, err = c.holdWhole(a, v)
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
		if !given && v == nil {
			c.markGaps(field)
			continue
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
		switch given, isGiven := object[name]; {
		case isGiven && given == nil && field.TakesUnlistedNull():
			delete(filled, name)
		case isGiven:
			filled[name] = withDefaults(field, given)
		case field.Default() != nil:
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

// holdWhole is [Call.hold] for all that a call gives for an argument. Only an exact grant admits a null
// that acts, or a text that some servers parse.
func (c *Call) holdWhole(a *catalog.Argument, v any) (any, error) {
	text, isText := v.(string)
	mayBeParsed := isText && a.MayBeParsed(text)
	if !mayBeParsed && (v != nil || !a.NullActs()) {
		return c.hold(a, v)
	}
	c.doubtful = c.doubtful || mayBeParsed
	if a.Role == catalog.Forbidden {
		return nil, errForbidden
	}
	return v, c.keep(a, value{Text: canon.Text(v), scoped: canon.Text(v), twoWays: true})
}

var errForbidden = errors.New("the catalog forbids this argument")

// keep adds to an argument's values.
func (c *Call) keep(a *catalog.Argument, values ...value) error {
	h := c.held[a]
	h.values = append(h.values, values...)
	c.held[a] = h
	if len(h.values) > MaxValues && a.Role != catalog.Content {
		return fmt.Errorf("it has more than %d values", MaxValues)
	}
	return nil
}

// hold notes an argument's values and gives their canonical form.
func (c *Call) hold(a *catalog.Argument, v any) (any, error) {
	list, isList := v.([]any)
	text, isText := v.(string)
	switch {
	case canon.Empty(v):
		c.held[a] = held{c.held[a].values, true}
		return v, nil
	case a.Role == catalog.Forbidden:
		if canon.Text(v) != canon.Text(a.Default) || a.Default == nil {
			return nil, errForbidden
		}
		return v, nil
	case a.Role == catalog.Content:
		return v, c.keep(a, value{Scalar: canon.ScalarOf(v)})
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
		if !strings.EqualFold(reading.Sent, text) {
			c.Rewritten = max(c.Rewritten, a.Path)
		}
		return reading.Sent, c.keep(a, valuesOf(reading)...)
	default:
		s := canon.ScalarOf(v)
		return v, c.keep(a, value{Scalar: s, scoped: s.Text, sound: a.Format() == canon.Exact})
	}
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
