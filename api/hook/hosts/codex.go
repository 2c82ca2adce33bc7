package hosts

import (
	"encoding/json/v2"
	"regexp"

	"github.com/remit/remit/grants/workspace"
)

// codex is OpenAI's Codex. A call's cwd is the folder that it runs in, and it takes paths as they are written.
type codex struct{}

var (
	codexPack  = packOf("codex")
	codexKinds = map[string]Kind{"UserPromptSubmit": Typed, "PreToolUse": BeforeCall, "PermissionRequest": Confirming,
		"PostToolUse": AfterCall, "Stop": Idle, "SessionEnd": Closed}
	// codexEnvelope matches the tags around what Codex itself says in the user's place, such as <subagent_notification>.
	codexEnvelope = regexp.MustCompile(`^\s*<([a-z]+(_[a-z]+)+|heartbeat)[ >]`)
)

type codexMessage struct {
	message
	// IsRemote is set when the call runs on another machine, whose paths are not this one's.
	IsRemote bool `json:"tool_target_is_remote"`
}

func (codex) Read(input []byte, variables map[string]string) (Event, error) {
	var m codexMessage
	if err := json.Unmarshal(input, &m, lenient); err != nil {
		return Event{}, err
	}
	e, err := m.event(codexKinds)
	if err != nil || e.Kind == Ignored {
		return e, err
	}
	if e.MCP = mcpNamed(m.Tool); e.MCP != nil {
		e.CallID = "" // Codex's own question about the call has no id.
	}
	switch {
	case e.Kind == Typed && (m.SubAgent != "" || codexEnvelope.MatchString(m.Prompt)):
		e.Kind = Woken
	case e.Kind == Typed:
		e.setPrompt(m.Prompt)
	case e.Kind == Confirming && e.MCP == nil:
		e.Kind = Ignored // Whether a command may leave the sandbox stays Codex's question.
	case e.Kind == BeforeCall && e.MCP == nil:
		e.Calls, err = m.calls(e, variables)
	case e.Kind == AfterCall && e.MCP != nil:
		e.Result = rootOfResponse(m.Response)
	case e.Kind == AfterCall:
		e.Result = m.Response
	}
	return e, err
}

func (m codexMessage) calls(e Event, variables map[string]string) ([]workspace.Call, error) {
	if m.IsRemote {
		return []workspace.Call{useOf(e)}, nil
	}
	at, err := placeOf(m.Folder, variables, nil)
	if err != nil {
		return nil, err
	}
	args, _ := argumentsOf(e.Input)
	if patch, folder, found := patchIn(args.text("command")); found && e.Tool == "Bash" && len(args) == 1 {
		if folders := at.resolve(folder); len(folders) == 1 {
			if calls, understood := patchCalls(patch, at.in(folders[0])); understood {
				return calls, nil
			}
		}
	}
	return codexPack().calls(e, at), nil
}

// Write prints no allow before a call, which Codex would count as a failed hook.
func (codex) Write(e Event, a Answer) []byte {
	if stops(e, a) {
		return refusal(e, a)
	}
	out := withNotice(a)
	if e.Kind == Confirming && a.Verdict == Allow {
		out["hookSpecificOutput"] = object{"hookEventName": e.Name, "decision": object{"behavior": "allow"}}
	}
	return out.encode()
}
