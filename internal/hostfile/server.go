package hostfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/joho/godotenv"
	"github.com/mattn/go-shellwords"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// translation is one entry on its way to being an upstream.
type translation struct {
	origin
	entry
	Server
}

func (o origin) server(name string, e entry) Server {
	t := &translation{origin: o, entry: e, Server: Server{Name: name, Secrets: map[string]string{},
		only: e.IncludeTools, excluded: slices.Concat(e.ExcludeTools, e.DisabledTools)}}
	if e.EnabledTools != nil {
		t.only = e.EnabledTools
	}
	// A server that is switched off is translated too, since a catalog may still take its secrets from here.
	u, err := t.upstream()
	switch {
	case e.Disabled || e.Enabled != nil && !*e.Enabled:
		t.Skipped = "it is switched off"
	case err != nil:
		t.Skipped = err.Error()
	default:
		t.Upstream = u
	}
	return t.Server
}

func (t *translation) upstream() (*catalog.Upstream, error) {
	address := strings.TrimSpace(cmp.Or(t.HTTPURL, t.URL, t.ServerURL))
	timeout := cmp.Or(t.TimeoutSeconds, t.TimeoutMilliseconds/1000)
	u := &catalog.Upstream{}
	if timeout >= 1 { // Some hosts count `timeout` in seconds, which then looks like less than one.
		u.Timeout = canon.Duration(time.Duration(min(timeout, 86400)) * time.Second)
	}
	var err error
	switch kind := strings.ToLower(t.Type); {
	case t.isRemit(address):
		err = errors.New("it is Remit's own gateway")
	case kind == "ws" || kind == "sdk":
		err = fmt.Errorf("Remit does not speak the transport %q", kind) //nolint:staticcheck // Remit is a name.
	case address != "" && kind != "stdio":
		t.fillURL(u, address)
	case t.Command != "":
		err = t.fillCommand(u)
	default:
		err = errors.New("it has neither a command nor a url")
	}
	if err != nil {
		return nil, err
	}
	// The tools of a server that needs a sign-in are drafted later, and the choice among them is read then.
	choosesTools := u.URL != "" && (t.only != nil || len(t.excluded) > 0)
	if len(t.Secrets) > 0 || choosesTools {
		u.SecretsFrom = &catalog.SecretSource{File: t.path, Server: t.Name}
		if !t.inProject {
			u.SecretsFrom.Project = t.project
		}
	}
	return u, u.Validate()
}

func (t *translation) isRemit(address string) bool {
	isBridge := filepath.Base(t.Command) == "remit" && slices.Contains(t.Args, "bridge")
	return isBridge || strings.Contains(fmt.Sprint(address, t.Headers, t.BearerVariable), "REMIT_TASK_TOKEN") || strings.Contains(address, "REMIT_MCP_URL")
}

func (t *translation) fillURL(u *catalog.Upstream, address string) {
	u.URL = t.url(address)
	if strings.EqualFold(t.Type, "sse") {
		u.Transport = catalog.TransportSSE
	}
	u.TokenEnv = t.BearerVariable
	for _, headers := range []map[string]string{t.Headers, t.HTTPHeaders} {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			u.Headers = append(u.Headers, name+"="+t.header(name, headers[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.EnvHeaders)) {
		u.Headers = append(u.Headers, name+"="+reference(t.EnvHeaders[name]))
	}
	if t.HeadersHelper != "" {
		t.Notes = append(t.Notes, "Remit does not run its headersHelper; put those headers under upstream.headers")
	}
	if !u.SetsAuthorization() {
		u.OAuth = t.oauth()
	}
}

// oauth gives nil unless the entry names a client or scopes. Asking the server shows whether it needs a sign-in.
func (t *translation) oauth() *catalog.OAuth {
	oauth := &catalog.OAuth{
		ClientID: t.expand(cmp.Or(t.OAuth.ID, t.Auth.ID)),
		Scopes:   slices.Concat(t.Scopes, scopesIn(t.OAuth.Scopes), scopesIn(t.Auth.Scopes)),
	}
	if secret := cmp.Or(t.OAuth.Secret, t.Auth.Secret); secret != "" {
		oauth.ClientSecretEnv = t.variableFor("client_secret", secret)
	}
	if oauth.ClientID == "" && len(oauth.Scopes) == 0 {
		return nil
	}
	return oauth
}

func scopesIn(listOrText any) (scopes []string) {
	switch v := listOrText.(type) {
	case string:
		return strings.Fields(v)
	case []any:
		for _, scope := range v {
			scopes = append(scopes, canon.Text(scope))
		}
	}
	return scopes
}

func (t *translation) fillCommand(u *catalog.Upstream) error {
	words, err := t.commandWords()
	if err != nil {
		return err
	}
	for i, word := range words {
		u.Command = append(u.Command, t.argument(word, words[max(i-1, 0)], i))
	}
	if t.inProject || t.Cwd != "" {
		u.Dir = t.inProjectFolder(t.expand(t.Cwd))
	}
	values, err := t.environment()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		u.Env = append(u.Env, name+"="+t.value(name, values[name]))
	}
	for _, name := range t.passedOn(words) {
		if _, set := values[name]; !set {
			u.Env = append(u.Env, name)
		}
	}
	return nil
}

// commandWords also takes a whole command line in `command`, as Cursor does.
func (t *translation) commandWords() ([]string, error) {
	_, notAFile := os.Stat(t.inProjectFolder(t.expand(t.Command)))
	if len(t.Args) > 0 || notAFile == nil || !strings.Contains(t.Command, " ") {
		return append([]string{t.Command}, t.Args...), nil
	}
	words, err := shellwords.Parse(t.Command)
	if err != nil {
		return nil, errors.New("its command has a quote that is not closed")
	}
	return words, nil
}

func (t *translation) inProjectFolder(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(t.project, path)
}

// environment gives the entry's variables, over those of its envFile.
func (t *translation) environment() (map[string]string, error) {
	values := map[string]string{}
	if t.EnvFile != "" {
		path := t.inProjectFolder(t.expand(t.EnvFile))
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("its envFile: %w", err)
		}
		// The library's error quotes the file, and so is left out.
		values, err = godotenv.Unmarshal(strings.TrimPrefix(string(text), "\ufeff"))
		if err != nil {
			return nil, fmt.Errorf("its envFile %s has a line that is not NAME=value", path)
		}
	}
	for name, value := range t.Env {
		if value == nil {
			delete(values, name)
		} else {
			values[name] = *value
		}
	}
	return values, nil
}

// passedOn names the variables that the server takes from its host's environment:
// those that Codex lists, and those in a container's `-e NAME`.
func (t *translation) passedOn(words []string) (names []string) {
	for _, listed := range t.EnvVars {
		if record, ok := listed.(map[string]any); ok {
			listed = record["name"]
		}
		names = append(names, canon.Text(listed))
	}
	for i, word := range words[1:] {
		if (words[i] == "-e" || words[i] == "--env") && upperName.MatchString(word) {
			names = append(names, word)
		}
	}
	return names
}
