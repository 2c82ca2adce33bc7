package intent

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/intent/source"
)

// The sizes here are in the tokens of [model.Tokens], which errs high.
const (
	// usualListing is what the tools may take when a catalog does not need more for its signatures.
	usualListing = 5000
	// leastDetail is what the best matches get for their descriptions, however large the catalog.
	leastDetail = 1500
	// maxSignatures bounds what a very large catalog costs each plan.
	maxSignatures = 12000
)

// shortlist gives the text of each tool that the model is shown. As many as fit have a
// signature, and then as many as fit have their descriptions too, the best matches first.
func shortlist(ranked []*catalog.Tool, cards map[*catalog.Tool]card, room int) map[*catalog.Tool]string {
	shown := map[*catalog.Tool]string{}
	used := 0
	for _, t := range ranked {
		line := cards[t].signature
		size := model.Tokens(line) + 1
		if used+size <= min(room-min(room/4, leastDetail), maxSignatures) {
			shown[t] = line
			used += size
		}
	}
	left := min(room, max(usualListing, used+leastDetail)) - used
	for _, t := range ranked {
		if shown[t] == "" {
			continue
		}
		more := cards[t].details
		left -= model.Tokens(more)
		if left < 0 {
			break
		}
		shown[t] += more
	}
	return shown
}

// listing sets out the shown tools by service and by what they do, in the catalog's order.
func listing(cat *catalog.Catalog, shown map[*catalog.Tool]string, context grants.Context) string {
	var out strings.Builder
	for _, file := range cat.Files {
		tools := slices.DeleteFunc(slices.Clone(file.Tools), func(t *catalog.Tool) bool { return shown[t] == "" })
		if len(tools) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n# Service %s\n", serviceName(file))
		named := namedKinds(tools, context)
		if len(named) > 0 {
			fmt.Fprintf(&out, "Names work for: %s\n", strings.Join(named, ", "))
		}
		groups := map[string]string{}
		for _, t := range tools {
			groups[heading(t)] += shown[t] + "\n"
		}
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(groups))) {
			out.WriteString(name + ":\n" + groups[name])
		}
	}
	return out.String()
}

func serviceName(file *catalog.File) string {
	name, _, _ := strings.Cut(filepath.Base(file.Name), ".")
	return name
}

func heading(t *catalog.Tool) string {
	switch {
	case t.ReadsPrivately(t.Effect):
		return "Reads"
	case t.Effect == catalog.Read:
		return "Public reads"
	case t.Effect == catalog.Destructive:
		return "Actions that overwrite or destroy"
	default:
		return "Actions"
	}
}

// namedKinds gives the kinds whose values can be given by name.
func namedKinds(tools []*catalog.Tool, context grants.Context) (kinds []string) {
	for _, t := range tools {
		for _, a := range t.Args {
			if context.Names(a.Kind) {
				kinds = source.Collect(kinds, a.KindName)
			}
		}
	}
	return kinds
}
