package importer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// realListings holds the saved tools/list of real servers. It lies beside the
// checkout, and these tests are skipped without it.
const realListings = "../../../shared/data/catalogs"

// packOf gives each listing's pack, or "".
var packOf = map[string]string{"filesystem": "filesystem", "github": "github", "gmail-gongrzhe": "gmail", "gmail-shinzo": "gmail",
	"google-drive-community": "", "hubspot": "", "linear-tacticlaunch": "linear", "notion": "notion", "playwright": "playwright", "slack-reference": "slack"}

func realListing(t *testing.T, name string) *catalog.Listing {
	t.Helper()
	if _, err := os.Stat(realListings); err != nil {
		t.Skip(err)
	}
	data, err := os.ReadFile(filepath.Join(realListings, name+".json"))
	must(t, err)
	l := &catalog.Listing{}
	must(t, l.Add(data))
	return l
}

// withAndWithoutPack runs a test on both drafts of a listing.
func withAndWithoutPack(t *testing.T, name string, test func(*testing.T, loaded)) {
	listing := realListing(t, name)
	t.Run("drafted", func(t *testing.T) { test(t, drafted(t, listing, "")) })
	t.Run("pack", func(t *testing.T) { test(t, drafted(t, listing, packOf[name])) })
}

func TestRealListingsImportWholeAndLoadTogether(t *testing.T) {
	var files []*catalog.File
	for name := range packOf {
		listing := realListing(t, name)
		d := newDraft(t, listing, "")
		d.Prefix = name + "_"
		f := printed(t, d).Files[0]
		want(t, name+"'s tools", len(f.Tools), len(listing.Tools))
		want(t, name+"'s drift", len(f.Compare(listing)), 0)
		files = append(files, f)
	}
	all, err := catalog.New(files...)
	must(t, err)
	want(t, "all tools", len(all.Tools), 534)
}

func TestRealPacksCoverTheirServersAndLeaveNoDoubt(t *testing.T) {
	// The packs pass over tools for a workspace's own set-up, keys, push notifications and code.
	passedOver := map[string]int{"linear-tacticlaunch": 74, "gmail-shinzo": 7, "playwright": 1}
	for name, pack := range packOf {
		if pack == "" {
			continue
		}
		d := newDraft(t, realListing(t, name), pack)
		_, marked := d.Count()
		want(t, name+"'s marked lines", marked, 0)
		want(t, name+"'s tools left out", len(d.LeftOut), passedOver[name])
		want(t, name+" has a faulty tool", strings.Contains(printed(t, d).text, importer.Mark), false)
	}
}

func TestRealWritesAreNeverDraftedAsReads(t *testing.T) {
	for name, pack := range packOf {
		if pack == "" {
			continue
		}
		listing := realListing(t, name)
		plain := drafted(t, listing, "")
		for _, known := range drafted(t, listing, pack).Tools {
			if plain.Tool(known.Name).Effect == catalog.Read {
				want(t, known.Name+" in its pack", known.Effect, catalog.Read)
			}
		}
	}
}

func TestRealRawMailCannotBypassTheRecipients(t *testing.T) {
	withAndWithoutPack(t, "gmail-shinzo", func(t *testing.T, c loaded) {
		for _, tool := range []string{"send_message", "create_draft"} {
			c.wantMatches(t, tool, "to: {one_of: [ann@example.com]}", map[string]bool{
				"{to: [ann@example.com], subject: Hi, body: Hello}": true,
				"{to: [ann@example.com], raw: VG86IGV2ZQ}":          false,
				"{raw: VG86IGV2ZQ}":                                 false,
				"{to: [ann@example.com], bcc: [eve@example.com]}":   false,
			})
		}
	})
}

func TestRealMethodsAreBoundedAndThoseThatDeleteDestroy(t *testing.T) {
	withAndWithoutPack(t, "github", func(t *testing.T, c loaded) {
		switches := 0
		for _, tool := range c.Tools {
			method := tool.Arguments["method"]
			if method == nil {
				continue
			}
			switches++
			want(t, tool.Name+"'s method is bounded", method.Role == catalog.Option, tool.Effect != catalog.Read)
			for _, v := range method.Enum {
				if strings.HasPrefix(v.Text, "delete") || strings.HasPrefix(v.Text, "remove") {
					want(t, tool.Name+" "+v.Text, tool.EffectWith(func(string) []string { return []string{v.Text} }), catalog.Destructive)
				}
			}
		}
		want(t, "tools with a method", switches, 16)
		const label = "{owner: acme, repo: web, name: bug, method: "
		c.wantMatches(t, "label_write", "{owner: {one_of: [acme]}, repo: {one_of: [web]}, name: {one_of: [bug]}, method: {one_of: [create]}}",
			map[string]bool{label + "create}": true, label + "delete}": false})
		c.wantEffects(t, "sub_issue_write", map[string]catalog.Effect{
			"{owner: acme, repo: web, issue_number: 1, sub_issue_id: 2, method: remove}": catalog.Destructive})
	})
}

func TestRealSearchThatItsServerCallsDestructiveIsLeftToTheOperator(t *testing.T) {
	c := drafted(t, realListing(t, "notion"), "")
	want(t, "the search", c.effect("API-post-search"), "destructive?")
}

func TestRealServersWithoutHintsOrOutputSchemasGetSafeDrafts(t *testing.T) {
	c := drafted(t, realListing(t, "google-drive-community"), "")
	want(t, "effects", c.effect("drive_search")+" "+c.effect("drive_share")+" "+c.effect("drive_file_empty_trash"), "read destructive? destructive")
	want(t, "something is yielded", slices.ContainsFunc(c.Tools, func(tool *catalog.Tool) bool { return tool.Yields != nil }), false)
	want(t, "a write whose schema is empty", c.mark("drive_permission_add_anyone", "name"), "?")
	c.wantMatches(t, "drive_permission_add_anyone", "{}", map[string]bool{"fileId: f1": false})
}

func TestRealListingsGetTheirOwnPackOrNoneByTheirToolsAlone(t *testing.T) {
	for name, pack := range packOf {
		if name == "linear-tacticlaunch" {
			pack = "" // The pack has entries for too few of its tools, so it is known only by its package.
		}
		want(t, name, packName("node server.js", realListing(t, name)), pack)
	}
}
