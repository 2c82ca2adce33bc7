package hosts

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/shell"
)

//go:embed *.yaml
var packFiles embed.FS

// pack describes one host's own tools.
type pack struct {
	// Free lists the tools that touch nothing, whatever their arguments.
	Free  []string        `json:"free"`
	Tools map[string]tool `json:"tools"`
}

// tool says which call a host's tool is. Every field but Is holds names of the tool's arguments.
type tool struct {
	// Is names a tool of the workspace's catalog. It is empty where a Line or a Patch says what is done, or where nothing is.
	Is string `json:"is"`
	// Path is a file or folder. Folder is where the tool works, if not in the current folder.
	Path   string `json:"path"`
	Folder string `json:"folder"`
	// Glob holds patterns for what the tool takes. Filter holds patterns that should only narrow its Folder.
	Glob   string `json:"glob"`
	Filter string `json:"filter"`
	// Change shows a person what an edit does.
	Change []string `json:"change"`
	URL    string   `json:"url"`
	// Links is a text, each of whose URLs is fetched.
	Links string `json:"links"`
	Query string `json:"query"`
	Line  string `json:"line"`
	Patch string `json:"patch"`
	// Harmless arguments do not change what the call reaches.
	Harmless []string `json:"harmless"`
}

// packOf reads a host's pack when it is first needed, so that no command starts slower for it.
func packOf(host string) func() pack {
	return sync.OnceValue(func() (p pack) {
		text, missing := packFiles.ReadFile(host + ".yaml")
		doc, err := document.Read(host+".yaml", bytes.NewReader(text))
		if err := cmp.Or(missing, err); err != nil {
			panic(err)
		}
		if err := doc.Decode(&p); err != nil {
			panic(err)
		}
		return p
	})
}

// calls gives what a call of the host's tool does. Whatever the pack cannot account for is a [workspace.UseTool].
func (p pack) calls(e Event, at place) []workspace.Call {
	if slices.Contains(p.Free, e.Tool) {
		return nil
	}
	t, known := p.Tools[e.Tool]
	args, isObject := argumentsOf(e.Input)
	if !known || !isObject {
		return []workspace.Call{useOf(e)}
	}
	calls, understood := t.calls(args, at)
	if !understood || !t.knowsAll(args) {
		calls = append(calls, useOf(e))
	}
	return calls
}

func useOf(e Event) workspace.Call {
	return workspace.Call{Tool: workspace.UseTool, HostTool: e.Tool, Input: string(e.Input)}
}

// knowsAll reports whether each argument that is set is one of the tool's, and has a type that was read.
func (t tool) knowsAll(args arguments) bool {
	for name, value := range args {
		_, isText := value.(string)
		switch {
		case value == nil || value == false || value == "":
		case name == "":
			return false
		case slices.Contains(t.Harmless, name) || slices.Contains(t.Change, name):
		case name == t.Glob && len(args.texts(name)) > 0:
		case isText && slices.Contains([]string{t.Path, t.Folder, t.Filter, t.URL, t.Links, t.Query, t.Line, t.Patch}, name):
		default:
			return false
		}
	}
	return true
}

func (t tool) calls(args arguments, at place) (calls []workspace.Call, understood bool) {
	switch {
	case t.Line != "":
		line := args.text(t.Line)
		if line == "" {
			return nil, false
		}
		for _, folder := range at.resolve(args.text(t.Folder)) {
			calls = append(calls, shell.Calls(line, shell.Place{Folder: folder, Home: at.home, Disk: os.DirFS("/")})...)
		}
		return calls, true
	case t.Patch != "":
		return patchCalls(args.text(t.Patch), at)
	case t.Links != "":
		for _, link := range linksIn(args.text(t.Links)) {
			calls = append(calls, workspace.Call{Tool: t.Is, URL: link})
		}
		return calls, len(calls) > 0
	case t.Is == "":
		return nil, true
	}
	call := workspace.Call{Tool: t.Is, Paths: t.paths(args, at), Change: args.shown(t.Change), URL: args.text(t.URL), Query: args.text(t.Query)}
	if t.Is != workspace.StartAgent && len(call.Paths) == 0 && call.URL == "" && call.Query == "" {
		return nil, false
	}
	return []workspace.Call{call}, true
}

// paths lists the files and folders that a call reaches.
func (t tool) paths(args arguments, at place) (paths []string) {
	if written := args.text(t.Path); written != "" {
		return at.resolve(written)
	}
	if t.Folder == "" && t.Glob == "" {
		return nil
	}
	for _, folder := range at.resolve(args.text(t.Folder)) {
		if t.Glob == "" {
			paths = append(paths, folder)
		}
		for _, pattern := range args.texts(t.Glob) {
			paths = append(paths, at.in(folder).roots(pattern)...)
		}
		for _, pattern := range args.texts(t.Filter) {
			isInside := func(root string) bool { return strings.HasPrefix(root, folder+"/") }
			paths = append(paths, slices.DeleteFunc(at.in(folder).roots(pattern), isInside)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// linksIn finds URLs as Gemini CLI does: each word that has a scheme, with any punctuation that clings to it.
func linksIn(text string) []string {
	words := strings.Fields(strings.ReplaceAll(text, "\uFEFF", " ")) // JavaScript counts that mark as a space.
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "://") })
}

// arguments are a call's, by name.
type arguments map[string]any

func argumentsOf(input jsontext.Value) (args arguments, isObject bool) {
	err := json.Unmarshal(input, &args, lenient)
	return args, err == nil && args != nil
}

// text gives an argument that is a string, or "".
func (a arguments) text(name string) string {
	if name == "" {
		return ""
	}
	text, _ := a[name].(string)
	return text
}

// texts gives an argument that is a string or a list of strings, or nil.
func (a arguments) texts(name string) (texts []string) {
	if text := a.text(name); text != "" {
		return []string{text}
	}
	list, _ := a[name].([]any)
	for _, item := range list {
		text, isText := item.(string)
		if !isText {
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

// shown gives some arguments as a person reads them, each under its name if there are several.
func (a arguments) shown(names []string) string {
	if len(names) == 1 {
		return a.text(names[0])
	}
	var parts []string
	for _, name := range names {
		parts = append(parts, name+":\n"+a.text(name))
	}
	return strings.Join(parts, "\n\n")
}
