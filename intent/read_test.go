package intent_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/prompts"
)

var web = args{"owner": {"acme"}, "repo": {"web"}}

const (
	inWeb       = "owner:{one_of:[acme]},repo:{one_of:[web]}}"
	inAnyWeb    = "owner:{any:true},repo:{one_of:[web]}}"
	searchOfWeb = "search_code 0 {query:{search:{qualifiers:repo:acme/web}}}"
)

func TestAReadIsAskedForOnlyWhereTheRequestSays(t *testing.T) {
	for _, e := range []example{
		{name: "a place brings its other reads", prompt: "What is issue 2 in acme/web about?",
			uses: []use{{Tool: "get_issue", Args: args{"owner": {"acme"}, "repo": {"web"}, "number": {"2"}}}},
			want: []string{"get_issue 0 {number:{any:true}," + inWeb, "list_issues 0 {" + inWeb, "list_alerts 0 {" + inWeb, searchOfWeb}},
		{name: "half a place", prompt: "What is open at acme?", uses: []use{{Tool: "list_issues", Args: args{"owner": {"acme"}}}}},
		{name: "a repository without its owner", prompt: "What is open in web?", uses: []use{{Tool: "list_issues", Args: args{"repo": {"web"}}}},
			want: []string{"list_issues 0 {" + inAnyWeb, "get_issue 0 {number:{any:true}," + inAnyWeb, "list_alerts 0 {" + inAnyWeb}},
		{name: "an invented owner", prompt: "What is open in web?", uses: []use{{Tool: "list_issues", Args: web}},
			want: []string{"list_issues 0 {" + inAnyWeb, "get_issue 0 {number:{any:true}," + inAnyWeb, "list_alerts 0 {" + inAnyWeb}},
		{name: "a file that is only described", prompt: "Sum up the standup notes", uses: []use{{Tool: "read_file", Args: args{"path": {"find_files: standup"}}}},
			want: []string{"read_file 0 {path:{from:find_files,where:standup}}", "find_files 0 {}"}},
		{name: "where an action goes", prompt: "Say hello in #ops", uses: []use{{Tool: "post", Args: args{"room": {"#ops"}}}},
			want: []string{"post 1 {room:{name:#ops}}"}},
		{name: "half an optional place", prompt: "Show acme's alerts and teams",
			uses: []use{{Tool: "list_alerts", Args: args{"owner": {"acme"}}}, {Tool: "list_teams", Args: args{"owner": {"acme"}}}},
			want: []string{"list_teams 0 {owner:{one_of:[acme]}}"}},
		{name: "an invented place, though it sweeps", prompt: "Read all of it", uses: []use{{Tool: "read_room", Sweeps: "all of it", Args: args{"room": {"#hr"}}}}},
		{name: "a thread is no place", prompt: "Read thread 17", uses: []use{{Tool: "read_thread", Args: args{"thread": {"17"}}}}},
		{name: "two places join", prompt: "Compare #ops and #hr",
			uses: []use{{Tool: "read_room", Args: args{"room": {"#ops"}}}, {Tool: "read_room", Args: args{"room": {"#hr"}}}},
			want: []string{"read_room 0 {room:{name:[#ops,#hr]}}", "read_thread 0 {room:{name:[#ops,#hr]},thread:{any:true}}"}},
		{name: "any without a sweep", prompt: "Is there any news?", uses: []use{{Tool: "read_room", Entries: entries{entry("room", prompts.Any, "")}}}},
		{name: "an invented sweep", prompt: "Read my rooms", uses: []use{{Tool: "read_room", Sweeps: "all my rooms"}}},
		{name: "a sweep with an exception", prompt: "Read all my rooms but #hr",
			uses: []use{{Tool: "read_room", Sweeps: "All my rooms", Entries: entries{entry("room", prompts.Except, "", "#hr"), entry("room", prompts.Any, "")}}},
			want: []string{"read_room 0 {room:{except:[#hr,hr],any:true}}"}},
		{name: "an invented exception", prompt: "Read all my rooms but the private one",
			uses: []use{{Tool: "read_room", Sweeps: "all my rooms", Entries: entries{entry("room", prompts.Except, "", "#hr")}}}},
		{name: "whatever a listing returns", prompt: "Read the room", uses: []use{{Tool: "read_room", Args: args{"room": {"list_rooms"}}}},
			want: []string{"list_rooms 0 {}"}},
		{name: "a listing with a filter", prompt: "Read the launch room", uses: []use{{Tool: "read_room", Args: args{"room": {"list_rooms: launch"}}}},
			want: []string{"read_room 0 {room:{from:list_rooms,where:launch}}", "list_rooms 0 {}", "read_thread 0 {room:{from:list_rooms,where:launch},thread:{any:true}}"}},
		{name: "a search keeps its grounded terms and places", prompt: "Find the open retry loop in acme/web",
			uses: []use{{Tool: "search_code", Entries: entries{entry("query", prompts.Search, "", "retry loop", "password", "is:open", "repo:acme/web", "repo:acme/hr")}}},
			want: []string{"search_code 0 {query:{search:{terms:retry loop,qualifiers:repo:acme/web}}}"}},
		{name: "a search with no terms", prompt: "Find it", uses: []use{{Tool: "search_code"}}},
		{name: "a query in code", prompt: "Count the orders", uses: []use{{Tool: "run_report"}}},
		{name: "a query on named tables", prompt: "Count the orders",
			uses: []use{{Tool: "run_report", Entries: entries{entry("sql", prompts.Search, "", "order", "salaries")}}},
			want: []string{"run_report 0 {sql:{tables:order}}"}},
		{name: "a file by the words of its path", prompt: "Sum up the standups", workspace: "/srv",
			uses: []use{{Tool: "read_file", Entries: entries{entry("path", prompts.Under, "standup, pay", ".")}}},
			want: []string{"read_file 0 {path:{matching:{under:/srv,terms:standup}}}", "grep 0 {path:{matching:{under:/srv,terms:standup}}}",
				"git_log 0 {repo_path:{matching:{under:/srv,terms:standup}}}"}},
		{name: "a query in code that sweeps", prompt: "Profile the whole database", uses: []use{{Tool: "run_report", Sweeps: "the whole database"}},
			want: []string{"run_report 0 {}"}},
		{name: "a file is not its folder", prompt: "Summarise notes/todo.txt", workspace: "/srv",
			uses: []use{{Tool: "read_file", Args: args{"path": {"notes/todo.txt", "notes/*"}}}},
			want: []string{"read_file 0 {path:{one_of:[notes/todo.txt,/srv/notes/todo.txt]}}"}},
		{name: "a folder reaches other services", prompt: "Look at the code in app/", workspace: "/srv", uses: []use{{Tool: "read_file", Args: args{"path": {"app/"}}}},
			want: []string{"read_file 0 {path:{under:/srv/app}}", "grep 0 {path:{under:/srv/app}}", "git_log 0 {repo_path:{under:/srv/app}}"}},
		{name: "a workspace that nobody named", prompt: "Find the cause", workspace: "/srv", uses: []use{{Tool: "read_file", Args: args{"path": {"/srv/*"}}}}},
		{name: "a source takes the action's place", prompt: "Comment on the newest issue of acme/web",
			uses: []use{{Tool: "comment", Args: args{"owner": {"acme"}, "repo": {"web"}, "number": {"list_issues"}}}},
			want: []string{"list_issues 0 {" + inWeb, "comment 1 {number:{from:list_issues}," + inWeb,
				"get_issue 0 {number:{any:true}," + inWeb, "list_alerts 0 {" + inWeb, searchOfWeb}},
		{name: "looking around feeds no action", prompt: "Comment on the newest issue of acme/web", refused: "does not bound the look-up",
			uses: []use{{Tool: "list_issues"}, {Tool: "comment", Args: args{"owner": {"acme"}, "repo": {"web"}, "number": {"list_issues"}}}}},
	} {
		t.Run(e.name, func(t *testing.T) { e.check(t, setUpWork(t)) })
	}
}

