package importer

import (
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

//go:embed packs/*.yaml
var packFiles embed.FS

// Pack holds prepared catalog entries for one product's tools. It gives every effect, description
// and yield, and the roles that drafting would be unsure of or miss. Schemas come from the server.
type Pack struct {
	// Upstream is the server that the pack is used with, unless another is given.
	Upstream *catalog.Upstream `json:"upstream"`
	// Takes is nil unless the operator chooses what the server works on.
	Takes *Operand `json:"takes"`
	// Audience is that of every tool which names none.
	Audience catalog.Audience `json:"audience"`
	// Content and Arguments give roles by path, in every tool.
	Content   []string                     `json:"content"`
	Arguments map[string]*catalog.Argument `json:"arguments"`
	Kinds     map[string]*catalog.Kind     `json:"kinds"`
	// Tools holds each tool under its effect.
	Tools map[catalog.Effect]map[string]*packTool `json:"tools"`
	// Shared is a place for the file to define YAML anchors. No code reads it.
	Shared jsontext.Value `json:"shared"`

	tools map[string]*packTool
}

// packTool is a tool in a pack, which the file gives as a description alone or as an object.
type packTool catalog.Tool

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *packTool) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &t.Description)
	}
	return json.UnmarshalDecode(dec, (*catalog.Tool)(t))
}

// Packs lists the names of the packs.
func Packs() []string {
	entries, _ := packFiles.ReadDir("packs")
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// IsPack reports whether text is NAME or NAME:PATH for the name of a pack.
func IsPack(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return slices.Contains(Packs(), strings.ToLower(name))
}

// OpenPack reads the pack of that name, in any letter case.
func OpenPack(name string) (*Pack, error) {
	file, err := packFiles.Open("packs/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("there is no pack %.40q; use one of %v", name, Packs())
	}
	defer file.Close()
	doc, err := document.Read(name, file)
	if err != nil {
		return nil, err
	}
	p := &Pack{tools: map[string]*packTool{}}
	if err := doc.Decode(p); err != nil {
		return nil, err
	}
	for effect, tools := range p.Tools {
		for name, t := range tools {
			t.Effect = effect
			p.tools[name] = t
		}
	}
	return p, nil
}

// Covers counts the listed tools that the pack knows.
func (p *Pack) Covers(listing *catalog.Listing) (count int) {
	for _, t := range listing.Tools {
		if p.tools[t.Name] != nil {
			count++
		}
	}
	return count
}

func (p *Pack) apply(t *tool) {
	known := p.tools[t.Name]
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
}

func (p *Pack) giveRoles(t *tool, known *packTool) {
	roles := map[string]*catalog.Argument{}
	for _, path := range p.Content {
		roles[path] = &catalog.Argument{Role: catalog.Content}
	}
	maps.Copy(roles, p.Arguments)
	maps.Copy(roles, known.Arguments)
	var args []*argument
	for _, a := range t.args {
		// A role for a whole object stands for all of its parts.
		if roles[a.Path] == nil && roles[a.root()] != nil {
			a.Path = a.root()
		}
		if role := roles[a.Path]; role != nil {
			a.Role = role.Role
			a.KindName = role.KindName
			a.Within = role.Within
			a.Optional = role.Optional && !a.Required
			a.OneLine = role.OneLine
			a.Below = role.Below
			a.RelativeTo = role.RelativeTo
			a.Creates = role.Creates
			a.Usual = role.Usual
			a.Search = role.Search
			a.note = ""
		}
		if len(args) == 0 || args[len(args)-1].Path != a.Path {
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

// kindsFor gives the pack's kinds, without the lookups whose tool this server does not have.
func (p *Pack) kindsFor(tools []*tool) map[string]*catalog.Kind {
	kinds := map[string]*catalog.Kind{}
	for name, k := range p.Kinds {
		if k.Lookup == nil || slices.ContainsFunc(tools, func(t *tool) bool { return t.Name == k.Lookup.Tool }) {
			kinds[name] = k
		} else if k.Format != canon.Exact || k.Directory != nil {
			kinds[name] = &catalog.Kind{Format: k.Format, Directory: k.Directory}
		}
	}
	return kinds
}
