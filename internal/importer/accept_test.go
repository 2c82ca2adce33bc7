package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// accept takes in every change, and checks that none is left.
func (c loaded) accept(t *testing.T, tools ...string) loaded {
	t.Helper()
	f, listing := c.Files[0], listingOf(t, tools...)
	text, err := importer.Accept(f, []byte(c.text), listing, f.Compare(listing))
	must(t, err)
	after := load(t, f.Name, string(text))
	want(t, "drift after accepting", fmt.Sprint(after.Files[0].Compare(listing)), "[]")
	return after
}

const edited = `# Owned by the platform team.
prefix: chat_
tools:
  # Used by the on-call bot.
  - name: post
    description: In our own words.
    effect: write # Nothing is lost.
    arguments: # Read twice.
      # Never a direct message.
      room: {role: target, kind: room} # Our ids.
      gizmo: {role: content}
      style: {role: content}
      old: {role: content}
    yields: {room: $.room}
    pin: earlier
    # The server's own.
    input_schema: {properties: {room: {}, gizmo: {}, old: {}, debug: {}, style: {properties: {color: {}}}}}
  - {name: list_rooms, effect: read}
kinds:
  room: {directory: {ops: C1}} # By hand.
`

var post = listed("post", "room: {}, gizmo: {}, debug: {}, raw: {}, user_id: {}, style: {properties: {color: {}, image_url: {}}}",
	"description: In the server's words.", destructive)

func TestAcceptingKeepsTheOperatorsEditsAndComments(t *testing.T) {
	c := load(t, "c.yaml", edited).accept(t, post, "{name: list_rooms}")
	for line := range strings.Lines(edited) {
		if _, comment, commented := strings.Cut(strings.TrimSpace(line), "# "); commented {
			wantText(t, c.text, comment)
		}
	}
	wantText(t, c.text, "description: In our own words.", "yields: {room: $.room}", "{ops: C1}", "- {name: list_rooms, effect: read}")
	c.wantMatches(t, "chat_post", "room: {one_of: [C1]}", map[string]bool{
		"{room: C1, gizmo: a, style: {color: red}}":            true,
		"{room: C1, debug: a}":                                 false,
		"{room: C1, old: a}":                                   false,
		"{room: C1, style: {image_url: 'http://example.com'}}": false,
	})
}

func TestWhatIsAcceptedIsDraftedAndMarked(t *testing.T) {
	c := load(t, "c.yaml", strings.Replace(edited, "prefix: chat_\n", "", 1)).accept(t, post, listed("join_room", "room_id: {}"))
	want(t, "roles", c.roles("post"), "gizmo=content raw=forbidden? room=target:room style=content style.image_url=target:url? user_id=target:user?")
	want(t, "the raised effect", c.effect("post"), "destructive?")
	want(t, "the new tool", c.effect("join_room")+c.mark("join_room", "name"), "write?")
	want(t, "the tool that is gone", c.Tool("list_rooms"), nil)
}

func TestAcceptingNeverLowersAnEffect(t *testing.T) {
	c := load(t, "c.yaml", "tools: [{name: get_room, effect: destructive, pin: earlier}]").accept(t, listed("get_room", "", readOnly))
	want(t, "the effect", c.effect("get_room"), "destructive")
}

func TestANewOperationThatDestroysIsNotTakenForAnOldOne(t *testing.T) {
	const schema = "{required: [method], properties: {method: {enum: [get, %s]}}}"
	for _, entry := range []string{"effect: write, arguments: {method: {role: option}}", "effect: read, arguments: {method: {role: content}}"} {
		c := load(t, "c.yaml", "tools: [{name: room_write, pin: earlier, "+entry+", input_schema: "+fmt.Sprintf(schema, "list")+"}]").
			accept(t, "{name: room_write, inputSchema: "+fmt.Sprintf(schema, "delete")+"}")
		c.wantEffects(t, "room_write", map[string]catalog.Effect{"method: delete": catalog.Destructive})
	}
}

