package grants

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/lexical"
)

// fromKey is `from`, with `field`, `where` and `percent`. It admits what other tools have yielded in the task.
type fromKey struct{}

func (fromKey) width(b *Bounds) Width { return widthIf(len(b.From) > 0, YieldedValues) }

func (fromKey) validate(b *Bounds, a *catalog.Argument, cat *catalog.Catalog) error {
	if len(b.From) == 0 && (b.Field != "" || len(b.Where) > 0) {
		return errors.New("field and where need from")
	}
	if b.Percent != nil && (len(b.From) == 0 || a.Role != catalog.Amount || !isAmount(b.Percent.Text)) {
		return errors.New("percent needs from, an argument with the role amount, and a number from 0 up")
	}
	if slices.ContainsFunc(b.Where, lacksWords) {
		return errors.New("where needs words")
	}
	for _, source := range b.From {
		tool := cat.Tool(source)
		if tool == nil || !tool.Supplies(a.Kind) {
			return fmt.Errorf("from: %.80q is not a tool that yields this argument's kind", source)
		}
	}
	if b.Field != "" && b.catalogField(a, cat) == "" {
		return fmt.Errorf("field: %.80q is not a path that those tools yield", b.Field)
	}
	return nil
}

// catalogField gives Field as the catalog writes it, or "" when there is no such yield.
func (b *Bounds) catalogField(a *catalog.Argument, cat *catalog.Catalog) string {
	for _, source := range b.From {
		for _, y := range cat.Tool(source).Yields[a.Kind.Name] {
			if slices.Contains([]string{b.Field, "$." + b.Field, "$" + b.Field}, y.Field()) {
				return y.Field()
			}
		}
	}
	return ""
}

func (fromKey) grant(proposed *Bounds, granted *Constraint, ad argumentAdmission) {
	granted.From, granted.Where, granted.Percent = proposed.From, proposed.Where, proposed.Percent
	if proposed.Field != "" {
		granted.Field = proposed.catalogField(ad.argument, ad.Catalog)
	}
}

func (fromKey) admits(c *Constraint, v value, m *matching) bool {
	// A listing vouches for a link's name, and not for where it leads.
	if len(c.From) == 0 || !v.sound || !v.staysIn(path.Dir(v.Text)) {
		return false
	}
	if m.yielded == nil {
		m.yielded = c.yieldsLike(m)
	}
	format, scoped := m.argument.Format(), m.argument.Folding().Fold(v.scoped)
	return slices.ContainsFunc(m.yielded[format.Key(scoped)], func(granted string) bool { return format.Same(granted, scoped) })
}

// yieldsLike finds the yields that could admit each of the argument's values. It reads
// the yields once for all the values, since both may run to thousands.
func (c *Constraint) yieldsLike(m *matching) map[string][]string {
	format, folding, byKey := m.argument.Format(), m.argument.Folding(), map[string][]string{}
	for _, v := range m.values {
		byKey[format.Key(folding.Fold(v.scoped))] = nil
	}
	for y := range c.drawsOn(m.argument, m.yields) {
		folded := folding.Fold(y.Value)
		key := format.Key(folded)
		if alike, wanted := byKey[key]; wanted {
			byKey[key] = append(alike, folded)
		}
	}
	return byKey
}

// drawsOn gives the yields that pass the constraint's From, Field and Where.
func (c *Constraint) drawsOn(a *catalog.Argument, yields []Yielded) iter.Seq[*Yielded] {
	return func(take func(*Yielded) bool) {
		where := c.whereWords()
		for i := range yields {
			y := &yields[i]
			fromSource := y.Kind == a.KindName && slices.Contains(c.From, y.Tool) && y.Field != createdField && (c.Field == "" || c.Field == y.Field)
			lacksWord := func(word string) bool { return !slices.Contains(y.Words, word) }
			if fromSource && !slices.ContainsFunc(where, lacksWord) && !take(y) {
				return
			}
		}
	}
}

func (c *Constraint) whereWords() (words []string) {
	for _, filter := range c.Where {
		words = append(words, lexical.Words(filter)...)
	}
	return words
}

