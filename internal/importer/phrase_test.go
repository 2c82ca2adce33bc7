package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

func TestADraftProposesAPhraseOnlyForAPlainVerbOnItsOneTarget(t *testing.T) {
	const fileID, needsIt = "file_id: {type: string}", "required: [file_id]"
	tool := func(name string) string {
		return fmt.Sprintf("{name: %s, description: Say that nothing happens., inputSchema: {properties: {%s}, %s}}", name, fileID, needsIt)
	}
	c := drafted(t, listingOf(t, tool("delete_file"), tool("delete_file_comment"), tool("post_file"), tool("update_and_share_file")), "")
	for _, tool := range c.Tools {
		if tool.Name != "delete_file" {
			want(t, tool.Name+"'s phrases", len(tool.Phrases), 0)
		}
	}
	wantText(t, c.text, `phrase: "In {this service}, delete {the file_id}" # review: people read this`)
}

func TestAcceptingDropsAPhraseWhoseArgumentIsGone(t *testing.T) {
	before := strings.Replace(edited, "    effect: write", "    phrase: ['Post {old}', 'Post to {room}']\n    effect: write", 1)
	c := load(t, "c.yaml", before).accept(t, post, "{name: list_rooms}")
	wantText(t, c.text, `phrase: "Post to {room}" # review: the tool can do more`)
}

func TestEveryPhraseOfAPackIsForAToolAndArgumentsThatItKnows(t *testing.T) {
	for _, name := range importer.Packs() {
		pack, err := importer.OpenPack(name)
		must(t, err)
		for _, edition := range pack.Editions() {
			want(t, name+" names its service", edition.Service != "", true)
			for _, tools := range edition.Tools {
				for tool, known := range tools {
					for _, phrase := range edition.Phrases[tool] {
						for _, path := range phrase.Paths() {
							isKnown := known.Arguments[path] != nil || edition.Arguments[path] != nil || slices.Contains(edition.Drafted, path)
							want(t, name+" knows "+path+" of "+tool, isKnown, true)
						}
					}
					delete(edition.Phrases, tool)
				}
			}
			want(t, name+"'s stray phrases", fmt.Sprint(edition.Phrases), "map[]")
		}
	}
}

// sentenceFor words a permission that lists one value for each target that a tool requires.
func sentenceFor(t *testing.T, c loaded, tool *catalog.Tool) (sentence string, values []string) {
	proposed := grants.Proposed{Tool: tool.Name, MaxCalls: 1, Arguments: map[string]grants.Bounds{}}
	for i, a := range tool.Args {
		if a.Role == catalog.Target && a.Required {
			shape := map[canon.Format]string{canon.Exact: "X%d", canon.Email: "x%d@acme.example", canon.URL: "https://acme.example/%d", canon.Path: "/x%d"}
			values = append(values, fmt.Sprintf(shape[a.Format()], i))
			proposed.Arguments[a.Path] = grants.Bounds{OneOf: []canon.Scalar{{Text: values[len(values)-1]}}}
		}
	}
	ceilings, err := grants.Policy{}.Compile(c.Catalog)
	must(t, err)
	ceiling, _ := ceilings.For("")
	plan, refused := grants.Admit([]grants.Proposed{proposed}, grants.Terms{Catalog: c.Catalog, Ceiling: ceiling, Attended: true})
	if len(plan) != 1 {
		t.Fatal(refused)
	}
	view := grants.PermissionView(plan[0])
	return strings.TrimSuffix(view.Summary, " "+view.Notes()), values
}

func TestRealSentencesNameTheirServiceAndEveryTarget(t *testing.T) {
	for name, pack := range packOf {
		c := drafted(t, realListing(t, name), pack)
		c.Files[0].Name = name + ".yaml"
		for _, tool := range c.Tools {
			sentence, values := sentenceFor(t, c, tool)
			t.Log(tool.Effect, tool.Name, "|", sentence)
			wantText(t, sentence, values...)
			if !strings.HasPrefix(sentence, "In ") {
				wantText(t, sentence, "Use "+tool.Name+" in "+name)
			}
		}
	}
}
