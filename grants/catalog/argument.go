package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Role is why an argument matters.
type Role string

// The roles.
const (
	Target    Role = "target"    // Who, where or what is acted on.
	Amount    Role = "amount"    // A quantity with an upper bound.
	Option    Role = "option"    // An enum or a boolean that the planner picks.
	Content   Role = "content"   // Free, unless a permission closes it.
	Forbidden Role = "forbidden" // Never sent.
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Role) UnmarshalText(text []byte) error {
	return choose(r, text, "a role", Target, Amount, Option, Content, Forbidden)
}

// Constrainable reports whether a permission must mention an argument for a
// call to use it.
func (r Role) Constrainable() bool { return r == Target || r == Amount || r == Option }

// Argument is one argument of a tool, or one place inside it.
type Argument struct {
	Role     Role   `json:"role"`
	KindName string `json:"kind,omitempty"`
	// Optional lets a call leave the argument out although it is constrained.
	Optional bool `json:"optional,omitzero"`
	// Within names the arguments that this target is one value with.
	Within []string `json:"within,omitempty"`
	// OneLine refuses a line break in content that a server writes into a
	// header, where it could add a recipient.
	OneLine bool `json:"one_line,omitzero"`
	// Below says how much of a folder's contents a call reaches. See [Argument.Reach].
	Below Reach `json:"below,omitempty"`
	// RelativeTo names the argument that holds the folder from which the server resolves this path.
	RelativeTo string `json:"relative_to,omitempty"`
	// Creates lets a plan have the agent choose a name that does not exist yet. The server must
	// refuse a name that exists, unless it is a path on Remit's disk, where Remit looks.
	Creates bool `json:"creates,omitzero"`
	// Usual holds values that mean no more than leaving the argument out, such as the branch main.
	Usual canon.List[canon.Scalar] `json:"usual,omitempty"`
	// Search is empty when the catalog does not say. See [Argument.Query].
	Search Query `json:"search,omitempty"`
	// OpenFGA is nil unless the target is an object of the operator's model.
	OpenFGA *Mapping `json:"openfga,omitzero"`

	// Path is the argument's key in the catalog.
	Path string `json:"-"`
	// Kind is nil when the catalog gives none.
	Kind *Kind `json:"-"`
	// Description, Enum, Default, Required and Types come from the tool's
	// schema. Types are those of one value, so of the elements of a list.
	Description string         `json:"-"`
	Enum        []canon.Scalar `json:"-"`
	Default     any            `json:"-"`
	Required    bool           `json:"-"`
	Types       []string       `json:"-"`
	// List is set when the argument can hold several values.
	List bool `json:"-"`

	query         Query
	scopedFolding canon.Folding
	doubts        doubts
}

// Format says how the argument's values compare.
func (a *Argument) Format() canon.Format {
	if a.Kind == nil {
		return canon.Exact
	}
	return a.Kind.Format
}

// TakesSeveral reports whether one call can give several values: in a list, where the
// schema does not rule one out, or as addresses with commas between them.
func (a *Argument) TakesSeveral() bool {
	hasNoType := len(a.Types) == 0 && len(a.Enum) == 0
	return a.List || a.Role != Content && (hasNoType || a.Format() == canon.Email)
}

func (a *Argument) isPathTarget() bool { return a.Role == Target && a.Format() == canon.Path }

// Reach is how much of what lies below a folder a call on that folder gets at.
type Reach string

// The reaches.
const (
	ReachesNothing Reach = "nothing" // The call lists, describes or makes the folder itself.
	ReachesNames   Reach = "names"   // The call lists every level.
	ReachesAll     Reach = "all"     // The call reads, moves or deletes all that is below.
	// ReachesTracked is ReachesAll for a read of a git repository, which cannot show a credential that git does not track.
	ReachesTracked Reach = "tracked"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Reach) UnmarshalText(text []byte) error {
	return choose(r, text, "a reach", ReachesNothing, ReachesNames, ReachesAll, ReachesTracked)
}

// Reach gives the argument's reach in a call with that effect. Unless the catalog
// says, a read reaches nothing below a folder, and any other call reaches all.
func (a *Argument) Reach(effect Effect) Reach {
	if a.Below == ReachesTracked {
		return ReachesAll
	}
	if effect == Read {
		return cmp.Or(a.Below, ReachesNothing)
	}
	return cmp.Or(a.Below, ReachesAll)
}

