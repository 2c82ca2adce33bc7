// Package hostfile reads the MCP servers from the settings of an agent's host: Claude Code,
// Claude Desktop, Cursor, VS Code, Codex or Gemini CLI.
//
// Each server becomes a catalog's upstream that holds no secret. A variable stands where the
// file has one, and its value is read from the file again whenever the server starts.
package hostfile

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

// MaxServers is the most servers in one file.
const MaxServers = 200

// Server is one entry of a host's file.
type Server struct {
	Name string
	// Upstream is nil when the server is skipped, and Skipped then says why.
	Upstream *catalog.Upstream
	Skipped  string
	// Notes tell the operator what did not carry over.
	Notes []string
	// Secrets holds the values that the upstream has variables for, by name.
	Secrets map[string]string

	// only, unless nil, and excluded are the host's choice among the server's tools.
	only, excluded []string
}

// Hides reports whether the host's settings keep a tool from the agent.
func (s Server) Hides(tool string) bool {
	return slices.Contains(s.excluded, tool) || s.only != nil && !slices.Contains(s.only, tool)
}

// settings holds the places where the hosts list their servers.
type settings struct {
	MCPServers map[string]entry `json:"mcpServers"`
	Servers    map[string]entry `json:"servers"`
	Codex      map[string]entry `json:"mcp_servers"`
	// MCP is VS Code's section of its settings, and Gemini CLI's choice among its servers.
	MCP struct {
		Servers  map[string]entry `json:"servers"`
		Allowed  []string         `json:"allowed"`
		Excluded []string         `json:"excluded"`
	} `json:"mcp"`
	// Projects holds Claude Code's settings for each folder.
	Projects map[string]struct {
		MCPServers map[string]entry `json:"mcpServers"`
		Disabled   []string         `json:"disabledMcpServers"`
	} `json:"projects"`
}

// Read gives a file's servers in the order of their names. Here is the absolute path of
// the folder that stands for the project, when the file belongs to none.
func Read(path, here string) ([]Server, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	doc, err := document.OpenSettings(path)
	if err != nil {
		return nil, err
	}
	var s settings
	if err := doc.DecodeKnown(&s, json.WithUnmarshalers(scalarsAsText)); err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	for _, listed := range []map[string]entry{s.MCP.Servers, s.Servers, s.Codex, s.MCPServers, s.Projects[here].MCPServers} {
		maps.Copy(entries, listed)
	}
	switch {
	case len(entries) == 0:
		return nil, doc.Locate(errors.New("it lists no MCP server under mcpServers, servers or mcp_servers"))
	case len(entries) > MaxServers:
		return nil, doc.Locate(fmt.Errorf("it lists more than %d servers", MaxServers))
	}
	from := originOf(path, here)
	var servers []Server
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		leftOut := slices.Contains(s.MCP.Excluded, name) || len(s.MCP.Allowed) > 0 && !slices.Contains(s.MCP.Allowed, name)
		e.Disabled = e.Disabled || leftOut || slices.Contains(s.Projects[here].Disabled, name)
		servers = append(servers, from.server(name, e))
	}
	return servers, nil
}

// Is reports whether a file seems to be a host's settings, even faulty ones.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > document.MaxSize {
		return false // A pipe could be read only once.
	}
	_, err := Read(path, "")
	text, _ := os.ReadFile(path) // A file that cannot be read is none.
	return err == nil || document.IsTOML(path) || listsServers.Match(text) && !bytes.Contains(text, []byte(`"inputSchema"`))
}

var listsServers = regexp.MustCompile(`"(mcpServers|servers)"\s*:`)

// Find reads one server's entry again.
func Find(source catalog.SecretSource) (Server, error) {
	servers, err := Read(source.File, source.Project)
	if err != nil {
		return Server{}, err
	}
	for _, s := range servers {
		if s.Name == source.Server {
			return s, nil
		}
	}
	return Server{}, fmt.Errorf("%s no longer lists the server %.80q", source.File, source.Server)
}

// origin is what a file's name and place say about its entries.
type origin struct {
	path string
	// project is the folder that relative paths start from.
	project string
	// inProject is set when the file belongs to that project, so that the host runs its servers there.
	inProject bool
	syntax    syntax
}

func originOf(path, here string) origin {
	o := origin{path: path, project: filepath.Dir(path), inProject: true, syntax: braced}
	folder := filepath.Base(o.project)
	if slices.Contains([]string{".vscode", ".cursor", ".gemini", ".codex"}, folder) {
		o.project = filepath.Dir(o.project)
	}
	home, _ := os.UserHomeDir()
	name := strings.ToLower(filepath.Base(path))
	if o.project == home || name == "claude_desktop_config.json" || name == ".claude.json" || folder == "User" {
		o.project, o.inProject = here, false
	}
	switch {
	case document.IsTOML(name):
		o.syntax = verbatim
	case name == "settings.json" && folder != ".vscode" && folder != "User":
		o.syntax = shellLike
	}
	return o
}
