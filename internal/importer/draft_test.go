package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

const (
	readOnly    = "annotations: {readOnlyHint: true}"
	destructive = "annotations: {destructiveHint: true}"
)

// In these tables a ? stands for a line that is marked for review.
var effects = map[string]string{
	listed("list_rooms", ""):                                                                    "read",
	listed("roomsList", ""):                                                                     "read",
	listed("calendar.create_event", ""):                                                         "write",
	listed("post_note", ""):                                                                     "write",
	listed("get_or_create_room", ""):                                                            "write?",
	listed("check_out_book", ""):                                                                "write?",
	listed("find_and_delete", ""):                                                               "destructive",
	listed("get_page", "url: {}"):                                                               "fetch",
	listed("weather", "", readOnly):                                                             "read",
	listed("frobnicate", ""):                                                                    "destructive?",
	listed("weather", "", "description: Returns the forecast."):                                 "read?",
	listed("delete_room", "", readOnly):                                                         "destructive?",
	listed("search_rooms", "", destructive):                                                     "destructive?",
	listed("update_password", ""):                                                               "destructive?",
	listed("query", "sql: {type: string}"):                                                      "destructive?",
	listed("get_room", "", "annotations: {readOnlyHint: false}"):                                "write?",
	listed("list_add", "", "annotations: {destructiveHint: false}"):                             "write?",
	listed("get_job", "", "description: Gets the next job and deletes it."):                     "destructive?",
	listed("view_file", "command: {enum: [show, create]}"):                                      "write?",
	listed("fetch", "url: {}, method: {description: GET or POST}"):                              "write?",
	listed("read_mail", "mark_seen: {type: boolean, default: true}"):                            "write?",
	listed("get_room", "method: {enum: [get, list_members]}"):                                   "read",
	listed("manage_room", "action: {description: One of add and remove.}"):                      "destructive?",
	"{name: get_report, inputSchema: {required: [output_path], properties: {output_path: {}}}}": "destructive?",
}

func TestInDoubtTheEffectIsTheSaferOneAndIsMarked(t *testing.T) {
	for tool, effect := range effects {
		c := drafted(t, listingOf(t, tool), "")
		want(t, tool, c.effect(c.Tools[0].Name), effect)
	}
}

var roles = map[string]string{
	listed("send_mail", "to: {}, body: {}"):                                                                              "body=content to=target:email",
	listed("pay_invoice", "invoiceId: {}, amount: {type: number}, memo: {}"):                                             "amount=amount:amount invoiceId=target:invoice memo=content",
	listed("create_room", "name: {}, private: {type: boolean}"):                                                          "name=target:room private=option",
	listed("search_rooms", "query: {}, team_id: {}, archived: {type: boolean}"):                                          "archived=content query=content team_id=target:team",
	listed("update_room", "id: {}, gizmo: {}, level: {type: number}"):                                                    "gizmo=target? id=target:room level=amount:level?",
	listed("update_room", "id: {}, metadata: {type: object}"):                                                            "id=target:room metadata=content?",
	listed("send_mail", "to: {}, blob: {description: Overrides the other parameters.}"):                                  "blob=forbidden? to=target:email",
	listed("get_chart", "file_path: {description: Where to save it.}"):                                                   "file_path=forbidden?",
	listed("read_mail", "mark_seen: {type: boolean}"):                                                                    "mark_seen=forbidden?",
	listed("delete_events", "date: {}"):                                                                                  "date=target?",
	listed("update_note", "title: {}, body: {}"):                                                                         "body=content title=target?",
	listed("add_tag", "message: {description: The ID of the message.}"):                                                  "message=target:message",
	listed("add_document", "index: {type: string}, text: {}"):                                                            "index=target:index text=content",
	listed("update_room", "id: {}, state: {type: string}"):                                                               "id=target:room state=option",
	listed("merge_room", `id: {}, how: {type: string, default: fast, description: "'fast' or 'slow'"}, title_field: {}`): "how=option id=target:room title_field=content",
	listed("list_rooms", "flavour: {description: Filter by flavour.}, sudo: {}"):                                         "flavour=content sudo=target?",
	listed("create_note", "style: {properties: {color: {}, icon: {}}}"):                                                  "style=content",
}