// Read reads a text as a value of the argument.
func (a *Argument) Read(text string) canon.Reading {
	if a.Role == Amount {
		return canon.ReadAmount(text)
	}
	return a.Kind.Read(text)
}

// Shape is a place in a call's arguments.
type Shape struct {
	// Argument is the role given to this place, or nil. A place with both a role
	// and parts is content whose unlisted parts are free.
	Argument *Argument
	Fields   map[string]*Shape
	Items    *Shape

	schema Schema
}

// Default gives what the server uses when a call leaves this place out, or nil.
func (s *Shape) Default() any {
	if s.Argument == nil || s.Argument.Role == Forbidden {
		return nil
	}
	return s.Argument.Default
}

var pathStep = regexp.MustCompile(`^([^\[\]]+)((?:\[\*\])*)$`)

func (t *Tool) addArgument(path string) error {
	a := t.Arguments[path]
	if a == nil || a.Role == "" {
		return errors.New("the argument has no role")
	}
	steps := strings.Split(path, ".")
	if t.schema.Property(path).Known() {
		steps = []string{path}
	}
	a.Path, a.Required = path, true
	place, outer := t.Shape, []*Shape{}
	for _, step := range steps {
		name, lists := step, 0
		if m := pathStep.FindStringSubmatch(step); m != nil {
			name, lists = m[1], len(m[2])/len("[*]")
		}
		if !place.schema.Property(name).Known() && !place.schema.Requires(name) && len(place.schema.Properties()) > 0 {
			return fmt.Errorf("input_schema has no property %q here", name)
		}
		a.Required = a.Required && place.schema.Requires(name)
		outer = append(outer, place)
		place = place.field(name)
		for range lists {
			outer = append(outer, place)
			if place.Items == nil {
				place.Items = &Shape{schema: place.schema.Items()}
			}
			place, a.List = place.Items, true
		}
	}
	for _, o := range outer {
		if o.Argument != nil && o.Argument.Role != Content {
			return fmt.Errorf("it lies inside %s, which must then be content or have no role", o.Argument.Path)
		}
	}
	place.Argument = a
	if a.KindName != "" {
		a.Kind = t.File.kind(a.KindName)
	}
	if a.Below != "" && a.Format() != canon.Path {
		return errors.New("below is for an argument whose kind has the format path")
	}
	switch {
	case a.Creates && (a.Role != Target || a.Kind == nil):
		return errors.New("creates is for a target with a kind")
	case a.Search != "" && a.Role != Content:
		return errors.New("search is for an argument with the role content")
	case len(a.Usual) > 0 && a.Role != Target && a.Role != Option:
		return errors.New("usual is for a target or an option")
	}
	place.schema.Describe(a)
	a.query = a.InferQuery()
	a.doubts = t.doubtsOf(a, place.schema, len(outer) > 1)
	t.Args = append(t.Args, a)
	return nil
}

func (s *Shape) field(name string) *Shape {
	if s.Fields == nil {
		s.Fields = map[string]*Shape{}
	}
	if s.Fields[name] == nil {
		s.Fields[name] = &Shape{schema: s.schema.Property(name)}
	}
	return s.Fields[name]
}

// checkLines finds a line break where the catalog allows none.
func (s *Shape) checkLines(v any) error {
	switch v := v.(type) {
	case string:
		if s.Argument != nil && s.Argument.OneLine && strings.ContainsAny(v, "\r\n") {
			return errors.New("it must be one line")
		}
	case []any:
		for i, item := range v {
			if err := cmp.Or(s.Items, s).checkLines(item); err != nil {
				return located.Within(err, i)
			}
		}
	case map[string]any:
		for name, field := range s.Fields {
			if err := field.checkLines(v[name]); err != nil {
				return located.Within(err, name)
			}
		}
	}
	return nil
}

// link checks Within, and tells the kind how its values are scoped.
func (a *Argument) link(t *Tool) error {
	if len(a.Within) == 0 {
		return nil
	}
	if a.Role != Target || a.Kind == nil {
		return errors.New("only a target with a kind can lie within other arguments")
	}
	for _, name := range a.Within {
		if outer := t.Arguments[name]; outer == nil || outer == a || outer.Role != Target {
			return fmt.Errorf("%q must be another target of this tool", name)
		}
	}
	a.linkCase(t)
	if !slices.ContainsFunc(a.Kind.Scopes, func(scope []string) bool { return slices.Equal(scope, a.Within) }) {
		a.Kind.Scopes = append(a.Kind.Scopes, a.Within)
	}
	return nil
}
