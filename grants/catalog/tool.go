package catalog

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/internal/located"
)

// Effect is what a call can do to the world.
type Effect string

// The effects, from the mildest. Fetch reaches a URL of the caller's choice.
const (
	Read        Effect = "read"
	Fetch       Effect = "fetch"
	Write       Effect = "write"
	Destructive Effect = "destructive"
)

var effects = []Effect{Read, Fetch, Write, Destructive}

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *Effect) UnmarshalText(text []byte) error { return choose(e, text, "an effect", effects...) }

// Riskier gives the riskier of two effects. Any effect beats the zero value.
func Riskier(a, b Effect) Effect {
	if slices.Index(effects, b) > slices.Index(effects, a) {
		return b
	}
	return a
}

// Tool is one operation that an agent can call.
type Tool struct {
	// Name includes the catalog's prefix once the catalog is parsed.
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Phrases holds the ways to put the tool to a person, of which the first that fits a permission is used.
	Phrases canon.List[Phrase] `json:"phrase,omitempty"`
	Effect  Effect             `json:"effect"`
	// EffectBy maps an option's values to the effect that replaces Effect.
	EffectBy map[string]map[string]Effect `json:"effect_by,omitempty"`
	// Audience is empty when the tool has its catalog's. See [Tool.SeenBy].
	Audience Audience `json:"audience,omitempty"`
	// SendsText is false for a public read whose text reaches no outsider, such as a clock's.
	SendsText *bool `json:"sends_text,omitzero"`
	// Sensitive is set for a read that shows more than others in its place can see, such as a public repository's
	// leaked secrets. It does not come with its place, and its mark holds back an action in that place too.
	Sensitive bool `json:"sensitive,omitzero"`
	// Needs names, without the prefix, the tools that come with this one, as staging comes with a commit.
	Needs       []string       `json:"needs,omitempty"`
	InputSchema jsontext.Value `json:"input_schema,omitzero"`
	// Arguments gives roles by name or by path, such as files[*].path. An
	// argument with no role is refused in a call.
	Arguments map[string]*Argument `json:"arguments,omitempty"`
	// Yields lists, by kind, the result fields that the service vouches for.
	Yields map[string]canon.List[*Yield] `json:"yields,omitempty"`
	// Pin is the [Listed.Pin] of the upstream's tool as the operator accepted it.
	Pin string `json:"pin,omitempty"`

	// UpstreamName is Name without the prefix.
	UpstreamName string `json:"-"`
	File         *File  `json:"-"`
	// Args holds Arguments in the order of their paths.
	Args []*Argument `json:"-"`
	// Shape arranges Arguments as the tree that a call's arguments follow.
	Shape *Shape `json:"-"`

	schema Schema
}

var toolName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// CheckName says why a text cannot be a tool's name, or the start of one.
func CheckName(name string) error {
	if !toolName.MatchString(name) {
		return fmt.Errorf("%.40q is not a tool name: use 1 to 128 letters, digits, _, - and dots", name)
	}
	return nil
}

func (t *Tool) prepare(f *File) (err error) {
	t.File, t.UpstreamName, t.Name = f, t.Name, f.Prefix+t.Name
	if err := cmp.Or(CheckName(t.UpstreamName), CheckName(t.Name)); err != nil {
		return located.Within(err, "name")
	}
	if t.Effect == "" {
		return located.At(nil, "%s has no effect; give it one of %v", t.Name, effects)
	}
	t.schema, err = CompileSchema(t.InputSchema)
	if err == nil && t.Pin == "" {
		err = t.schema.unread // The operator wrote this schema, and may count on the rule.
	}
	if err != nil {
		return located.Within(err, "input_schema")
	}
	t.Shape = &Shape{schema: t.schema}
	for _, path := range slices.Sorted(maps.Keys(t.Arguments)) {
		if err := t.addArgument(path); err != nil {
			return located.Within(err, "arguments", path)
		}
	}
	for _, name := range t.schema.compiled.Required {
		if t.Shape.Fields[name] == nil {
			return located.At([]any{"arguments"}, "%s requires %q, so it needs a role", t.Name, name)
		}
	}
	for _, a := range t.Args {
		if err := a.link(t); err != nil {
			return located.Within(err, "arguments", a.Path, "within")
		}
		if folder := t.Arguments[a.RelativeTo]; a.RelativeTo != "" && (folder == nil || folder == a || !folder.isPathTarget() || !a.isPathTarget()) {
			return located.At([]any{"arguments", a.Path, "relative_to"}, "this and %.80q must be two targets whose kind has the format path", a.RelativeTo)
		}
		if a.OpenFGA != nil {
			if err := a.OpenFGA.prepare(a, f); err != nil {
				return located.Within(err, "arguments", a.Path, "openfga")
			}
		}
	}
	for _, phrase := range t.Phrases {
		if err := phrase.check(t); err != nil {
			return located.Within(err, "phrase")
		}
	}
	for path, byValue := range t.EffectBy {
		if a := t.Arguments[path]; a == nil || a.Role != Option {
			return located.At([]any{"effect_by", path}, "%q must be an argument with the role option", path)
		}
		for value, effect := range byValue {
			if effect == "" {
				return located.At([]any{"effect_by", path, value}, "give it one of %v", effects)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Yields)) {
		for i, y := range t.Yields[kind] {
			if err := y.prepare(f.kind(kind)); err != nil {
				return located.Within(err, "yields", kind, i)
			}
		}
	}
	return nil
}

// EffectWith gives the riskiest effect of a call whose options hold the values
// that options returns for a path; nil stands for an option left out.
func (t *Tool) EffectWith(options func(path string) []string) Effect {
	var chosen Effect
	for path, byValue := range t.EffectBy {
		values := options(path)
		if len(values) == 0 {
			chosen = Riskier(chosen, t.Effect)
		}
		for _, value := range values {
			effect := byValue[value]
			if effect == "" {
				effect = t.nearestEffect(byValue, value)
			}
			chosen = Riskier(chosen, effect)
		}
	}
	if chosen == "" {
		return t.Effect
	}
	return chosen
}

// HasDryRun reports whether a switch can make a call only show what it would change.
func (t *Tool) HasDryRun() bool { return slices.ContainsFunc(t.Args, t.IsDryRunSwitch) }

// IsDryRunSwitch reports whether setting an argument to true turns a call of a tool that acts into a read.
func (t *Tool) IsDryRunSwitch(a *Argument) bool {
	return t.Effect != Read && t.EffectBy[a.Path]["true"] == Read
}

// nearestEffect assumes that the service may read "Delete" as "delete".
func (t *Tool) nearestEffect(byValue map[string]Effect, value string) Effect {
	effect := t.Effect
	for listed, e := range byValue {
		if slices.Equal(lexical.Words(listed), lexical.Words(value)) {
			effect = Riskier(effect, e)
		}
	}
	return effect
}

// Supplies reports whether the tool's results yield values of a kind.
func (t *Tool) Supplies(k *Kind) bool {
	return k != nil && len(t.Yields[k.Name]) > 0 && t.File.Kinds[k.Name].Is(k)
}
