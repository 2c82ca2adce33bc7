package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// Proposal is a yield of a tool, or else a lookup of a kind, that the catalog lacks.
type Proposal struct {
	// Tool is the server's name for it.
	Tool   string           `json:"tool"`
	Kind   string           `json:"kind"`
	Yields []*catalog.Yield `json:"yields,omitempty"`
	Lookup *catalog.Lookup  `json:"lookup,omitzero"`
	// Why gives the evidence. It holds no value of any result.
	Why string `json:"why"`
}

// Proposals gives what the results so far support. A kind that a tool already yields, or that has a lookup, is left as it is.
func (l *Learner) Proposals() (all []Proposal) {
	chosen := l.chosen()
	for _, known := range l.file.Tools {
		byKind := map[string]*Proposal{}
		for _, s := range chosen {
			if s.tool != known || len(known.Yields[s.kind.Name]) > 0 {
				continue
			}
			within, complete := l.scopeOf(s)
			p := cmp.Or(byKind[s.kind.Name], &Proposal{Tool: known.UpstreamName, Kind: s.kind.Name, Why: l.evidence(s)})
			if !complete || slices.ContainsFunc(p.Yields, func(y *catalog.Yield) bool { return y.Path.Text == s.path() }) {
				continue
			}
			y := &catalog.Yield{Path: pathOf(s.path()), By: l.byOf(s, chosen)}
			if len(within) > 0 {
				y.Within = within
			}
			p.Yields = append(p.Yields, y)
			byKind[s.kind.Name] = p
		}
		for _, kind := range slices.Sorted(maps.Keys(byKind)) {
			all = append(all, *byKind[kind])
		}
	}
	return append(all, l.lookups(chosen)...)
}

// chosen gives the sightings that there is evidence for, and of each record only one field for a kind.
func (l *Learner) chosen() (chosen []*sighting) {
	for _, name := range slices.Sorted(maps.Keys(l.file.Kinds)) {
		k := l.file.Kinds[name]
		if l.takers[k] == nil {
			continue
		}
		likeliest := l.likeliest(k)
		confirmed := slices.DeleteFunc(slices.Clone(likeliest), func(s *sighting) bool { return l.takerOf(s) == nil })
		for _, s := range likeliest {
			wasRefused := slices.ContainsFunc(s.values, func(v placed) bool { return l.refused[kindValue{k, v.text}] })
			isLikeConfirmed := slices.ContainsFunc(confirmed, func(other *sighting) bool { return other.record.kind == s.record.kind })
			if isLikeConfirmed || l.isPlainly(s) && (len(confirmed) > 0 || s.rank == 0 && !wasRefused) {
				chosen = append(chosen, s)
			}
		}
		chosen = append(chosen, l.joinedByValue(k)...)
	}
	slices.SortStableFunc(chosen, func(a, b *sighting) int { return cmp.Compare(len(a.path()), len(b.path())) })
	// An id that only repeats what the call said tells a task nothing.
	return slices.DeleteFunc(chosen, func(s *sighting) bool {
		own := l.tools[s.tool].find(func(a *argument) bool { return a.Kind == s.kind && a.Required })
		return own != nil && !slices.ContainsFunc(s.values, func(v placed) bool { return !strings.EqualFold(v.text, s.given[s.kind]) })
	})
}

// isPlainly reports whether a record is named as its thing is. A project_issue is an issue, but a check_run need not be a run.
func (l *Learner) isPlainly(s *sighting) bool {
	qualifier, isQualified := strings.CutSuffix(spelled(s.record.kind), "_"+s.thing)
	return !isQualified || l.kinds[qualifier] != nil
}

// joinedByValue gives the fields whose names say nothing of a kind, but which held a distinct value that a call took as one.
func (l *Learner) joinedByValue(k *catalog.Kind) (joined []*sighting) {
	for _, s := range l.sightings {
		wasTaken := func(v placed) bool {
			taker := l.taken[kindValue{k, v.text}]
			return taker != nil && taker != s.tool && len(v.text) >= minDistinctLength && distinctID.MatchString(v.text)
		}
		if s.rank == unranked && k.Format == canon.Exact && slices.ContainsFunc(s.values, wasTaken) {
			typed := *s
			typed.kind = k
			joined = append(joined, &typed)
		}
	}
	return joined
}

// takerOf gives another tool that took one of a sighting's values, or nil.
func (l *Learner) takerOf(s *sighting) *catalog.Tool {
	for _, v := range s.values {
		if taker := l.taken[kindValue{s.kind, v.text}]; taker != nil && taker != s.tool {
			return taker
		}
	}
	return nil
}

func (l *Learner) evidence(s *sighting) string {
	if taker := l.takerOf(s); taker != nil {
		return taker.UpstreamName + " took a value of this field"
	}
	for _, other := range l.likeliest(s.kind) {
		if taker := l.takerOf(other); taker != nil {
			return taker.UpstreamName + " took a value of the same field of " + other.tool.UpstreamName
		}
	}
	return "its name fits, but no call has taken a value of it"
}

