package hosts

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// gemini is Gemini CLI.
type gemini struct{}

var (
	geminiPack  = packOf("gemini")
	geminiKinds = map[string]Kind{"BeforeAgent": Typed, "BeforeTool": BeforeCall, "AfterTool": AfterCall, "AfterAgent": Idle, "SessionEnd": Closed}
	// geminiAttachment matches the start of what Gemini CLI adds to a prompt for an @file, an @resource or an @agent.
	geminiAttachment = regexp.MustCompile(`--- Content from referenced files ---|\nContent from @|<system_note>`)
	// geminiOwnWords matches the prompts that Gemini CLI writes itself.
	geminiOwnWords = regexp.MustCompile(`^\s*(System: |\[System|\[Background command|<background_output>)`)
	geminiWrapper  = regexp.MustCompile(`(?s)^<untrusted_context(?: source="[\w-]*")?>\n(.*)\n</untrusted_context>$`)
)

// maxDecodings is more than the times that Gemini CLI undoes the percent signs of one path.
const maxDecodings = 8

type geminiMessage struct {
	message
	MCP *struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
}

func (gemini) Read(input []byte, variables map[string]string) (Event, error) {
	var m geminiMessage
	if err := json.Unmarshal(input, &m, lenient); err != nil {
		return Event{}, err
	}
	e, err := m.event(geminiKinds)
	if err != nil || e.Kind == Ignored {
		return e, err
	}
	e.Workspace = cmp.Or(m.Folder, variables["GEMINI_PROJECT_DIR"])
	e.Input = withoutScheduling(e.Input)
	if m.MCP != nil {
		e.MCP = &MCPTool{Server: m.MCP.Server, Tool: m.MCP.Tool}
	}
	switch {
	case e.Kind == Typed:
		e.setPrompt(geminiTyped(asInvoked(m.Prompt, e.Workspace, variables)))
		e.Scratch = m.scratch()
	case e.Kind == BeforeCall && e.MCP == nil:
		e.Calls, err = geminiCalls(e, variables)
	case e.Kind == AfterCall:
		e.Result = m.result()
	}
	return e, err
}

// geminiTyped gives the person's words in a prompt.
func geminiTyped(whole string) string {
	// What is attached goes first, since a file could hold the tag that ends a hook's context.
	prompt := geminiAttachment.Split(whole, 2)
	if len(prompt) == 0 {
		return ""
	}
	typed := afterContext(prompt[0], "hook_context")
	if geminiOwnWords.MatchString(typed) || strings.HasPrefix(strings.TrimSpace(typed), "<hook_context>") {
		return ""
	}
	return typed
}

func (m geminiMessage) scratch() []string {
	if !path.IsAbs(m.Transcript) || strings.ContainsAny(m.Session, "/.") {
		return nil
	}
	project := path.Dir(path.Dir(m.Transcript))
	return []string{path.Join(project, m.Session, "plans"), path.Join(project, "tool-outputs", "session-"+m.Session)}
}

// withoutScheduling drops the argument that Gemini CLI adds to every tool for its own use.
func withoutScheduling(input jsontext.Value) jsontext.Value {
	const name = "wait_for_previous"
	var args map[string]jsontext.Value
	if json.Unmarshal(input, &args, lenient) != nil || args[name].Kind() != 't' && args[name].Kind() != 'f' {
		return input
	}
	delete(args, name)
	input, _ = json.Marshal(args, lenient, json.Deterministic(true)) // It was read as JSON.
	return input
}

func geminiCalls(e Event, variables map[string]string) ([]workspace.Call, error) {
	at, err := placeOf(e.Workspace, variables, geminiReadings)
	if err != nil {
		return nil, err
	}
	// For a file that is not there, replace edits one of that name in any folder of the session, and the hook is not told those.
	args, _ := argumentsOf(e.Input)
	if written := args.text("file_path"); e.Tool == "replace" && args.text("old_string") != "" && !path.IsAbs(written) {
		if full := path.Join(at.folder, withoutMention(at, written)); !exists(full) {
			return nil, fmt.Errorf("%q does not exist; give the file's absolute path", full)
		}
	}
	return geminiPack().calls(e, at), nil
}

// geminiReadings gives several, since some of Gemini CLI's tools drop a leading @ or undo percent signs, and some do not.
func geminiReadings(at place, written string) []string {
	written = strings.ReplaceAll(written, "\x00", "")
	readings := []string{written, withoutMention(at, written)}
	for range maxDecodings {
		last := path.Clean(at.absolute(readings[len(readings)-1]))
		decoded, err := url.PathUnescape(last)
		if err != nil || decoded == last {
			break
		}
		readings = append(readings, decoded)
	}
	return readings
}

// withoutMention drops the @ that a model copies from a prompt, unless a name on the disk has it.
func withoutMention(at place, written string) string {
	rest, isMention := strings.CutPrefix(written, "@")
	stripped := strings.TrimLeft(rest, `/\`)
	if !isMention || stripped == "" || exists(path.Join(at.folder, written)) {
		return written
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(stripped, `\`, "/"), "/")
	if stripped == rest && exists(path.Join(at.folder, "@"+first)) {
		return written
	}
	return stripped
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// result unwraps what the model is shown, which is one text or a list of parts.
func (m geminiMessage) result() jsontext.Value {
	var response struct {
		Content any `json:"llmContent"`
		Error   any `json:"error"`
	}
	if json.Unmarshal(m.Response, &response, lenient) != nil || response.Error != nil {
		return nil
	}
	parts, isList := response.Content.([]any)
	if !isList {
		parts = []any{response.Content}
	}
	var texts []string
	for _, part := range parts {
		if fields, isObject := part.(map[string]any); isObject {
			part = fields["text"]
		}
		if text, isText := part.(string); isText {
			texts = append(texts, geminiWrapper.ReplaceAllString(text, "$1"))
		}
	}
	return rootOfTexts(texts...)
}

// Write prints no allow, which would not spare Gemini CLI's own question.
func (gemini) Write(e Event, a Answer) []byte {
	out := withNotice(a)
	if stops(e, a) {
		out["decision"], out["reason"] = "deny", reasonOf(a)
	}
	return out.encode()
}
