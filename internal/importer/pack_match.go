package importer

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
)

const (
	// fewestAlike is how many tools must be alike before a listing alone can pick a pack.
	// Anyone's server may have a fetch, or a list_tables with a describe_table.
	fewestAlike = 6
	// manyAlike is enough whatever the pack's size, since a large server is often run with some of its toolsets.
	manyAlike = 15
)

// PackFor gives the pack that fits the operator's own server, or nil. The server is nil for a saved
// listing. A server is known by its host, package, image or program. Any other gets a pack only if
// nearly all of its tools are the pack's, by name and by arguments, and the draft then says so.
func PackFor(server *catalog.Upstream, listing *catalog.Listing) *Pack {
	var editions []*Pack
	for _, name := range Packs() {
		pack, err := OpenPack(name)
		if err != nil {
			panic(err) // The packs are built in, and a test opens each.
		}
		editions = append(editions, pack.Editions()...)
		pack.editions = nil
	}
	for _, p := range editions {
		if server != nil && p.identifies(server, listing) {
			return p
		}
	}
	for _, p := range editions {
		if p.resembles(listing) {
			p.Audience = cmp.Or(p.Audience, catalog.Others)
			p.audienceNote = "the pack " + p.Name + " was picked by the tools alone; if this is another product's server, import it with no pack"
			return p
		}
	}
	return nil
}

// identifies reports whether a server is the pack's. A host has one owner, so it needs only one known
// tool. A program's name is anyone's to take, so it needs at least half of its tools to be known.
func (p *Pack) identifies(server *catalog.Upstream, listing *catalog.Listing) bool {
	known := p.countKnown(listing)
	// A URL in a command is that of a bridge from stdio, such as mcp-remote.
	isHosted := p.isAt(server.URL) || slices.ContainsFunc(server.Command, p.isAt)
	isRun := slices.ContainsFunc(server.Command, p.isProgram)
	return known > 0 && (isHosted || isRun && 2*known >= len(listing.Tools))
}

func (p *Pack) isAt(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Scheme == "https" && slices.Contains(p.Hosts, strings.ToLower(parsed.Hostname()))
}

// afterProgram matches a package's version, an image's tag or digest, or the ending of a Windows program.
var afterProgram = regexp.MustCompile(`(?:[@:][^/]*|[=<>~]=[^/]*|\.exe|\.cmd)$`)

// isProgram reports whether a word of a command names one of the pack's programs: as a package or an
// image, as the path of an executable, or as a script inside the installed package.
func (p *Pack) isProgram(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	name := strings.TrimPrefix(afterProgram.ReplaceAllString(word, ""), "docker.io/")
	isFile := path.IsAbs(name) || strings.HasPrefix(name, ".") || strings.Contains(name, ":/") && !strings.Contains(name, "://")
	return slices.ContainsFunc(p.Programs, func(program string) bool {
		return name == program || isFile && path.Base(name) == program || strings.Contains(word, "node_modules/"+program+"/")
	})
}

// resembles reports whether a listing is the pack's server's, going by its tools alone.
func (p *Pack) resembles(listing *catalog.Listing) bool {
	alike := p.countAlike(listing)
	nearlyAllOf := func(total int) bool { return 5*alike >= 4*total }
	return alike >= fewestAlike && nearlyAllOf(len(listing.Tools)) && (alike >= manyAlike || nearlyAllOf(len(p.tools)))
}

// Covers counts the listed tools that the pack knows, in the edition that fits them best.
func (p *Pack) Covers(listing *catalog.Listing) int { return p.editionFor(listing).countKnown(listing) }

// editionFor gives the edition that fits a listing best. The pack may be nil.
func (p *Pack) editionFor(listing *catalog.Listing) *Pack {
	if p == nil {
		return nil
	}
	fit := func(edition *Pack) int { return edition.countKnown(listing) + edition.countAlike(listing) }
	best := *slices.MaxFunc(p.Editions(), func(a, b *Pack) int { return fit(a) - fit(b) })
	// A pack that knows none of the tools was named by mistake, and must not draft them all.
	best.operatorsOwn = p.operatorsOwn && best.countKnown(listing) > 0
	return &best
}

// countKnown counts the listed tools that the pack has an entry for, or keeps out on purpose.
func (p *Pack) countKnown(listing *catalog.Listing) (count int) {
	for _, t := range listing.Tools {
		if p.tools[t.Name] != nil || p.whyExcluded(t.Name) != "" {
			count++
		}
	}
	return count
}

// countAlike counts the listed tools that have an entry, and no argument that the pack does not know.
func (p *Pack) countAlike(listing *catalog.Listing) (count int) {
	for _, t := range listing.Tools {
		known := p.tools[t.Name]
		if known == nil {
			continue
		}
		schema, err := catalog.CompileSchema(t.InputSchema)
		isNew := func(name string) bool { return !p.knowsArgument(known, name) }
		if err == nil && !slices.ContainsFunc(schema.Properties(), isNew) {
			count++
		}
	}
	return count
}
