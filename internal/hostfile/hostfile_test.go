package hostfile

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
)

// project is a folder with a home beside it.
func project(t *testing.T) string {
	root := t.TempDir()
	t.Setenv("HOME", filepath.Join(root, "home"))
	return filepath.Join(root, "app")
}

func save(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe writes each server on a line, without the source of its secrets.
func describe(servers []Server, dir string) string {
	var lines []string
	for _, s := range servers {
		if s.Upstream == nil {
			lines = append(lines, s.Name+": "+s.Skipped)
			continue
		}
		u := *s.Upstream
		u.SecretsFrom = nil
		text, _ := json.Marshal(u)
		lines = append(lines, s.Name+": "+strings.ReplaceAll(string(text), `"`, ""))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), filepath.Dir(dir), "")
}

func TestEachHostsFileCarriesOver(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"Claude Code, for a project": {".mcp.json", `{"mcpServers": {
			"db": {"type": "stdio", "command": "npx", "args": ["-y", "db-mcp@1.2.3", "--port", 5432], "env": {"MODE": "read-only", "DSN": "${DB_URL:-}"}},
			"docs": {"type": "sse", "url": "${BASE:-https://docs.example.com}/sse", "headers": {"Authorization": "Bearer ${DOCS_TOKEN}"}},
			"chat": {"type": "http", "url": "https://chat.example.com/mcp", "oauth": {"clientId": "abc", "callbackPort": 8080, "scopes": "read write"}},
			"remit": {"type": "http", "url": "${REMIT_MCP_URL}"}, "socket": {"type": "ws", "url": "wss://example.com"}}}`,
			`chat: {url:https://chat.example.com/mcp,oauth:{client_id:abc,scopes:[read,write]}}
db: {command:[npx,-y,db-mcp@1.2.3,--port,5432],dir:/app,env:[DSN=${DB_URL:-},MODE=read-only]}
docs: {url:${BASE:-https://docs.example.com}/sse,headers:[Authorization=Bearer ${DOCS_TOKEN}],transport:sse}
remit: it is Remit's own gateway
socket: Remit does not speak the transport "ws"`},
		"Claude Code, for a user": {"../home/.claude.json", `{"numStartups": 3, "mcpServers": {"a": {"command": "a"}, "b": {"command": "b"}}, "projects": {
			"HERE": {"mcpServers": {"a": {"command": "local"}}, "disabledMcpServers": ["b"]}, "/other": {"mcpServers": {"c": {"command": "c"}}}}}`,
			"a: {command:[local]}\nb: it is switched off"},
		"Claude Desktop": {"../home/Claude/claude_desktop_config.json", "\ufeff{\r\n\"globalShortcut\": \"\",\r\n" +
			`"mcpServers": {"box": {"command": "docker", "args": ["run", "-e", "BOX_ID", "-e", "TZ", "box"], "env": {"TZ": "UTC"}}}}`,
			"box: {command:[docker,run,-e,BOX_ID,-e,TZ,box],env:[TZ=UTC,BOX_ID]}"},
		"Cursor": {".cursor/mcp.json", `{"mcpServers": {"line": {"command": "npx -y 'my server'", "env": {"K": "${env:OTHER}"}},
			"web": {"url": "https://example.com/mcp", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:WEB_SECRET}"}}}}`,
			`line: {command:[npx,-y,my server],dir:/app,env:[K=${OTHER}]}
web: {url:https://example.com/mcp,oauth:{client_id:id,client_secret_env:WEB_SECRET}}`},
		"VS Code": {".vscode/mcp.json", `{ // The team's servers.
			"inputs": [{"id": "api-key", "password": true}],
			"servers": {"files": {"command": "files", "args": ["${workspaceFolder}${/}docs", "${userHome}"], /* why */
				"env": {"KEY": "${input:api-key}", "GONE": null, "DEBUG": true,}, "cwd": "sub"},},} // end`,
			"files: {command:[files,/app/docs,/home],dir:/app/sub,env:[DEBUG=true,KEY=${API_KEY}]}"},
		"Codex": {"../home/.codex/config.toml", `model = "x" # mine
[mcp_servers.sh]
command = "sh"
args = ["-c", "echo ${A}"]
env_vars = ["ONE", {name = "TWO", source = "local"}]
tool_timeout_sec = 120
[mcp_servers.web]
url = "https://example.com/mcp"
bearer_token_env_var = "WEB_TOKEN"
http_headers = {X-Region = "eu"}
env_http_headers = {X-Team = "TEAM"}
[mcp_servers.off]
command = "off"
enabled = false`, `off: it is switched off
sh: {command:[sh,-c,echo $${A}],env:[ONE,TWO],timeout:2m0s}
web: {url:https://example.com/mcp,token_env:WEB_TOKEN,headers:[X-Region=eu,X-Team=${TEAM}]}`},
		"Gemini CLI": {".gemini/settings.json", `{"mcp": {"excluded": ["no"]}, "mcpServers": {"no": {"command": "no"},
			"web": {"httpUrl": "https://ann:$PW@example.com/mcp", "headers": {"Authorization": "Bearer $web_token"}, "timeout": 30000, "trust": true}}}`,
			"no: it is switched off\nweb: {url:https://ann:${PW}@example.com/mcp,headers:[Authorization=Bearer ${web_token}],timeout:30s}"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := project(t)
			servers, err := Read(save(t, filepath.Join(dir, c.file), strings.ReplaceAll(c.text, "HERE", dir)), dir)
			if got := describe(servers, dir); err != nil || got != c.want {
				t.Errorf("%v\n got: %s\nwant: %s", err, got, c.want)
			}
		})
	}
}

