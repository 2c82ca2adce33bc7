package intent

import (
	"cmp"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// maxGuessed bounds the look-ups that are granted on slight evidence.
const maxGuessed = 12

// takes goes before a kind in a topic, which no term can be mistaken for.
const takes = "takes "

// lookups gives the reads that the request needs. An unsure model forgets
// many, so it also gets those that the prompt names, and then the likeliest of the
// rest while fewer than half of all reads are granted.
func (d *planning) lookups(actions []action) (chosen []*tool) {
	reads := slices.DeleteFunc(slices.Clone(d.shown), func(t *tool) bool { return t.acts })
	if !d.sure {
		chosen = d.namedLookups()
		if len(d.Earlier) > 0 {
			return chosen
		}
	}
	for _, t := range reads {
		if slices.Contains(d.listed.Lookups, t.Name) && !slices.Contains(chosen, t) {
			chosen = append(chosen, t)
		}
	}
	if d.sure {
		return chosen
	}
	topic := set{}
	for _, t := range chosen {
		topic.Add(t.objects...)
		for _, a := range t.Args {
			topic.Add(takes + a.KindName)
		}
	}
	for _, a := range actions {
		topic.Add(a.objects...)
	}
	// A request for information that names no look-up must still need one.
	blind := len(actions)+len(d.namedLookups()) == 0 && slices.ContainsFunc(d.reading.clauses, func(c *clause) bool { return !c.negated })
	for _, t := range d.byRelevance(reads, topic) {
		if len(chosen) < min(len(reads)/2, maxGuessed) && (blind || d.relevance(t, topic) > 0) && !slices.Contains(chosen, t) {
			chosen = append(chosen, t)
		}
	}
	return chosen
}

// namedLookups gives the reads that the prompt speaks of, or holds a target for.
func (d *planning) namedLookups() (named []*tool) {
	for _, t := range d.shown {
		holdsTarget := slices.ContainsFunc(t.Args, func(a *catalog.Argument) bool { return needed(a) && len(d.source.evident(a.Kind)) > 0 })
		if !t.acts && (holdsTarget || d.reading.terms.HasAny(t.objects)) {
			named = append(named, t)
		}
	}
	return named
}

// relevance scores a read by the prompt's terms, and by those of the tools chosen so far.
func (d *planning) relevance(t *tool, topic set) (score float64) {
	for _, term := range t.objects {
		score += 2*asWeight(d.reading.terms[term]) + asWeight(topic[term])
	}
	for _, term := range t.about {
		score += asWeight(d.reading.terms[term] && !getting.spoken[term])
	}
	for kind := range t.Yields {
		score += 0.5 * asWeight(topic[takes+kind])
	}
	return score + asWeight(slices.Contains(d.listed.Lookups, t.Name))
}

// byRelevance breaks a tie in favour of the read that returns more kinds of record.
func (d *planning) byRelevance(tools []*tool, topic set) []*tool {
	return slices.SortedStableFunc(slices.Values(tools), func(a, b *tool) int {
		return cmp.Or(cmp.Compare(d.relevance(b, topic), d.relevance(a, topic)), len(b.Yields)-len(a.Yields))
	})
}

// grantLookups grants the chosen reads, and those that the actions draw on.
func (d *planning) grantLookups(chosen []*tool, actions []grants.Proposed) (permissions []grants.Proposed) {
	wanted, actedOn := set{}, set{}
	wanted.Add(names(chosen)...)
	for _, p := range actions {
		wanted.Add(p.Sources()...)
		for _, c := range p.Arguments {
			for _, v := range literals(c) {
				actedOn[catalog.FoldName(v)] = true
			}
		}
	}
	for _, t := range d.shown {
		if t.acts || !wanted[t.Name] {
			continue
		}
		p := grants.Proposed{Tool: t.Name, Arguments: map[string]grants.Bounds{}}
		var values []string
		for _, a := range t.Args {
			if a.Role.Constrainable() {
				p.Arguments[a.Path] = d.pin(a, chosen, actedOn)
				values = append(values, literals(p.Arguments[a.Path])...)
			}
		}
		p.Serves = d.reading.serves(t, values)
		permissions = append(permissions, p)
	}
	return permissions
}

// pin confines a read to what the prompt names, where that cannot be mistaken:
// to the workspace, or to names from a directory, unless each of them is only
// where an action goes.
func (d *planning) pin(a *catalog.Argument, chosen []*tool, actedOn set) (c grants.Bounds) {
	switch {
	case a.Role != catalog.Target || a.Kind == nil || !needed(a):
	case a.Format() == canon.Path && d.source.workspace != "":
		c.Under = []string{d.source.workspace}
		for _, typed := range d.source.formatted[canon.Path] {
			if typed != d.source.workspace {
				d.source.groundPath(&c, a, typed)
				d.source.groundPath(&c, a, typed+below)
			}
		}
	case !d.reading.sweeping && a.Kind.Lookup == nil:
		named := d.source.named(a.Kind)
		if slices.ContainsFunc(named, func(name string) bool { return !actedOn[catalog.FoldName(name)] }) {
			c.Name = named
			if d.sure {
				c.From = names(suppliers(chosen, a))
			}
		}
	}
	c.Any = !bound(c)
	return c
}