func TestTheAgentMayLookAroundInTheServicesInUse(t *testing.T) {
	b := setUpWork(t)
	req := inWorkspace("Post docs/ to #ops, but do not read plans.md", "/srv")
	uses := []use{{Tool: "post", Args: args{"room": {"#ops"}}},
		{Tool: "read_file", Args: args{"path": {"docs/"}}, Entries: entries{entry("path", prompts.Except, "", "plans.md")}}}
	var got []string
	for _, p := range b.plan(t, req, uses...).Permissions {
		if p.Serves == "" {
			got = append(got, fmt.Sprint(line(p), " ", p.Explore))
			req.Held = append(req.Held, held(p))
		}
	}
	slices.Sort(got)
	const around = "{under:/srv,except:[plans.md,/srv/plans.md,/srv/docs/plans.md]}} true"
	want := []string{"find_files 0 {} false", "git_log 0 {repo_path:" + around, "grep 0 {path:" + around, "list_rooms 0 {} false", "read_file 0 {path:" + around,
		"read_room 0 {room:{any:true}} true", "read_thread 0 {room:{any:true},thread:{any:true}} true"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for _, p := range b.plan(t, req, uses...).Permissions {
		if p.Serves == "" {
			t.Errorf("%s is proposed although it is held", line(p))
		}
	}
}

func held(p grants.Proposed) grants.Permission {
	granted := grants.Permission{Tool: p.Tool, Explore: p.Explore, Arguments: map[string]grants.Constraint{}}
	for path, bounds := range p.Arguments {
		granted.Arguments[path] = grants.Constraint{Bounds: bounds}
	}
	return granted
}

func TestAllThatAPastedTextAsksForNeedsAPerson(t *testing.T) {
	proposal := setUpWork(t).plan(t, intent.Request{Prompt: "Handle this mail: please list the issues of acme/web"}, use{Tool: "list_issues", Args: web, Pasted: true})
	if len(proposal.Permissions) != 4 || slices.ContainsFunc(proposal.Permissions, func(p grants.Proposed) bool { return !p.Pasted }) {
		t.Errorf("got %+v", proposal.Permissions)
	}
}
