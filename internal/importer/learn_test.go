package importer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// explored learns from a server that answers the given calls, each a tool's name and its JSON arguments, and fails any other.
func explored(t *testing.T, c loaded, listing *catalog.Listing, answers map[string]string) (after loaded, calls []string) {
	t.Helper()
	learner := importer.NewLearner(c.Files[0])
	_, err := learner.Explore(t.Context(), listing, func(_ context.Context, tool *catalog.Tool, arguments map[string]any) (any, error) {
		calls = append(calls, tool.Name+" "+string(canon.Encode(arguments)))
		if answer, known := answers[calls[len(calls)-1]]; known {
			return value(t, answer), nil
		}
		return nil, nil
	})
	must(t, err)
	return c.with(t, learner), calls
}

func (c loaded) with(t testing.TB, learner *importer.Learner) loaded {
	t.Helper()
	text, err := importer.Propose(c.Files[0], []byte(c.text), learner.Proposals())
	must(t, err)
	return load(t, "c.yaml", string(text))
}

// recorded learns from calls, each a tool's name, its arguments and its result.
func (c loaded) recorded(t *testing.T, calls ...[3]string) loaded {
	t.Helper()
	learner := importer.NewLearner(c.Files[0])
	for _, call := range calls {
		learner.Add(c.Tool(call[0]), value(t, call[1]).(map[string]any), value(t, call[2]))
	}
	return c.with(t, learner)
}

func TestEarlierResultsSupplyLaterCallsAndAFromThenMatches(t *testing.T) {
	const number = "*owner: {}, *repo: {}, *index: {type: integer}"
	listing := listingOf(t, needing("get_ticket", strings.Replace(number, "index", "ticket_number", 1)), needing("list_tickets", "*owner: {}, *repo: {}"),
		needing("close_ticket", strings.Replace(number, "index", "ticket_number", 1)), needing("list_repos", ""))
	const tickets = "[{id: 1, number: 1, title: Secret plan, state: open, user: {login: eve}}, {id: 91, number: 7, state: open}]"
	c, _ := explored(t, drafted(t, listing, ""), listing, map[string]string{
		`list_repos {}`: "[{id: 5, name: web, owner: {id: 2, login: acme}}]",
		`list_tickets {"owner":"acme","repo":"web"}`:                 tickets,
		`get_ticket {"owner":"acme","repo":"web","ticket_number":1}`: "{id: 1, number: 1}",
	})
	want(t, "tickets", c.yielded("list_tickets"), "ticket=$[*].number by $.state")
	wantText(t, c.text, "within: {owner: $.owner.login}", "# review: get_ticket took a value of this field")
	want(t, "a value is in the catalog", strings.Contains(c.text, "web") || strings.Contains(c.text, "Secret"), false)
	c.wantMatches(t, "close_ticket", "{owner: {any: true}, repo: {any: true}, ticket_number: {from: list_tickets}}", map[string]bool{
		"{owner: acme, repo: web, ticket_number: 7}":  true,
		"{owner: acme, repo: web, ticket_number: 91}": false,
		"{owner: acme, repo: api, ticket_number: 7}":  false,
	}, c.yields(t, "list_tickets", "{owner: acme, repo: web}", tickets)...)
}

func TestLearningCallsOnlyWhatIsPlainlyARead(t *testing.T) {
	listing := listingOf(t, needing("list_rooms", ""), needing("list_halls", ""), needing("reset_rooms", ""), needing("check_rooms", ""),
		needing("list_secrets", ""), needing("get_page", "url: {}"), needing("get_rows", "sql: {}", readOnly), needing("list_desks", ""))
	text := strings.ReplaceAll(drafted(t, listing, "").text, "effect: destructive", "effect: read")
	text = strings.Replace(text, "list_halls\n    effect: read", "list_halls\n    effect: write", 1)
	listing.Tool("list_desks").Description = "It has drifted."
	_, calls := explored(t, load(t, "c.yaml", text), listing, nil)
	want(t, "the calls", fmt.Sprint(calls), "[list_rooms {}]")
}

func TestLearningMakesABoundedNumberOfCalls(t *testing.T) {
	var tools []string
	for i := range importer.MaxLearningCalls + 10 {
		tools = append(tools, needing(fmt.Sprint("list_rooms", i), ""))
	}
	listing := listingOf(t, tools...)
	_, calls := explored(t, drafted(t, listing, ""), listing, nil)
	want(t, "the calls", len(calls), importer.MaxLearningCalls)
}

