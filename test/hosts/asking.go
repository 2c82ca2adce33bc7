package hosts

import (
	"encoding/json/v2"
	"os/exec"
	"strings"
)

// QuestionsFile lies in the home folder, and gets a line for each question that [AskingClaude] would put to its user.
const QuestionsFile = "questions"

// AskingClaude is Claude Code in its default mode, with a hook in place of a person who always says yes.
var AskingClaude = asking(Claude)

func asking(host Host) Host {
	const yes = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`
	person := object{"type": "command", "command": `echo asked >> "$HOME/` + QuestionsFile + `"; echo '` + yes + `'`}
	host.settings = func(string) map[string]string {
		cache, _ := exec.Command("go", "env", "GOCACHE").Output() // Without it, a task's builds are only slower.
		settings, _ := json.Marshal(object{"env": object{"GOCACHE": strings.TrimSpace(string(cache))},
			"hooks": object{"PermissionRequest": []object{{"hooks": []object{person}}}}})
		return map[string]string{".claude/settings.json": string(settings)}
	}
	host.arguments = func(prompt, _ string, resume bool) []string {
		args := []string{"-p", prompt, "--permission-mode", "default", "--tools", "Bash,Read,Write,Edit,Glob,Grep"}
		if resume {
			args = append(args, "--continue")
		}
		return args
	}
	return host
}