func TestNoSecretIsCopiedAndEachCanBeReadAgain(t *testing.T) {
	for _, entry := range []string{
		`"command": "x", "env": {"API_KEY": "swordfish"}`,
		`"command": "x", "env": {"ANYTHING": "swordfish9"}`,
		`"command": "x", "env": {"DB": "postgres://ann:swordfish@db/app"}`,
		`"command": "x", "env": {"HEADERS": "{\"Authorization\": \"Bearer swordfish\"}"}`,
		`"command": "x", "env": {"TOKEN": "${UNSET:-swordfish}"}`,
		`"command": "x", "envFile": "${workspaceFolder}/.env"`,
		`"command": "x", "args": ["--api-key", "swordfish"]`,
		`"command": "x", "args": ["-p", "swordfish"]`,
		`"command": "x", "args": ["--access-token=swordfish"]`,
		`"command": "x", "args": ["mongodb+srv://ann:swordfish@db/app"]`,
		`"command": "x", "args": ["ann:swordfish@tcp(db:3306)/app"]`,
		`"command": "x", "args": ["Server=db;User Id=ann;Password=swordfish"]`,
		`"command": "x", "args": ["--header", "Authorization: Bearer swordfish"]`,
		`"command": "x", "args": ["--config", "{\"apiKey\":\"swordfish\"}"]`,
		`"command": "x", "args": ["-e", "DB_PASSWORD=swordfish"]`,
		`"command": "x", "args": ["https://example.com/mcp?apiKey=swordfish"]`,
		`"command": "x", "args": ["xoxb-1-swordfish"]`,
		`"command": "sh", "args": ["-c", "server --token swordfish"]`,
		`"command": "x --token swordfish"`,
		`"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer swordfish"}`,
		`"url": "https://example.com/mcp", "headers": {"X-Api-Key": "swordfish"}`,
		`"url": "https://example.com/mcp?profile=a&key=swordfish"`,
		`"url": "https://example.com/s/Zm9v8swordfish41x/mcp"`,
		`"url": "https://${env:WHO}:swordfish@example.com/mcp"`,
		`"url": "https://example.com/mcp", "oauth": {"clientId": "a", "clientSecret": "swordfish"}`,
	} {
		dir := project(t)
		save(t, filepath.Join(dir, ".env"), "\ufeff# mine\r\nexport TOKEN='swordfish'\r\n")
		servers, err := Read(save(t, filepath.Join(dir, "mcp.json"), `{"mcpServers": {"my server": {`+entry+`}}}`), dir)
		if err != nil || servers[0].Upstream == nil {
			t.Fatalf("%s: %v, %v", entry, servers, err)
		}
		written := describe(servers, dir)
		if strings.Contains(written, "swordfish") {
			t.Errorf("%s became %s", entry, written)
			continue
		}
		again, err := Find(*servers[0].Upstream.SecretsFrom)
		for variable, value := range again.Secrets {
			written = strings.ReplaceAll(written, variable, value)
		}
		if err != nil || !strings.Contains(written, "swordfish") {
			t.Errorf("%s is read again as %s, %v", entry, written, err)
		}
	}
}

func TestAHostsChoiceOfToolsIsKept(t *testing.T) {
	dir := project(t)
	servers, err := Read(save(t, filepath.Join(dir, "settings.json"),
		`{"mcpServers": {"x": {"command": "x", "includeTools": ["a", "b"], "excludeTools": ["b"]}}}`), dir)
	if err != nil || servers[0].Hides("a") || !servers[0].Hides("b") || !servers[0].Hides("c") {
		t.Errorf("%v, %v", servers, err)
	}
}

func TestAFaultyFileIsPlacedAndNotQuoted(t *testing.T) {
	for _, c := range [][3]string{
		{"mcp.json", "{\"mcpServers\": {\n\"x\": {\"env\": {\"K\": swordfish}}}}", "line 2, column 20 is not valid JSON"},
		{"mcp.json", "{\"mcpServers\": {\n\"x\": {\"args\": \"swordfish\"}}}", "mcp.json:2: mcpServers.x.args"},
		{"mcp.json", `{"mcpServers": {}}`, "lists no MCP server"},
		{"mcp.json", strings.Repeat("[", 1<<20), "nested"},
		{"config.toml", "[mcp_servers.x]\ncommand = swordfish", "line 2"},
	} {
		dir := project(t)
		_, err := Read(save(t, filepath.Join(dir, c[0]), c[1]), dir)
		if err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "swordfish") {
			t.Errorf("%.60s: %v", c[1], err)
		}
	}
}

// FuzzEntry holds that a text with no variable reaches the server as it was written.
func FuzzEntry(f *testing.F) {
	for _, seed := range []string{"plain", "--key=a=b", "${A}", "$${", "https://a:b@c/d?e=f", "$A"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range []syntax{braced, shellLike} {
			origin{syntax: s}.server("x", entry{URL: text, Headers: map[string]string{"A": text}})
		}
		s := origin{syntax: verbatim}.server("x", entry{Command: "x", Args: []string{text}})
		if s.Upstream == nil {
			return
		}
		pieces, err := catalog.Pieces(s.Upstream.Command[1])
		got := ""
		for _, p := range pieces {
			got += p.Text + s.Secrets[p.Variable]
		}
		if err != nil || got != text {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	})
}
