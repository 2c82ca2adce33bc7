package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/lexical"
)

// doubts says which values that fit an argument's schema a server may take for something else.
type doubts struct {
	// parsesNull and parsesCollection are set where the schema takes those as well as text.
	// Some versions of Python's SDK then read text as JSON where they can, and other servers do not.
	parsesNull, parsesCollection bool
	// nullMayAct is set where a server could do something for null that it does not do when the argument is left out.
	nullMayAct bool
	// nullActs is set when the schema also lets null through to the server, or tells of it.
	nullActs bool
}

// creatingVerbs name the tools that have nothing to clear.
var creatingVerbs = lexical.SetOf("create add new insert append send post reply forward draft upload")

// changingVerbs outweigh them, as in create_or_update_file and update_post.
var changingVerbs = lexical.SetOf("update edit set patch modify change upsert save replace assign move")

var mentionsNull = regexp.MustCompile(`(?i)\bnull\b[^.]*\b(clear|remov|unset|unassign|reset|delet)|\b(clear|remov|unset|unassign|reset|delet)[^.]*\bnull\b`)

// doubtsOf works out the doubts of an argument that has been described.
func (t *Tool) doubtsOf(a *Argument, schema Schema, nested bool) (d doubts) {
	nullable := schema.takesNull()
	if a.isBounded() {
		takesAny := len(a.Types)+len(a.Enum) == 0
		d.parsesNull = nullable || takesAny
		d.parsesCollection = schema.takes("array", "object") || takesAny
	}
	words := lexical.NameWords(t.UpstreamName)
	creates := creatingVerbs.HasAny(words) && !changingVerbs.HasAny(words)
	// In an object of changes, a field that defaults to null is still cleared by one.
	isDefault := schema.defaultsToNull() && !nested
	overrides := !canon.Empty(a.Default) && a.Default != false
	acts := t.riskiestEffect() != Read
	d.nullMayAct = acts && !isDefault && (overrides || !creates)
	// OpenAI's strict schemas require every argument, and null is then the only way to leave one out.
	standsForAbsent := a.Required && !overrides
	d.nullActs = d.nullMayAct && (nullable && !standsForAbsent || mentionsNull.MatchString(a.Description))
	return d
}

// riskiestEffect is that of any call of the tool.
func (t *Tool) riskiestEffect() Effect {
	riskiest := t.Effect
	for _, byValue := range t.EffectBy {
		for _, effect := range byValue {
			riskiest = Riskier(riskiest, effect)
		}
	}
	return riskiest
}

func (s Schema) defaultsToNull() bool {
	for _, b := range s.branches() {
		if b.Extensions[nullDefaultName] != nil {
			return true
		}
	}
	return false
}

// isBounded reports whether the catalog or the ceiling has a say in the argument's values.
func (a *Argument) isBounded() bool { return a.Role != Content || a.Kind != nil || a.OneLine }

// NullActs reports whether null is a value of the argument, and no way to leave it out: it may clear a field, or set a default aside.
func (a *Argument) NullActs() bool { return a.doubts.nullActs }

// TakesUnlistedNull reports whether the place takes null on the word of its description, although its type does not list null.
func (s *Shape) TakesUnlistedNull() bool {
	return s.Argument != nil && s.Argument.NullActs() && !s.schema.takesNull()
}

// MayBeParsed reports whether some servers take a text for itself, and others for the JSON that it spells.
func (a *Argument) MayBeParsed(text string) bool {
	if a.doubts.parsesNull && isNullText(text) {
		return true
	}
	return a.doubts.parsesCollection && startsCollection(text) && collectionText.MatchString(text)
}

// startsCollection spares nearly every text the regular expression.
func startsCollection(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && slices.Contains([]byte("[{"), text[0])
}
