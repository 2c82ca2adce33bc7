package hosts

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

// claude is Claude Code.
type claude struct{}

var (
	claudePack  = packOf("claude")
	claudeKinds = map[string]Kind{"UserPromptSubmit": Typed, "PreToolUse": BeforeCall, "PostToolUse": AfterCall,
		"PostToolUseFailure": AfterCall, "Stop": Idle, "SessionEnd": Closed}
	// claudeAsksIn lists the modes in which a hook's question is put to the person at the terminal.
	claudeAsksIn = []string{"default", "acceptEdits", "plan", "auto"}
	// claudeEnvelope matches the tags around news from a background job, another agent or a channel.
	claudeEnvelope = regexp.MustCompile(`^\s*<([a-z]+(-[a-z]+)+|channel|tick)[ >]|<(task-notification|[a-z-]+-message|channel source=)[ >"]`)
	// notInName matches what Claude Code replaces in a server's name.
	notInName = regexp.MustCompile(`[^\w-]`)
)

// scheduledMark ends each prompt that the agent schedules. Claude Code later submits such a prompt just as if it were typed.
const scheduledMark = "\n\n(Scheduled by the agent.)"

type claudeMessage struct {
	message
	Root   string `json:"session_root_dir"`
	Mode   string `json:"permission_mode"`
	Source string `json:"source"`
	Server struct {
		Name string `json:"name"`
	} `json:"mcp_server"`
	Background    []jsontext.Value `json:"background_tasks"`
	CursorVersion string           `json:"cursor_version"`
}

func (claude) Read(input []byte, variables map[string]string) (Event, error) {
	var m claudeMessage
	if err := json.Unmarshal(input, &m, lenient); err != nil {
		return Event{}, err
	}
	if m.CursorVersion != "" {
		return Event{Name: m.Name}, nil // Cursor has imported this hook, and runs its own as well.
	}
	e, err := m.event(claudeKinds)
	if err != nil || e.Kind == Ignored {
		return e, err
	}
	at, err := placeOf(m.Folder, variables, claudeReadings)
	if err != nil {
		return e, err
	}
	e.Workspace = cmp.Or(m.Root, variables["CLAUDE_PROJECT_DIR"], m.Folder)
	e.mode = m.Mode
	switch e.Kind {
	case Typed:
		e.setPrompt(m.typed())
		e.Scratch = m.scratch(at, variables)
	case BeforeCall:
		isAttended := variables["CLAUDE_CODE_ENTRYPOINT"] == "cli" && variables["CLAUDE_CODE_SESSION_ATTENDED"] != "0"
		e.CanAsk = isAttended && slices.Contains(claudeAsksIn, m.Mode)
		if e.MCP = m.mcpTool(); e.MCP == nil {
			e.Calls = claudeCalls(e, at)
		}
	case AfterCall:
		e.Result = m.Response
		if e.MCP = m.mcpTool(); e.MCP != nil {
			e.Result = rootOfResponse(m.Response)
		}
	case Idle:
		if len(m.Background) > 0 {
			e.Kind = Ignored
		}
	}
	return e, nil
}

// typed gives the person's words. The source of a prompt is often left out, so its text must tell.
func (m claudeMessage) typed() string {
	prompt := afterContext(m.Prompt, "ide_opened_file", "ide_selection")
	isPersons := slices.Contains([]string{"", "user", "sdk"}, m.Source) && m.SubAgent == ""
	if !isPersons || claudeEnvelope.MatchString(prompt) || strings.Contains(m.Prompt, strings.TrimSpace(scheduledMark)) {
		return ""
	}
	return prompt
}

func (m claudeMessage) scratch(at place, variables map[string]string) []string {
	if !path.IsAbs(m.Transcript) || strings.ContainsAny(m.Session, "/.") {
		return nil
	}
	project := path.Dir(m.Transcript)
	settings := cmp.Or(variables["CLAUDE_CONFIG_DIR"], path.Join(at.home, ".claude"))
	temporary := cmp.Or(variables["CLAUDE_CODE_TMPDIR"], variables["TMPDIR"], "/tmp")
	own := path.Join(temporary, "claude-"+strconv.Itoa(os.Getuid()), path.Base(project), m.Session)
	return []string{path.Join(settings, "plans"), path.Join(project, m.Session, "tool-results"), own + "/tasks", own + "/scratchpad"}
}

func (m claudeMessage) mcpTool() *MCPTool {
	if m.Server.Name == "" {
		return mcpNamed(m.Tool)
	}
	name, found := strings.CutPrefix(m.Tool, "mcp__"+notInName.ReplaceAllString(m.Server.Name, "_")+"__")
	if !found {
		return mcpNamed(m.Tool)
	}
	return &MCPTool{Server: m.Server.Name, Tool: name}
}

func claudeReadings(at place, written string) []string {
	return withHome(at, strings.Trim(strings.TrimSpace(written), "\uFEFF"))
}

func claudeCalls(e Event, at place) []workspace.Call {
	if prompt, _ := scheduledBy(e); strings.HasPrefix(strings.TrimSpace(prompt), "<<") {
		return []workspace.Call{useOf(e)} // It stands for a text that Claude Code fills in later, so it cannot be marked.
	}
	return claudePack().calls(e, at)
}

// scheduledBy gives the prompt that a call schedules, or "".
func scheduledBy(e Event) (string, arguments) {
	if e.Tool != "CronCreate" && e.Tool != "ScheduleWakeup" {
		return "", nil
	}
	args, _ := argumentsOf(e.Input)
	return args.text("prompt"), args
}

func (claude) Write(e Event, a Answer) []byte {
	if stops(e, a) {
		return refusal(e, a)
	}
	out := withNotice(a)
	if e.Kind != BeforeCall {
		return out.encode()
	}
	specific := object{}
	switch {
	case a.Verdict == Ask:
		specific["permissionDecision"], specific["permissionDecisionReason"] = "ask", cmp.Or(a.Reason, "Remit needs your approval.")
	case a.Verdict == Allow && !modeMayRefuse(e):
		specific["permissionDecision"] = "allow"
	}
	if prompt, args := scheduledBy(e); prompt != "" && !strings.HasPrefix(strings.TrimSpace(prompt), "<<") {
		args["prompt"] = strings.TrimSuffix(prompt, scheduledMark) + scheduledMark
		specific["updatedInput"] = args
	}
	if len(specific) > 0 {
		specific["hookEventName"] = e.Name
		out["hookSpecificOutput"] = specific
	}
	return out.encode()
}

// modeMayRefuse reports whether the person has chosen a mode that holds the call back, which a hook's allow would override.
func modeMayRefuse(e Event) bool {
	reads := []string{workspace.ReadFiles, workspace.ListFiles, workspace.ReadHistory, workspace.FetchPage, workspace.SearchWeb, workspace.StartAgent}
	mayChange := e.MCP != nil || slices.ContainsFunc(e.Calls, func(call workspace.Call) bool { return !slices.Contains(reads, call.Tool) })
	return e.mode == "dontAsk" || e.mode == "plan" && mayChange
}
