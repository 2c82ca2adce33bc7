package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
)

// whyLeftOut says why a listed tool stays out of the catalog, or gives "". The pack may be nil.
func (p *Pack) whyLeftOut(name string) string {
	if p == nil || p.tools[name] != nil {
		return ""
	}
	if why := p.whyExcluded(name); why != "" || p.operatorsOwn {
		return why
	}
	return "the pack does not cover it"
}

// whyExcluded gives the reason for a tool that the pack keeps out on purpose, or "".
func (p *Pack) whyExcluded(name string) string {
	for why, names := range p.LeftOut {
		if slices.Contains(names, name) {
			return why
		}
	}
	return ""
}

// apply gives a tool the pack's entry. What the pack does not know is drafted and marked.
func (p *Pack) apply(t *tool) {
	known := p.tools[t.Name]
	if known == nil {
		p.draftUnknown(t)
		return
	}
	t.Effect = known.Effect
	t.draftArguments()
	t.Effect = known.Effect // Drafting the arguments may have raised the effect, but the pack decides.
	t.effectNote = ""
	t.Description = known.Description
	t.descriptionNote = ""
	t.Yields = known.Yields
	t.Audience = known.Audience
	t.SendsText = known.SendsText
	t.Sensitive = known.Sensitive
	t.Needs = known.Needs
	p.giveRoles(t, known)
	t.Phrases = p.phrasesFor(t)
	// An operation that is newer than the pack stays destructive if its name says so.
	drafted := t.EffectBy
	t.EffectBy = nil
	for _, a := range t.args {
		byValue := map[string]catalog.Effect{}
		maps.Copy(byValue, drafted[a.Path])
		maps.DeleteFunc(byValue, func(_ string, e catalog.Effect) bool { return e != catalog.Destructive })
		maps.Copy(byValue, known.EffectBy[a.Path])
		for value, effect := range byValue {
			if a.Role == catalog.Option && effect != t.Effect {
				t.setEffectBy(a.Path, value, effect)
			}
		}
	}
	p.doubtNewArguments(t, known)
}

func (p *Pack) draftUnknown(t *tool) {
	t.guess()
	t.nameNote = noteAsNew("tool", t.nameNote)
	if t.Audience == "" && p.Audience != "" {
		t.Audience = catalog.Others // The pack's audience was judged without this tool.
	}
}

// doubtNewArguments marks the arguments that are newer than the pack. One that is more than plain
// wording or paging may change what the tool does or whom it reaches, so the laxer judgments go.
func (p *Pack) doubtNewArguments(t *tool, known *packTool) {
	roles := p.rolesIn(known)
	for _, a := range t.args {
		if roles[a.Path] != nil || slices.Contains(p.Drafted, a.Path) {
			continue
		}
		isPlain := a.Role == catalog.Content && a.note == ""
		a.note = noteAsNew("argument", a.note)
		if !isPlain && p.trustsAudience(t) {
			t.Audience, t.SendsText = catalog.Others, nil
			t.audienceNote = "the pack's audience was judged without " + a.Path
		}
	}
	if a := t.hiddenWrite(); a != nil && t.Effect == catalog.Read && !p.knowsArgument(known, a.Path) {
		t.Effect, t.effectNote = catalog.Write, "the pack has it as a read, but "+a.Path+" can make it do more"
	}
}

// trustsAudience reports whether the pack holds that a tool's calls reach nobody else.
func (p *Pack) trustsAudience(t *tool) bool {
	return cmp.Or(t.Audience, p.Audience) == catalog.User || t.SendsText != nil && !*t.SendsText
}

// knowsArgument reports whether the pack names a top-level argument of a tool, or a part of it.
func (p *Pack) knowsArgument(known *packTool, name string) bool {
	paths := slices.AppendSeq(slices.Clone(p.Drafted), maps.Keys(p.rolesIn(known)))
	return slices.ContainsFunc(paths, func(path string) bool {
		return path == name || strings.HasPrefix(path, name+".") || strings.HasPrefix(path, name+"[")
	})
}

// rolesIn gives the roles that the pack has for a tool, by path.
func (p *Pack) rolesIn(known *packTool) map[string]*catalog.Argument {
	roles := map[string]*catalog.Argument{}
	for _, path := range p.Content {
		roles[path] = &catalog.Argument{Role: catalog.Content}
	}
	maps.Copy(roles, p.Arguments)
	maps.Copy(roles, known.Arguments)
	return roles
}

// giveRoles gives the pack's role to each place that the tool has. A drafted role stays only where the pack is silent.
func (p *Pack) giveRoles(t *tool, known *packTool) {
	roles := p.rolesIn(known)
	var given []*catalog.Argument
	var args []*argument
	for _, path := range slices.Sorted(maps.Keys(roles)) {
		if !allowsPath(t.schema, path) {
			continue
		}
		role := *roles[path]
		role.Path = path
		role.Optional = role.Optional && !t.schema.Requires(path)
		given = append(given, &role)
		args = append(args, &argument{Argument: &role})
	}
	for _, a := range t.args {
		if !overlaps(a.Path, given) {
			args = append(args, a)
		}
	}
	t.args = args
	isNoTarget := func(path string) bool {
		return !slices.ContainsFunc(args, func(a *argument) bool { return a.Path == path && a.Role == catalog.Target })
	}
	// The pack may name a container that this version of the tool does not have.
	for _, a := range args {
		if slices.ContainsFunc(a.Within, isNoTarget) {
			a.Within = nil
		}
	}
}

// kindsFor gives the pack's kinds, each with the first of its lookups whose tool this server has.
func (p *Pack) kindsFor(tools []*tool) map[string]*catalog.Kind {
	canRun := func(l *catalog.Lookup) bool {
		return l != nil && slices.ContainsFunc(tools, func(t *tool) bool { return t.Name == l.Tool })
	}
	kinds := map[string]*catalog.Kind{}
	for name, k := range p.Kinds {
		fitted := *k
		if !canRun(k.Lookup) {
			fitted.Lookup = nil
		}
		if fitted.Lookup == nil && canRun(p.OtherLookups[name]) {
			fitted.Lookup = p.OtherLookups[name]
		}
		kinds[name] = &fitted
	}
	return kinds
}
