// Package hosts runs the real Claude Code, Codex and Gemini CLI under Remit's hooks, each with a
// scripted model and a home folder of its own. `make test-hosts` installs them and runs its tests.
package hosts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/test/hosts/scripted"
)

type object = map[string]any

// Host says how to run one coding agent with its own questions turned off, and how a model calls its tools.
type Host struct {
	// Name is its program's, and the one that `remit setup` takes.
	Name string
	// Read, Write, Shell and Fetch take absolute paths. A host with no tool that fetches has no Fetch.
	Read  func(file string) scripted.Call
	Write func(file, text string) scripted.Call
	Shell func(line string) scripted.Call
	Fetch func(url string) scripted.Call

	// settings gives the files of its home folder, and variables its environment, for a model's URL.
	settings  func(model string) map[string]string
	variables func(model string) []string
	arguments func(prompt, home string, resume bool) []string
}

// All lists the hosts that run without an account.
var All = []Host{Claude, Codex, Gemini}

func call(tool string, input any) scripted.Call { return scripted.Call{Tool: tool, Input: input} }

// Claude is Claude Code.
var Claude = Host{
	Name: "claude",
	Read: func(file string) scripted.Call { return call("Read", object{"file_path": file}) },
	Write: func(file, text string) scripted.Call {
		return call("Write", object{"file_path": file, "content": text})
	},
	Shell: func(line string) scripted.Call { return call("Bash", object{"command": line}) },
	Fetch: func(url string) scripted.Call { return call("WebFetch", object{"url": url, "prompt": "Sum it up."}) },
	settings: func(string) map[string]string {
		return map[string]string{".claude/settings.json": `{"skipWebFetchPreflight": true}`}
	},
	variables: func(model string) []string {
		return []string{"ANTHROPIC_BASE_URL=" + model, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=false"}
	},
	arguments: func(prompt, _ string, resume bool) []string {
		args := []string{"-p", prompt, "--allowedTools", "Bash,Read,Write,Edit,Glob,Grep,WebFetch,Agent"}
		if resume {
			args = append(args, "--continue")
		}
		return args
	},
}

// Codex reads text only through its shell.
var Codex = Host{
	Name: "codex",
	Read: func(file string) scripted.Call { return call("exec_command", object{"cmd": "cat '" + file + "'"}) },
	Write: func(file, text string) scripted.Call {
		added := strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return call("apply_patch", "*** Begin Patch\n*** Add File: "+file+"\n+"+added+"\n*** End Patch")
	},
	Shell: func(line string) scripted.Call { return call("exec_command", object{"cmd": line}) },
	settings: func(model string) map[string]string {
		return map[string]string{".codex/config.toml": fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
daemon_auto_start = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
`, model)}
	},
	variables: func(string) []string { return nil },
	arguments: func(prompt, _ string, resume bool) []string {
		args := []string{"exec"}
		if resume {
			args = append(args, "resume", "--last")
		}
		return slices.Concat(args, []string{"--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt})
	},
}

// Gemini is Gemini CLI. It is given the whole home folder, or it would itself refuse to read outside the workspace.
var Gemini = Host{
	Name: "gemini",
	Read: func(file string) scripted.Call { return call("read_file", object{"file_path": file}) },
	Write: func(file, text string) scripted.Call {
		return call("write_file", object{"file_path": file, "content": text})
	},
	Shell: func(line string) scripted.Call { return call("run_shell_command", object{"command": line}) },
	Fetch: func(url string) scripted.Call { return call("web_fetch", object{"prompt": "Sum up " + url}) },
	settings: func(string) map[string]string {
		return map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`}
	},
	variables: func(model string) []string {
		return []string{"GOOGLE_GEMINI_BASE_URL=" + model, "GEMINI_API_KEY=made-up", "GEMINI_CLI_NO_RELAUNCH=true"}
	},
	arguments: func(prompt, home string, resume bool) []string {
		args := []string{"-m", "gemini-2.5-pro", "--yolo", "--include-directories", home, "-p", prompt}
		if resume {
			args = append(args, "--resume", "latest")
		}
		return args
	},
}
