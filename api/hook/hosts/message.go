package hosts

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"
)

// lenient lets through the half of a surrogate pair that a host leaves when it cuts a long text.
var lenient = jsontext.AllowInvalidUTF8(true)

// message holds the fields that the hosts' inputs share.
type message struct {
	Name       string         `json:"hook_event_name"`
	Session    string         `json:"session_id"`
	Transcript string         `json:"transcript_path"`
	Folder     string         `json:"cwd"`
	Prompt     string         `json:"prompt"`
	SubAgent   string         `json:"agent_id"`
	CallID     string         `json:"tool_use_id"`
	Tool       string         `json:"tool_name"`
	Input      jsontext.Value `json:"tool_input"`
	Response   jsontext.Value `json:"tool_response"`
}

// event gives what all hosts say alike. Kinds maps the host's names for its events.
func (m message) event(kinds map[string]Kind) (Event, error) {
	e := Event{Kind: kinds[m.Name], Name: m.Name, Conversation: m.Session, Workspace: m.Folder, CallID: m.CallID, Tool: m.Tool, Input: m.Input}
	switch {
	case m.Name == "":
		return e, errors.New("it names no event")
	case e.Kind != Ignored && m.Session == "":
		return e, errors.New("it names no conversation")
	case e.Kind == BeforeCall && m.Tool == "":
		return e, errors.New("it names no tool")
	}
	if e.Tool != "" && len(e.Input) == 0 {
		e.Input = jsontext.Value("{}")
	}
	return e, nil
}

// setPrompt records the words that a person typed. A turn with none was started by something else.
func (e *Event) setPrompt(typed string) {
	e.Prompt = strings.TrimSpace(typed)
	if e.Prompt == "" {
		e.Kind = Woken
	}
}

// afterContext drops the blocks with these tags that a host puts before a prompt. A block
// may hold a closing tag of its own, so only what follows the last one counts.
func afterContext(prompt string, tags ...string) string {
	opens, end := false, 0
	for _, tag := range tags {
		opens = opens || strings.HasPrefix(strings.TrimSpace(prompt), "<"+tag+">")
		if before, _, found := strings.CutLast(prompt, "</"+tag+">"); found {
			end = max(end, len(before+"</"+tag+">"))
		}
	}
	if !opens || end == 0 {
		return prompt
	}
	return prompt[end:]
}

// object is a JSON object that a hook prints.
type object map[string]any

// encode gives nothing for an empty object.
func (o object) encode() []byte {
	if len(o) == 0 {
		return nil
	}
	out, _ := json.Marshal(o, lenient, json.Deterministic(true)) // It holds only text and JSON that was read.
	return out
}

// withNotice starts an output with the line that the host shows in its own transcript.
func withNotice(a Answer) object {
	if a.Notice == "" {
		return object{}
	}
	return object{"systemMessage": a.Notice}
}

// stops reports whether an answer holds back a prompt or a call. That includes a question that may reach nobody.
// Other events have nothing to stop, and a host would take a refusal to end a turn as an order to go on.
func stops(e Event, a Answer) bool {
	if e.Kind != Typed && e.Kind != Woken && e.Kind != BeforeCall {
		return false
	}
	isAsked := a.Verdict == Ask && e.CanAsk && e.Kind == BeforeCall
	return a.Verdict != Pass && a.Verdict != Allow && !isAsked
}

// reasonOf is never blank, since Codex runs a call that is denied without a reason.
func reasonOf(a Answer) string { return cmp.Or(strings.TrimSpace(a.Reason), "Denied by Remit.") }

// refusal stops a prompt or a call in the words that Claude Code and Codex share.
func refusal(e Event, a Answer) []byte {
	out := withNotice(a)
	if e.Kind == BeforeCall {
		out["hookSpecificOutput"] = object{"hookEventName": e.Name, "permissionDecision": "deny", "permissionDecisionReason": reasonOf(a)}
	} else {
		out["decision"], out["reason"] = "block", reasonOf(a)
	}
	return out.encode()
}
