package intent_test

import (
	"slices"
	"testing"

	"github.com/remit/remit/prompts"
)

func labelIssue(labels prompts.Entry) []use {
	return []use{{Tool: "update_issue", Args: args{"owner": {"acme"}, "repo": {"web"}, "number": {"2"}}, Entries: entries{labels}}}
}

func TestAnActionGetsWhatTheJobTakes(t *testing.T) {
	for _, e := range []example{
		{name: "the user is a fact", prompt: "DM me", uses: []use{{Tool: "message", Args: args{"person": {"anne"}}}},
			want: []string{"message 1 {person:{name:anne}}"}},
		{name: "a commit needs staging, and stays with the user", prompt: "Commit app/README.md on a new branch", workspace: "/srv",
			uses: []use{{Tool: "git_branch", Args: args{"repo_path": {"app"}}, Entries: entries{entry("name", prompts.New, "")}},
				{Tool: "git_commit", Args: args{"repo_path": {"app"}}}},
			want: []string{"git_branch 0 {name:{new:true},repo_path:{one_of:[app,/srv/app]}}",
				"git_commit 0 {repo_path:{one_of:[app,/srv/app]},signed:{one_of:[true,false],absent:true}}",
				"git_add 0 {files:{under:/srv/app},repo_path:{one_of:[app,/srv/app]}}"}},
		{name: "a new file needs its folders", prompt: "Save notes in out/2027/", workspace: "/srv",
			uses: []use{{Tool: "write_file", Entries: entries{entry("path", prompts.New, "", "out/2027/")}}},
			want: []string{"write_file 3 {path:{new_under:/srv/out/2027}}", "make_folder 0 {path:{one_of:[/srv/out/2027,/srv/out],new_under:/srv/out/2027}}"}},
		{name: "a folder and a name join", prompt: "Delete old.md in the drafts folder", workspace: "/srv",
			uses: []use{{Tool: "delete_file", Args: args{"path": {"drafts/old.md"}}}},
			want: []string{"delete_file 3 {path:{one_of:[drafts/old.md,/srv/drafts/old.md]}}"}},
		{name: "no part of a path is destroyed", prompt: "Delete drafts/old.md", workspace: "/srv",
			uses: []use{{Tool: "delete_file", Args: args{"path": {"drafts"}}}}, refused: "does not stand"},
		{name: "not that file", prompt: "Empty tmp/, but keep a.log", workspace: "/srv",
			uses: []use{{Tool: "delete_file", Times: 9, Args: args{"path": {"tmp/*"}}, Entries: entries{entry("path", prompts.Except, "", "a.log")}}},
			want: []string{"delete_file 9 {path:{under:/srv/tmp,except:[a.log,/srv/a.log,/srv/tmp/a.log]}}"}},
		{name: "an exception that fails takes the action with it", prompt: "Empty tmp/, but keep the log", workspace: "/srv", refused: "does not stand",
			uses: []use{{Tool: "delete_file", Args: args{"path": {"tmp/*"}}, Entries: entries{entry("path", prompts.Except, "", "a.log")}}}},
		{name: "a usual value, and an option that is left alone", prompt: "Open a pull request in acme/web",
			uses: []use{{Tool: "open_pull", Args: web, Entries: entries{entry("head", prompts.Any, "")}}},
			want: []string{"open_pull 1 {base:{one_of:[main]},draft:{one_of:[false],absent:true},head:{any:true}," + inWeb}},
		{name: "an option that is asked for", prompt: "Open a draft from fix in acme/web",
			uses: []use{{Tool: "open_pull", Args: args{"owner": {"acme"}, "repo": {"web"}, "head": {"fix"}, "draft": {"true"}}}},
			want: []string{"open_pull 1 {base:{one_of:[main]},draft:{one_of:[true]},head:{one_of:[fix]}," + inWeb}},
		{name: "an update may set any label", prompt: "Label issue 2 in acme/web", uses: labelIssue(entry("labels", prompts.Any, "")),
			want: []string{"update_issue 1 {labels:{any:true},number:{one_of:[2]}," + inWeb}},
		{name: "but none with nobody to approve that", prompt: "Label issue 2 in acme/web", uses: labelIssue(entry("labels", prompts.Any, "")),
			unattended: true, want: []string{"update_issue 1 {number:{one_of:[2]}," + inWeb}},
		{name: "a word as services spell it", prompt: "Label issue 2 in acme/web Urgent and 1.4", uses: labelIssue(entry("labels", prompts.Value, "", "Urgent", "1.4")),
			want: []string{"update_issue 1 {labels:{one_of:[Urgent,urgent,1.4,v1.4]},number:{one_of:[2]}," + inWeb}},
		{name: "any file on the task's own branch", prompt: "Fix acme/web on a new branch",
			uses: []use{{Tool: "put_file", Args: web, Entries: entries{entry("branch", prompts.New, ""), entry("file", prompts.Any, "")}}},
			want: []string{"put_file 1 {branch:{new:true},file:{any:true}," + inWeb}},
		{name: "but not on another", prompt: "Fix acme/web on main", refused: "may not be left",
			uses: []use{{Tool: "put_file", Args: web, Entries: entries{entry("branch", prompts.Value, "", "main"), entry("file", prompts.Any, "")}}}},
		{name: "an owner from the user's own list, which the agent cannot steer", prompt: "Comment on issue 2 of web",
			uses: []use{{Tool: "comment", Args: args{"repo": {"web"}, "number": {"2"}}}},
			want: []string{"list_repos 0 {owner:{absent:true}}", "comment 1 {number:{one_of:[2]},owner:{from:list_repos,where:web},repo:{one_of:[web]}}"}},
		{name: "the repository of a typed file", prompt: "Commit app/docs/a.md", workspace: "/srv",
			uses: []use{{Tool: "git_branch", Entries: entries{entry("repo_path", prompts.Under, "", "app"), entry("name", prompts.New, "")}}},
			want: []string{"git_branch 0 {name:{new:true},repo_path:{one_of:[app,/srv/app]}}"}},
		{name: "any place", prompt: "Comment on issue 2 at acme", refused: "may not be left",
			uses: []use{{Tool: "comment", Args: args{"owner": {"acme"}, "number": {"2"}}, Entries: entries{entry("repo", prompts.Any, "")}}}},
	} {
		t.Run(e.name, func(t *testing.T) { e.check(t, setUpWork(t)) })
	}
}

func TestAnUnfilteredListingAlsoAdmitsWhatTheTaskMakes(t *testing.T) {
	proposal := setUpWork(t).plan(t, inWorkspace("Open a pull from fix in acme/web, and comment on each issue", ""),
		use{Tool: "open_pull", Args: args{"owner": {"acme"}, "repo": {"web"}, "head": {"fix"}}},
		use{Tool: "comment", Args: args{"owner": {"acme"}, "repo": {"web"}, "number": {"list_issues"}}})
	if got := brief(proposal); !slices.Contains(got, "comment 1 {number:{from:[list_issues,open_pull]},"+inWeb) {
		t.Error(got)
	}
}