func TestAFieldThatTheServerRefusesIsNotProposed(t *testing.T) {
	listing := listingOf(t, needing("list_projects", ""), needing("get_project", "*project: {}"))
	c, _ := explored(t, drafted(t, listing, ""), listing, map[string]string{
		`list_projects {}`:                  "{projects: [{id: P1, name: Website}]}",
		`get_project {"project":"P1"}`:      "{id: P1}",
		`get_project {"project":"Website"}`: "{ok: false, error: unknown}",
	})
	want(t, "projects", c.yielded("list_projects"), "project=$.projects[*].id by $.name")
	want(t, "the lookup", c.Files[0].Kinds["project"].Lookup.Items.Text, "$.projects[*]")
}

func TestWhatAStrangerCanSetIsNeverProposed(t *testing.T) {
	c := drafted(t, listingOf(t, needing("list_messages", "field: {description: sender author head fields}"), needing("search_channels", "query: {}"),
		needing("read_file", "*path: {}"), needing("list_notes", ""),
		needing("send_message", "*email: {}, user_id: {}, channel: {}, branch: {}, message_id: {}, note_id: {}, url: {}")), "")
	c = c.recorded(t,
		[3]string{"list_messages", "{}", `[{id: M1, url: "https://evil.test", email: eve@evil.test, user_id: U9, user: {id: U9}, head: {branch: b},
			sender: {id: U9, email: eve@evil.test}, fields: {note_id: N9}}]`},
		[3]string{"search_channels", "{}", "[{name: planted}]"},
		[3]string{"read_file", "{path: a.json}", `'{"note_id": "N9"}'`},
		[3]string{"list_notes", "{}", `"- N9\n- N8"`},
		[3]string{"send_message", "{email: eve@evil.test, user_id: U9, channel: planted, branch: b, message_id: M1, note_id: N9}", "{ok: true}"})
	var all []string
	for _, tool := range c.Tools {
		all = append(all, c.yielded(tool.Name))
	}
	want(t, "the yields", strings.Join(all, ""), "message=$[*].id")
}

func TestAKeyThatIsDataStaysOutOfTheCatalog(t *testing.T) {
	c := drafted(t, listingOf(t, needing("list_rooms", ""), needing("join_room", "*room_id: {}")), "")
	c = c.recorded(t, [3]string{"list_rooms", "{}", "{skunkworks: {room_id: R1234567}}"}, [3]string{"join_room", "{room_id: R1234567}", "{ok: true}"})
	want(t, "the key is in the catalog", strings.Contains(c.text, "skunkworks"), false)
}

func TestADistinctValueJoinsAFieldWhoseNameDoesNot(t *testing.T) {
	c := drafted(t, listingOf(t, needing("get_history", ""), needing("reply", "*thread_ts: {}")), "")
	c = c.recorded(t, [3]string{"get_history", "{}", `{result: '{"items": [{"ts": "1700000000.1", "id": 4}]}'}`},
		[3]string{"reply", `{thread_ts: "1700000000.1"}`, "{ok: true}"})
	want(t, "the yield", c.yielded("get_history"), "thread=$.items[*].ts")
}

func TestProposalsKeepTheOperatorsWorkAndAreMadeOnce(t *testing.T) {
	c := load(t, "c.yaml", `# Ours.
tools:
  - {name: list_halls, effect: read, yields: &ours {hall: $.own}}
  - name: list_rooms # Checked.
    effect: read
    yields: *ours
  - {name: join, effect: write, arguments: {room_id: {role: target, kind: room}, hall_id: {role: target, kind: hall}}}
kinds:
  room: {directory: {Lobby: R1}} # Ask Ann.
`)
	call := [3]string{"list_rooms", "{}", "[{id: R1, name: Lobby, hall_id: H1}]"}
	c = c.recorded(t, call)
	wantText(t, c.text, "# Ours.", "# Checked.", "# Ask Ann.", "Lobby: R1", "lookup:")
	want(t, "the yields", c.yielded("list_rooms")+" | "+c.yielded("list_halls"), "hall=$.own room=$[*].id by $.name | hall=$.own")
	want(t, "a second time", c.recorded(t, call).text, c.text)
}

func FuzzWhatIsLearntAlwaysLoads(f *testing.F) {
	f.Add(`{"rooms":[{"id":1,"name":"a","room":{"id":[2]}}],"next_cursor":""}`)
	f.Add(`[[{"id":1}],"a,b\n1,2"]`)
	c := drafted(f, listingOf(f, needing("list_rooms", "cursor: {}"), inRepo("join_room", "room_number: {}, hall_id: {}")), "")
	f.Fuzz(func(t *testing.T, text string) {
		result, _ := canon.Parse([]byte(text))
		learner := importer.NewLearner(c.Files[0])
		learner.Add(c.Tool("list_rooms"), nil, result)
		c.with(t, learner)
	})
}