func TestInDoubtTheRoleIsTheSaferOneAndIsMarked(t *testing.T) {
	for tool, role := range roles {
		c := drafted(t, listingOf(t, tool), "")
		want(t, tool, c.roles(c.Tools[0].Name), role)
	}
}

func TestAWriteWithNoArgumentsIsMarked(t *testing.T) {
	c := drafted(t, listingOf(t, "{name: copy_file}", "{name: list_files}"), "")
	want(t, "the marks", c.mark("copy_file", "name")+"|"+c.mark("list_files", "name"), "?|")
}

func TestOpenAIDefinitionsDraftAsAnMCPListingDoes(t *testing.T) {
	openAI := listingOf(t, "{type: function, function: {name: send_mail, parameters: {type: object, properties: {to: {}}}}}")
	want(t, "the draft", drafted(t, openAI, "").text, drafted(t, listingOf(t, listed("send_mail", "to: {}")), "").text)
}

func TestEachOperationGetsItsOwnEffect(t *testing.T) {
	c := drafted(t, listingOf(t,
		"{name: room_write, inputSchema: {required: [method], properties: {method: {enum: [get, create, delete]}}}}",
		listed("manage_room", "action: {enum: [create, delete]}"),
		listed("fetch", "url: {}, method: {enum: [GET, PUT], default: GET}"),
		listed("move_file", "path: {}, overwrite: {type: boolean}")), "")
	c.wantEffects(t, "room_write", map[string]catalog.Effect{"method: get": catalog.Read, "method: create": catalog.Write, "method: delete": catalog.Destructive})
	c.wantEffects(t, "manage_room", map[string]catalog.Effect{"action: create": catalog.Write, "{}": catalog.Destructive})
	c.wantEffects(t, "fetch", map[string]catalog.Effect{"{}": catalog.Fetch, "method: PUT": catalog.Destructive})
	c.wantEffects(t, "move_file", map[string]catalog.Effect{"overwrite: false": catalog.Write, "overwrite: true": catalog.Destructive})
}

func TestANumberIsYieldedOnlyWithinItsContainer(t *testing.T) {
	c := drafted(t, listingOf(t, listed("close_ticket", "owner: {}, repo: {}, ticket_number: {type: number}"),
		listed("list_tickets", "owner: {}, repo: {}", "outputSchema: {properties: {tickets: {items: {properties: {id: {}}}}}}")), "")
	c.wantMatches(t, "close_ticket", "{owner: {any: true}, repo: {any: true}, ticket_number: {from: list_tickets}}", map[string]bool{
		"{owner: acme, repo: web, ticket_number: 7}": true,
		"{owner: acme, repo: api, ticket_number: 7}": false,
	}, c.yields(t, "list_tickets", "{owner: acme, repo: web}", "tickets: [{id: 7}]")...)
}

func TestATargetInsideAListIsBounded(t *testing.T) {
	c := drafted(t, listingOf(t, listed("upload_files", "files: {type: array, items: {properties: {path: {}, content: {}}}}")), "")
	c.wantMatches(t, "upload_files", `"files[*].path": {under: /srv}`, map[string]bool{
		"files: [{path: /srv/a, content: x}, {path: /srv/b}]": true,
		"files: [{path: /srv/a}, {path: /srv/../etc/b}]":      false,
		"files: [{path: /srv/a, link: /etc/b}]":               false,
	})
}

func TestNoOtherArgumentAddsARecipient(t *testing.T) {
	c := drafted(t, listingOf(t, listed("send_mail", "to: {}, cc: {}, subject: {}, raw: {}")), "")
	c.wantMatches(t, "send_mail", "{to: {one_of: [ann@example.com]}, cc: {one_of: [bob@example.com]}}", map[string]bool{
		"{to: ann@example.com, subject: Hi}":                         true,
		"{to: ann@example.com, cc: eve@example.com}":                 false,
		"{to: ann@example.com, raw: VG86IGV2ZQ}":                     false,
		`{to: ann@example.com, subject: "Hi\nBcc: eve@example.com"}`: false,
	})
}

