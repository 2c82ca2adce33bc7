package workspace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants"
)

// runsRemit matches a command that approves, or that changes the hooks, as Remit's user.
var runsRemit = regexp.MustCompile(`(^|[\s;&|(/'"` + "`" + `])remit['"]?\s+(\S+\s+)*?(approvals?|tasks?|audit|hook|setup|console|connect|serve|service|run|backup|restore|reset-store|rotate-tokens)\b`)

// Meddles gives what a call names of Remit itself or of a host's hook settings, or "". No person is asked
// about such a call. In a command that cannot be judged it finds only what is spelled out.
func Meddles(call *grants.Call, env grants.Environment, dataFolder, home string) string {
	if path := call.ReachesOwn(env, dataFolder); path != "" || call.Tool.Name != RunCommands {
		return path
	}
	inFull := strings.NewReplacer("~/", home+"/", "$HOME/", home+"/", "${HOME}/", home+"/")
	for _, command := range call.Values("commands") {
		if runsRemit.MatchString(command.Text) {
			return "remit"
		}
		text := inFull.Replace(command.Text)
		for _, file := range slices.Concat(env.Own, grants.HookSettings) {
			if strings.Contains(text, file) {
				return file
			}
		}
	}
	return ""
}