func TestABrokenToolIsAcceptedAsIgnored(t *testing.T) {
	c := load(t, "c.yaml", edited).accept(t, listed("post", "room: {type: text}"), "{name: list_rooms}")
	want(t, "the broken tool", c.Tool("chat_post"), nil)
	wantText(t, c.text, "- post # "+importer.Mark)
}

func TestOnlyTheGivenChangesAreAccepted(t *testing.T) {
	f, listing := load(t, "c.yaml", edited).Files[0], listingOf(t, post, "{name: join_room}")
	text, err := importer.Accept(f, []byte(edited), listing, []catalog.Change{{Tool: "join_room"}})
	must(t, err)
	var left []catalog.Drift
	for _, change := range load(t, "c.yaml", string(text)).Files[0].Compare(listing) {
		left = append(left, change.Drift)
	}
	want(t, "what is left", fmt.Sprint(left), "[changed gone]")
}

func TestAJSONCatalogStaysJSON(t *testing.T) {
	asJSON := strings.Replace(string(read(t, "c.yaml", edited).JSON), "our own words", `\ud83d\ude00 a\/b`, 1)
	tools := []string{post, listed("join_room", "gizmo: {}"), "{name: two words}"}
	c := load(t, "c.json", asJSON).accept(t, tools...)
	want(t, "the description", c.Tools[0].Description, "In 😀 a/b.")
	want(t, "roles", c.roles("chat_post"), load(t, "c.yaml", edited).accept(t, tools...).roles("chat_post"))
}

func TestSharedArgumentsSurviveAChangeThatLeavesThemAlone(t *testing.T) {
	c := load(t, "c.yaml", `tools:
  - {name: join_room, effect: write, pin: earlier, arguments: &room {room: {role: target}}}
  - {name: leave_room, effect: write, arguments: *room}
`).accept(t, listed("join_room", "room: {}"), listed("leave_room", "room: {}"))
	wantText(t, c.text, "arguments: *room")
}

func TestAChangeThatWouldBreakTheCatalogIsRefused(t *testing.T) {
	c := load(t, "c.yaml", "tools: [{name: list_rooms, effect: read, pin: earlier}]\nkinds: {room: {lookup: {tool: list_rooms, items: $, name: $.n, id: $.i}}}")
	listing := listingOf(t, listed("list_rooms", "", destructive))
	_, err := importer.Accept(c.Files[0], []byte(c.text), listing, c.Files[0].Compare(listing))
	wantText(t, fmt.Sprint(err), "change it by hand", "list_rooms is not a read")
}

func FuzzAcceptingLeavesNoDriftAndLowersNoEffect(f *testing.F) {
	f.Add(edited, []byte(read(f, "tools.yaml", "["+post+", {name: list_rooms}, {name: drop_room}]").JSON))
	f.Add("tools:\n- &a {name: get, effect: write, arguments: {id: &t {role: target}}}\n- {<<: *a, name: put}\n", []byte(`[{"name":"put","inputSchema":{"properties":{"n":{}},"required":["n"]}}]`))
	f.Fuzz(func(t *testing.T, text string, page []byte) {
		listing := &catalog.Listing{}
		before, err := catalog.FromText("c.yaml", []byte(text))
		if err != nil || listing.Add(page) != nil {
			return
		}
		accepted, err := importer.Accept(before.Files[0], []byte(text), listing, before.Files[0].Compare(listing))
		if err != nil {
			return
		}
		after := load(t, "c.yaml", string(accepted))
		want(t, "drift after accepting", fmt.Sprint(after.Files[0].Compare(listing)), "[]")
		for _, old := range before.Tools {
			if now := after.Tool(old.Name); now != nil && catalog.Riskier(now.Effect, old.Effect) != now.Effect {
				t.Fatalf("%s went from %s to %s", old.Name, old.Effect, now.Effect)
			}
		}
	})
}