func (fromKey) words(c *Constraint, a *catalog.Argument, w wording) (phrases []phrase) {
	for _, source := range c.From {
		phrases = append(phrases, w.yieldedBy(source, c, a))
	}
	return phrases
}

// yieldedBy words the values that come out of one tool's results.
func (w wording) yieldedBy(source string, c *Constraint, a *catalog.Argument) (p phrase) {
	subject, fields := w.subjectOf(source, either(a)), w.fieldsOf(source, c, a)
	switch {
	case len(subject) > 0 && len(fields) > 0:
		p = say(join(fields, either(a)), " of ", subject)
	case a.Role == catalog.Amount:
		p = say("the largest amount that ", source, " returns")
	default:
		p = say(stress("any "+english.Noun(a)), " that ", source, " returns")
	}
	if c.Field != "" && (len(subject) == 0 || len(fields) == 0) {
		p = say(p, " in ", display.Visible(strings.TrimPrefix(c.Field, "$.")))
	}
	if len(subject) > 0 && len(fields) == 0 {
		p = say(p, " for ", subject)
	}
	if len(c.Where) > 0 {
		p = say(p, " in a record that mentions ", literal(strings.Join(c.Where, " ")))
	}
	if c.Percent != nil {
		p = say(stress(c.Percent.Text+"%"), " of ", p)
	}
	if a.Role == catalog.Amount {
		return upTo(p, a)
	}
	return p
}

// subjectOf lists all that the plan lets a source be asked about, as in "Website or Mobile".
// It is empty unless each of the source's permissions lists the values of just one target.
func (w wording) subjectOf(source, conjunction string) phrase {
	if w.Steerable(source, w.plan) {
		return nil
	}
	var subjects []phrase
	for _, p := range w.plan {
		if p.Tool != source || p.Explore {
			continue
		}
		tool := w.toolOf(&p)
		if tool == nil || len(p.Arguments) != 1 || len(filledTargets(tool, &p)) != 1 || len(p.Free) > 0 {
			return nil
		}
		target := filledTargets(tool, &p)[0]
		c := p.Arguments[target.Path]
		if c.admitsUnlisted() {
			return nil
		}
		subject := say(join(w.ways(target, &c), conjunction), w.exceptions(target, &c))
		if !slices.ContainsFunc(subjects, func(seen phrase) bool { return slices.Equal(seen, subject) }) {
			subjects = append(subjects, subject)
		}
	}
	return join(subjects, conjunction)
}

// plainField matches a field of the result, or the identity of one: $.budget, $.members[*].email.
var plainField = regexp.MustCompile(`^\$\.(\w+)(\[\*\])?(\.(?:id|name|email|address|login|url|path))?$`)

const anyOfThe = "any of the "

// fieldsOf names each field that a constraint draws on, as in "the lead". It gives
// none unless it can name them all.
func (w wording) fieldsOf(source string, c *Constraint, a *catalog.Argument) (fields []phrase) {
	tool := w.Catalog.Tool(source)
	if tool == nil {
		return nil
	}
	for _, y := range tool.Yields[a.KindName] {
		if c.Field != "" && c.Field != y.Field() {
			continue
		}
		m := plainField.FindStringSubmatch(y.Field())
		switch {
		case m == nil || y.Pattern != nil:
			return nil
		case m[2] != "":
			fields = append(fields, say(anyOfThe, english.Label(m[1])))
		default:
			fields = append(fields, say("the ", english.Label(m[1])))
		}
	}
	return fields
}

// yieldsNamedValues reports whether the words for a constraint name each value that it draws on,
// as "the lead of Website" does. A source that is asked about anything yields any number of leads.
func (w wording) yieldsNamedValues(c *Constraint, a *catalog.Argument) bool {
	isUnnumbered := func(source string) bool {
		isMany := func(field phrase) bool { return strings.HasPrefix(field.String(), anyOfThe) }
		fields := w.fieldsOf(source, c, a)
		return len(w.subjectOf(source, either(a))) == 0 || len(fields) == 0 || slices.ContainsFunc(fields, isMany)
	}
	return !slices.ContainsFunc(c.From, isUnnumbered)
}
