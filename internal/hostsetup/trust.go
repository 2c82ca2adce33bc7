package hostsetup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/remit/remit/internal/hookclient"
)

// NeedsTrust reports whether the host skips a hook until the user has trusted it.
func (i Installation) NeedsTrust() bool { return i.Host.isCodex() }

// codexEvents gives the names under which Codex records its trust in the hooks that stop things.
var codexEvents = map[string]string{"UserPromptSubmit": "user_prompt_submit", "PreToolUse": "pre_tool_use"}

// CheckTrust makes sure that Codex has a record of trust for those hooks. Only Codex can tell whether they have changed since.
func (i Installation) CheckTrust() error {
	user, err := i.Host.UserFile()
	if err != nil {
		return err
	}
	s, err := readSwitches(i.Host.switchesBeside(user)[0])
	if err != nil {
		return err
	}
	for _, event := range i.Host.gates() {
		list, found := listIn(i.File, event)
		if !found {
			continue // CheckEntries reports that.
		}
		place := slices.IndexFunc(list.Elements, func(item hujson.Value) bool {
			return len(i.Host.linesIn(&hujson.Array{Elements: []hujson.Value{item}}, i.Command.Program)) > 0
		})
		isTrusted := false
		for key, state := range s.Hooks.State {
			file, isThisHook := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:0", codexEvents[event], place))
			if isThisHook && hookclient.IsSameFile(file, i.File) {
				isTrusted = state.TrustedHash != "" && !isOff(state.Enabled)
			}
		}
		if !isTrusted {
			return fmt.Errorf("the %s hook is not trusted or is turned off, so Codex skips it", event)
		}
	}
	return nil
}
