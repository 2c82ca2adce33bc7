package grants

import (
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/english"
	"github.com/remit/remit/internal/display"
)

// Mark records that a task has read private data which its request did not ask for. The
// zero value stands for reads that there was no room to list.
type Mark struct {
	Tool string `json:"tool,omitempty"`
	// Call is the hash of the read.
	Call string `json:"call,omitempty"`
	// Place identifies where the read looked, or is empty when that is not one place.
	Place string `json:"place,omitempty"`
	// Targets holds the first few values of each target and search, clipped.
	Targets Targets `json:"targets,omitempty"`
	// Credential is set when the read took in a folder that holds a credential.
	Credential bool `json:"credential,omitzero"`
}

// maxMarkedValues bounds the values of one argument that a mark lists.
const maxMarkedValues = 10

// Mark gives the mark that the call leaves when it is looking around.
func (c *Call) Mark() Mark {
	m := Mark{Tool: c.Tool.Name, Call: c.Hash, Targets: Targets{}, Credential: c.SweepsCredential}
	if !c.SweepsCredential && !c.Tool.Sensitive && !c.searches() {
		m.Place = c.place((*catalog.Kind).Fold)
	}
	for a, h := range c.held {
		if a.Role != catalog.Target && a.Query() == catalog.NoQuery {
			continue
		}
		for _, v := range h.values[:min(len(h.values), maxMarkedValues)] {
			m.Targets[a.Path] = append(m.Targets[a.Path], canon.Scalar{Text: display.Clip(v.Text, maxShown)})
		}
		if len(h.values) > maxMarkedValues {
			m.Targets[a.Path] = append(m.Targets[a.Path], canon.Scalar{Text: "… and more"})
		}
	}
	return m
}

// searches reports whether the call has the text of a search, which can name another place than its targets do.
func (c *Call) searches() bool {
	return slices.ContainsFunc(c.Tool.Args, func(a *catalog.Argument) bool { return a.Query() != catalog.NoQuery && len(c.held[a].values) > 0 })
}

// place identifies where a call reads or acts: its catalog, and those of its targets that are not merely something inside another.
func (c *Call) place(spell func(*catalog.Kind, string) string) string {
	targets := map[string]any{}
	for a, h := range c.held {
		if a.Role == catalog.Target && len(h.values) > 0 && (len(a.Within) == 0 || holdsOthers(c.Tool.File, a.Path)) {
			spelled := make([]string, len(h.values))
			for i, v := range h.values {
				spelled[i] = spell(a.Kind, v.Text)
			}
			targets[a.Path] = fmt.Sprintf("%q", spelled)
		}
	}
	if len(targets) == 0 {
		return ""
	}
	return Hash(c.Tool.File.Name, canon.Encode(targets))
}

// holdsOthers reports whether any of a catalog's values lie within the argument of that name.
func holdsOthers(file *catalog.File, path string) bool {
	for _, kind := range file.Kinds {
		if slices.Contains(slices.Concat(kind.Scopes...), path) {
			return true
		}
	}
	return false
}

// Leaving gives the marks whose data a call could take to a place other than the one that it was read in.
func (c *Call) Leaving(marks []Mark) []Mark {
	if len(marks) == 0 || !c.IsWayOut() {
		return nil
	}
	// A mark that was left before its catalog said that case does not count holds the place as it was written.
	folded, written := c.place((*catalog.Kind).Fold), c.place(func(_ *catalog.Kind, text string) string { return text })
	return slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return m.Place != "" && (m.Place == folded || m.Place == written) })
}

// IsWayOut reports whether the call hands anything to anyone but the user.
func (c *Call) IsWayOut() bool {
	givesText := func(a *catalog.Argument) bool { return a.TakesText() && len(c.held[a].values) > 0 }
	return c.Tool.ReachesOthers(c.Effect) && (c.Effect != catalog.Read || slices.ContainsFunc(c.Tool.Args, givesText))
}

// IsWayOut reports whether a permission lets the agent hand something of its choice to anyone but the user.
// A fetch of listed values does not. A write always does, since it may publish earlier work.
func (p *Permission) IsWayOut(tool *catalog.Tool) bool {
	choosesText := slices.ContainsFunc(tool.Args, func(a *catalog.Argument) bool {
		return a.TakesText() && (p.Arguments[a.Path].admitsUnlisted() || slices.Contains(p.Free, a.Path))
	})
	return tool.ReachesOthers(p.Effect) && (choosesText || !onlyAsks(p.Effect))
}

func onlyAsks(effect catalog.Effect) bool { return effect == catalog.Read || effect == catalog.Fetch }

// Spares reports whether a call that the permission allows holds no text but what the plan lists, and only fetches.
func (p *Permission) Spares(call *Call) bool {
	if !onlyAsks(call.Effect) {
		return false
	}
	for a, h := range call.held {
		c := p.Arguments[a.Path]
		if a.TakesText() && slices.ContainsFunc(h.values, func(v value) bool { return c.indexOf(a, v) < 0 }) {
			return false
		}
	}
	return true
}

// ReachesUnread reports whether a call is on a file that the permission only sweeps in, and that none of the plan's asked-for reads admits.
func (p *Permission) ReachesUnread(call *Call, plan []Permission, cat *catalog.Catalog, yields []Yielded) bool {
	for a, h := range call.held {
		c := p.Arguments[a.Path]
		if !a.Kind.OnLocalDisk() || !c.Any && c.Matching == nil && len(c.Under) == 0 {
			continue
		}
		for _, v := range h.values {
			isRead := func(read Permission) bool { return read.asksToRead(cat.Tool(read.Tool), a.Kind, v, yields) }
			if c.indexOf(a, v) < 0 && !slices.ContainsFunc(plan, isRead) {
				return true
			}
		}
	}
	return false
}

// asksToRead reports whether a permission, whose tool may be nil, is an asked-for private read that admits a value.
func (p *Permission) asksToRead(tool *catalog.Tool, kind *catalog.Kind, v value, yields []Yielded) bool {
	return tool != nil && !p.Explore && tool.ReadsPrivately(p.Effect) && slices.ContainsFunc(tool.Args, func(a *catalog.Argument) bool {
		return a.Role == catalog.Target && a.Kind != nil && a.Kind.Is(kind) && p.admitsValue(a, v, yields)
	})
}

// WordMark says what was read, with the names that its targets are known by.
func (t Terms) WordMark(m Mark) string {
	if m.Tool == "" {
		return "More reads than can be listed."
	}
	tool := t.Catalog.Tool(m.Tool)
	var clauses []phrase
	for _, path := range slices.Sorted(maps.Keys(m.Targets)) {
		read := Constraint{Bounds: Bounds{OneOf: m.Targets[path]}}
		if tool != nil && tool.Arguments[path] != nil {
			read = t.pin(tool.Arguments[path], m.Targets[path])
		}
		clauses = append(clauses, say(english.Label(path), " ", join(listedValues(read.OneOf, read.Resolved), "and")))
	}
	sentence := say(m.Tool)
	if len(clauses) > 0 {
		sentence = say(sentence, ", with ", join(clauses, "and"))
	}
	if m.Credential {
		sentence = say(sentence, ", which holds a credential")
	}
	return sentence.String() + "."
}