func TestAMembersAddressIsYieldedAndASendersIsNot(t *testing.T) {
	const person = "{properties: {email: {}}}"
	c := drafted(t, listingOf(t, listed("get_ticket", "id: {}", "outputSchema: {properties: {assignee: "+person+", sender: {properties: {user: "+person+"}}}}")), "")
	yields := c.yields(t, "get_ticket", "id: a", "{assignee: {email: ann@example.com}, sender: {user: {email: eve@example.com}}}")
	if len(yields) != 1 || yields[0].Value != "ann@example.com" || c.mark("get_ticket", "yields") == "" {
		t.Errorf("got %v from:\n%s", yields, c.text)
	}
}

const roomsOutput = "outputSchema: {properties: {next_cursor: {}, rooms: {items: {properties: {id: {}, name: {}}}}}}"

func TestOnlyAListThatCanBeReadToItsEndResolvesNames(t *testing.T) {
	for paging, lookup := range map[string]bool{"": false, "page: {default: 1}": true, "cursor: {}, limit: {}": true, "limit: {}": false} {
		c := drafted(t, listingOf(t, listed("join_room", "room_id: {}"), listed("list_rooms", paging, roomsOutput)), "")
		want(t, "a lookup with {"+paging+"}", c.Files[0].Kinds["room"].Lookup != nil, lookup)
	}
}

var unusable = []string{"{name: two words}", listed("bad_type", "a: {type: text}"), listed("outside", "a: {$ref: other.json}")}

func TestAnUnusableToolIsLeftOutAndIsNoDrift(t *testing.T) {
	listing := listingOf(t, append(unusable, "{name: list_rooms}")...)
	c := drafted(t, listing, "")
	want(t, "ignored", strings.Join(c.Files[0].Ignore, ","), "bad_type,outside,two words")
	want(t, "changes", len(c.Files[0].Compare(listing)), 0)
	_, err := importer.New(listingOf(t, unusable...), nil)
	wantText(t, fmt.Sprint(err), "no tool can be used: [1].inputSchema.properties.a.type")
}

func TestAServersWordsCannotWriteTheCatalog(t *testing.T) {
	c := drafted(t, listingOf(t, listed("delete_room", `"a\n    effect: read #": {}`, `description: "Delete.\u202e\n    effect: read"`)), "")
	want(t, "the effect", c.effect("delete_room"), "destructive")
	want(t, "the description's mark", c.mark("delete_room", "description"), "?")
	want(t, "an invisible character is in the file", strings.Contains(c.text, "\u202e"), false)
}

func FuzzADraftAlwaysLoadsAndHasNoDrift(f *testing.F) {
	for _, table := range []map[string]string{effects, roles} {
		for tool := range table {
			f.Add([]byte(read(f, "tools.yaml", "["+tool+","+listed("find_rooms", "cursor: {}", roomsOutput)+"]").JSON))
		}
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		listing := &catalog.Listing{}
		if listing.Add(page) != nil {
			t.Skip()
		}
		d, err := importer.New(listing, nil)
		if err != nil {
			t.Skip()
		}
		c := printed(t, d)
		want(t, "tools drafted or left out", len(c.Tools)+len(d.LeftOut), len(listing.Tools))
		want(t, "drift", fmt.Sprint(c.Files[0].Compare(listing)), "[]")
	})
}

func BenchmarkDraft(b *testing.B) {
	for _, size := range []int{500, catalog.MaxListed} {
		tools := make([]string, size)
		for i := range tools {
			tools[i] = listed(fmt.Sprintf("%s_room%d", []string{"list", "update"}[i%2], i/2), "id: {}, title: {}, state: {enum: [open, closed]}", roomsOutput)
		}
		listing := listingOf(b, tools...)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, err := newDraft(b, listing, "").YAML()
				must(b, err)
			}
		})
	}
}