// byOf gives the fields of a sighting's entries that `where` may read, in any result of its tool.
func (l *Learner) byOf(s *sighting, chosen []*sighting) (by canon.List[catalog.Path]) {
	var paths []string
	for _, other := range chosen {
		if other.tool != s.tool || other.path() != s.path() || !l.tools[s.tool].trustsNames(other.entry) {
			continue
		}
		entry := other.entry
		entry.kind = l.thingOf(entry.kind)
		for _, text := range entry.vouchedFields() {
			// A person's status is a line that they write themselves.
			isOwnWords := memberWords[entry.kind] && strings.Contains(strings.ToLower(text), "status")
			if !isOwnWords && other.holdsOnlyNames(pathOf(text)) {
				paths = append(paths, text)
			}
		}
	}
	slices.Sort(paths)
	for _, text := range slices.Compact(paths) {
		by = append(by, pathOf(text))
	}
	return by
}

func (s *sighting) holdsOnlyNames(field catalog.Path) bool {
	var texts []string
	for _, v := range s.values {
		texts = append(texts, scalarsOf([]any(field.Path.Select(v.entry)))...)
	}
	return texts != nil && !slices.ContainsFunc(texts, func(text string) bool { return !isShortName(text) })
}

// lookups proposes a lookup for each kind whose ids some tool lists beside names that only members can give.
func (l *Learner) lookups(chosen []*sighting) (all []Proposal) {
	done := lexical.Set{}
	for _, s := range chosen {
		t, k := l.tools[s.tool], s.kind
		isID := s.thing != "" && idWords[lastOf(lexical.NameWords(s.field))]
		// A list with more in its name, such as list_archived_rooms, may be only a part.
		listsAll := spelled(t.ownKind()) == s.thing
		if done[k.Name] || k.Lookup != nil || k.Scopes != nil || !isID || !listsAll || !t.trustsNamesOf(s.record, s.thing) {
			continue
		}
		fields := s.record.schema.Properties()
		at := slices.IndexFunc(fields, isNameField)
		if at < 0 {
			continue
		}
		if lookup := t.lookupOf(s.record, s.records, s.field, fields[at]); lookup != nil && readsAsAPage(*lookup, s.result) {
			done.Add(k.Name)
			all = append(all, Proposal{Tool: t.Name, Kind: k.Name, Lookup: lookup, Why: "names resolve through " + t.Name + ", which must list them all"})
		}
	}
	return all
}

// readsAsAPage tries a lookup on a real result.
func readsAsAPage(lookup catalog.Lookup, result any) bool {
	lookup.Items, lookup.ID = pathOf(lookup.Items.Text), pathOf(lookup.ID.Text)
	lookup.Name = canon.List[catalog.Path]{pathOf(lookup.Name[0].Text)}
	_, _, err := lookup.ReadResult(nil, result)
	return err == nil
}

// Propose gives a catalog's text with the proposals added and marked. All else stays, with the operator's comments.
func Propose(f *catalog.File, source []byte, proposals []Proposal) ([]byte, error) {
	doc, tools, err := openTools(f, source)
	if err != nil {
		return nil, err
	}
	for _, p := range proposals {
		if p.Lookup != nil {
			kinds := ownMapping(doc.Content[0], "kinds", nil)
			put(ownMapping(kinds, p.Kind, nil), "lookup", marked(nodeOf(p.Lookup), p.Why))
			continue
		}
		at := slices.IndexFunc(f.Tools, func(t *catalog.Tool) bool { return t.UpstreamName == p.Tool })
		if tools.Content[at].Kind != yaml.MappingNode {
			return nil, fmt.Errorf("%s: the entry of %s is an alias; write it out first", f.Name, p.Tool)
		}
		yields := ownMapping(block(tools.Content[at]), "yields", f.Tools[at].Yields)
		put(yields, p.Kind, marked(yieldsNode(p.Yields), p.Why+"; keep it only if no stranger can set it"))
	}
	return rewritten(f.Name, doc)
}

// ownMapping gives the mapping under a key as a block that can be added to, without changing what shares it
// through an anchor. Inherited is the tool's yields, which a merge key may have brought.
func ownMapping(n *yaml.Node, key string, inherited map[string]canon.List[*catalog.Yield]) *yaml.Node {
	at := indexOf(n, key)
	if at >= 0 && n.Content[at].Kind == yaml.AliasNode {
		shared := n.Content[at]
		n.Content[at] = mapping(&yaml.Node{Kind: yaml.ScalarNode, Value: "<<"}, shared)
	}
	own := child(n, key, mapping())
	for _, kind := range slices.Sorted(maps.Keys(inherited)) {
		if at < 0 {
			add(own, kind, yieldsNode(inherited[kind]))
		}
	}
	if at >= 0 && own.LineComment != "" {
		n.Content[at-1].LineComment, own.LineComment = own.LineComment, "" // A block starts on the next line.
	}
	return block(own)
}
