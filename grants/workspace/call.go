// Package workspace describes what a coding agent does on its user's machine, as one catalog
// for all hosts. A host's own tool, or a line of shell, stands for some calls of that catalog.
package workspace

// The tools of the catalog.
const (
	ReadFiles     = "host_read_files"
	ListFiles     = "host_list_files"
	EditFiles     = "host_edit_files"
	DeleteFiles   = "host_delete_files"
	ReadHistory   = "host_read_history"
	StageFiles    = "host_stage_files"
	CommitChanges = "host_commit_changes"
	SwitchBranch  = "host_switch_branch"
	PushCommits   = "host_push_commits"
	FetchPage     = "host_fetch_page"
	SearchWeb     = "host_search_web"
	SendRequest   = "host_send_request"
	RunCommands   = "host_run_commands"
	StartAgent    = "host_start_agent"
	UseTool       = "host_use_tool"
)

// Call is a call of one of the tools. It sets only the arguments that the catalog gives that tool.
// Every path is absolute.
type Call struct {
	Tool string `json:"-"`

	Paths []string `json:"paths,omitempty"`
	// Change shows a person what an edit does.
	Change string `json:"change,omitempty"`

	Repository string `json:"repository,omitempty"`
	Remote     string `json:"remote,omitempty"`
	Branch     string `json:"branch,omitempty"`
	Force      bool   `json:"force,omitzero"`

	URL   string `json:"url,omitempty"`
	Query string `json:"query,omitempty"`

	// Commands cannot be judged. They run in Folder, as part of the shell's Line.
	Commands []string `json:"commands,omitempty"`
	Folder   string   `json:"folder,omitempty"`
	Line     string   `json:"line,omitempty"`

	// HostTool is the host's name for a tool that no catalog describes, and Input its arguments as JSON.
	HostTool string `json:"tool,omitempty"`
	Input    string `json:"input,omitempty"`
}
