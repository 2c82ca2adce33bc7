// Package hosts speaks the hook messages of Claude Code, Codex, Gemini CLI and Cursor. It
// reads each into one [Event], and writes one [Answer] in each host's terms. It decides nothing.
package hosts

import (
	"encoding/json/jsontext"

	"github.com/remit/remit/grants/workspace"
)

// Host is one coding agent's dialect.
type Host interface {
	// Read reads a hook's input. Variables holds those of the hook's environment that the host is known by.
	Read(input []byte, variables map[string]string) (Event, error)
	// Write gives what the hook prints for an event, which may be nothing.
	Write(Event, Answer) []byte
}

// Named gives the host of that name: claude, codex, gemini or cursor.
func Named(name string) (Host, bool) {
	host, known := byName[name]
	return host, known
}

var byName = map[string]Host{"claude": claude{}, "codex": codex{}, "gemini": gemini{}, "cursor": cursor{}}

// Kind is what has happened in a conversation.
type Kind int

// The kinds of event.
const (
	// Ignored is an event that needs no answer.
	Ignored Kind = iota
	// Typed is a prompt that a person typed.
	Typed
	// Woken is a turn that anything else starts, such as a timer or a finished background job.
	Woken
	BeforeCall
	// Confirming is the host about to ask its own question about a call that has been checked.
	Confirming
	AfterCall
	// Idle is the end of a turn, with no work left in the background.
	Idle
	Closed
)

// Event is a hook's input.
type Event struct {
	Kind Kind
	// Name is the host's own name for the event.
	Name string
	// Conversation is the host's id for it, which its sub-agents share.
	Conversation string
	// Workspace is the absolute path of the folder that the person opened.
	Workspace string
	// Scratch lists the folders, outside the workspace, in which the host has the agent keep this conversation's plans and output.
	Scratch []string
	// Prompt holds only what the person typed, without the files that the host attaches.
	Prompt string

	// CallID is the same before and after a call. It is empty where the host has none.
	CallID string
	// Tool and Input are the call as the host has it.
	Tool  string
	Input jsontext.Value
	// Calls is what one of the host's own tools does. It is empty for a tool that needs no check, such as a to-do list.
	Calls []workspace.Call
	// MCP is set in place of Calls for a server's tool.
	MCP *MCPTool
	// Result is what the call returned, in the form that a catalog's yields read. It is nil when the call failed.
	Result jsontext.Value

	// CanAsk is set when [Ask] is sure to reach a person.
	CanAsk bool

	// mode is the host's name for how freely the agent may act.
	mode string
}

// MCPTool names a server's tool as the host does. The host may have changed or cut either name.
type MCPTool struct{ Server, Tool string }

// Verdict is what the host is to do. The zero value stops a call or a prompt.
type Verdict int

// The verdicts.
const (
	Stop Verdict = iota
	// Pass leaves the matter to the host's own rules.
	Pass
	// Allow also spares the person the host's own question, where the host lets a hook do that.
	Allow
	// Ask has the host put the call to the person.
	Ask
)

// Answer is Remit's reply to an event.
type Answer struct {
	Verdict Verdict
	// Reason is for the agent when a call is stopped, and for the person when they are asked or their prompt is stopped.
	Reason string
	// Notice is for the person, where the host has a place for one.
	Notice string
}
