package importer

import (
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Own drafts an operator's own server, with the pack that fits it if there is one. The tools that the
// operator hides from their agents are left out. Pack is the pack's name, or "".
func Own(server *catalog.Upstream, listing *catalog.Listing, hides func(tool string) bool) (d *Draft, pack string, err error) {
	isHidden := func(t catalog.Listed) bool { return hides(t.Name) }
	shown := *listing
	shown.Tools = slices.DeleteFunc(slices.Clone(listing.Tools), isHidden)
	if fitting := PackFor(server, listing); fitting != nil {
		pack = fitting.Name
		d, err = fitting.DraftFor(server, &shown)
	} else {
		d, err = New(&shown, nil)
	}
	if err != nil {
		return nil, "", err
	}
	d.Upstream = server
	for _, t := range listing.Tools {
		if isHidden(t) {
			d.LeftOut = append(d.LeftOut, Omission{Tool: t.Name, Why: "the host's settings hide it"})
		}
	}
	return d, pack, nil
}
