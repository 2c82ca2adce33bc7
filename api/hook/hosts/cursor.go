package hosts

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// cursor is Cursor's agent.
type cursor struct{}

var (
	cursorPack = packOf("cursor")
	// cursorKinds leaves out beforeShellExecution, beforeMCPExecution and beforeReadFile, which follow a call's preToolUse.
	cursorKinds = map[string]Kind{"beforeSubmitPrompt": Typed, "preToolUse": BeforeCall, "postToolUse": AfterCall,
		"postToolUseFailure": AfterCall, "stop": Idle, "sessionEnd": Closed}
)

type cursorMessage struct {
	message
	Conversation string         `json:"conversation_id"`
	Roots        []string       `json:"workspace_roots"`
	Server       string         `json:"mcp_server_name"`
	Output       jsontext.Value `json:"tool_output"`
}

func (cursor) Read(input []byte, variables map[string]string) (Event, error) {
	var m cursorMessage
	if err := json.Unmarshal(input, &m, lenient); err != nil {
		return Event{}, err
	}
	m.Session = cmp.Or(m.Conversation, m.Session)
	e, err := m.event(cursorKinds)
	if err != nil || e.Kind == Ignored {
		return e, err
	}
	e.Workspace = cmp.Or(append(m.Roots, variables["CURSOR_PROJECT_DIR"])...)
	e.Input = unquoted(e.Input)
	if name, isMCP := strings.CutPrefix(m.Tool, "MCP:"); isMCP && m.Server != "" {
		e.MCP = &MCPTool{Server: m.Server, Tool: name}
		e.Tool = "MCP:" + m.Server + ":" + name // To allow one server's tool must not allow another's of that name.
	}
	switch {
	case e.Kind == Typed:
		e.setPrompt(m.Prompt)
	case e.Kind == BeforeCall && e.MCP == nil:
		e.Calls, err = m.calls(e, variables)
	case e.Kind == AfterCall && e.MCP != nil:
		e.Result = rootOfResponse(unquoted(m.Output))
	case e.Kind == AfterCall:
		e.Result = unquoted(m.Output)
	}
	return e, err
}

func (m cursorMessage) calls(e Event, variables map[string]string) ([]workspace.Call, error) {
	args, _ := argumentsOf(e.Input)
	folder := cmp.Or(m.Folder, e.Workspace)
	if e.Tool == "Shell" {
		// With no folder, the command runs wherever an earlier cd has left Cursor's shell.
		folder = cmp.Or(args.text("cwd"), args.text("working_directory"), m.Folder)
		if !strings.HasPrefix(folder, "/") {
			return nil, errors.New("it does not say where the command runs; give the command an absolute working directory")
		}
	}
	at, err := placeOf(folder, variables, withHome)
	if err != nil {
		return nil, err
	}
	return cursorPack().calls(e, at), nil
}

// unquoted gives the JSON that a string holds, and any other value as it is.
func unquoted(value jsontext.Value) jsontext.Value {
	var text string
	if json.Unmarshal(value, &text, lenient) != nil || !jsontext.Value(text).IsValid(lenient) {
		return value
	}
	return jsontext.Value(text)
}

// Write always prints an object, since Cursor may count silence as a failed hook.
func (cursor) Write(e Event, a Answer) []byte {
	isPrompt := e.Kind == Typed || e.Kind == Woken
	switch {
	case isPrompt && stops(e, a):
		return object{"continue": false, "user_message": reasonOf(a)}.encode()
	case isPrompt:
		return object{"continue": true}.encode()
	case stops(e, a):
		// Some versions give the agent the message for the user, so both hold the reason.
		return object{"permission": "deny", "agent_message": reasonOf(a), "user_message": reasonOf(a)}.encode()
	case e.Kind == BeforeCall && a.Verdict == Allow:
		return object{"permission": "allow"}.encode()
	default:
		return []byte("{}")
	}
}
