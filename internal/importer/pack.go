package importer

import (
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

//go:embed packs/*.yaml
var packFiles embed.FS

// Pack holds prepared catalog entries for one product's tools. It gives every effect, description
// and yield, and names every argument that it knows. Schemas come from the server.
//
// The file NAME.yaml is for the product's usual server. Each NAME.EDITION.yaml is for another
// server of the same product, and a listing decides which of them is used.
type Pack struct {
	// Name is the product's, whatever the edition.
	Name string `json:"-"`
	// Service is the product as a sentence names it, after "In".
	Service string `json:"service"`
	// Phrases holds, by tool, the phrases that say it better than its description does. Each follows "In SERVICE,".
	Phrases map[string]canon.List[catalog.Phrase] `json:"phrases"`
	// Upstream is the server that the pack is used with, unless another is given. Only the first edition has one.
	Upstream *catalog.Upstream `json:"upstream"`
	// Hosts and Programs identify the pack's server. A program is a package, an image or an executable.
	Hosts    []string `json:"hosts"`
	Programs []string `json:"programs"`
	// Takes is nil unless the operator chooses what the server works on.
	Takes *Operand `json:"takes"`
	// Audience is that of every tool which names none.
	Audience catalog.Audience `json:"audience"`
	// PublicIf is nil unless the public tools are so only for some of the server's flags.
	PublicIf *Flags `json:"public_if"`
	// Content and Arguments give roles by path, in every tool.
	Content   []string                     `json:"content"`
	Arguments map[string]*catalog.Argument `json:"arguments"`
	// Drafted names the other arguments that the pack knows, whose roles drafting gets right.
	Drafted []string                 `json:"drafted"`
	Kinds   map[string]*catalog.Kind `json:"kinds"`
	// OtherLookups holds, by kind, the lookup for a server that lacks the tool of the kind's own.
	OtherLookups map[string]*catalog.Lookup `json:"other_lookups"`
	// LeftOut holds the tools that are kept out on purpose, under the reason.
	LeftOut map[string][]string `json:"left_out"`
	// Tools holds each tool under its effect.
	Tools map[catalog.Effect]map[string]*packTool `json:"tools"`
	// Shared is a place for the file to define YAML anchors. No code reads it.
	Shared jsontext.Value `json:"shared"`

	tools map[string]*packTool
	// editions holds the pack's editions after this one.
	editions []*Pack
	// operatorsOwn is set when the operator named the server, and so expects all of its tools.
	operatorsOwn bool
	// audienceNote says why the catalog's audience is marked for review, or is empty.
	audienceNote string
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
func Packs() (names []string) {
	entries, _ := packFiles.ReadDir("packs")
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), ".")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// IsPack reports whether text is NAME or NAME:PATH for the name of a pack.
func IsPack(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return slices.Contains(Packs(), strings.ToLower(name))
}

// OpenPack reads the pack of that name, in any letter case.
func OpenPack(name string) (*Pack, error) {
	if !slices.Contains(Packs(), strings.ToLower(name)) {
		return nil, fmt.Errorf("there is no pack %.40q; use one of %v", name, Packs())
	}
	name = strings.ToLower(name)
	others, _ := fs.Glob(packFiles, "packs/"+name+".*.yaml")
	var editions []*Pack
	for _, path := range append([]string{"packs/" + name + ".yaml"}, others...) {
		edition, err := readEdition(path)
		if err != nil {
			return nil, err
		}
		edition.Name = name
		editions = append(editions, edition)
	}
	editions[0].editions = editions[1:]
	return editions[0], nil
}

func readEdition(path string) (*Pack, error) {
	file, err := packFiles.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	doc, err := document.Read(path, file)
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

// Editions gives the pack for each of its product's servers, the usual one first.
func (p *Pack) Editions() []*Pack { return append([]*Pack{p}, p.editions...) }
