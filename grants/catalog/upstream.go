package catalog

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Upstream is the MCP server that serves a catalog's tools. Each user gets a process
// or a session of their own, unless Shared is set. {user} and {USER} in URL, TokenEnv
// or Env give each user credentials of their own too.
type Upstream struct {
	// Command may name files relative to the catalog's folder.
	Command []string `json:"command,omitempty"`
	// Dir is the folder that the command runs in, relative to the catalog's. Without
	// it, each user's process gets a private folder.
	Dir string `json:"dir,omitempty"`
	// Env is the command's environment besides PATH. NAME passes a variable on,
	// NAME=$OTHER passes one under another name, and NAME=text sets one.
	Env []string `json:"env,omitempty"`
	URL string   `json:"url,omitempty"`
	// TokenEnv names the variable that holds the URL's bearer token.
	TokenEnv string `json:"token_env,omitempty"`
	// Headers go with each request to the URL. Each is written as an entry of Env is, with a value.
	Headers []string `json:"headers,omitempty"`
	// Transport is "sse" for a URL that speaks the older HTTP transport.
	Transport string `json:"transport,omitempty"`
	// OAuth is set when the URL takes tokens from an authorization server.
	OAuth *OAuth `json:"oauth,omitzero"`
	// Timeout bounds one call.
	Timeout canon.Duration `json:"timeout,omitzero"`
	// Shared says that the server keeps nothing between calls that one user could
	// see of another's, so that one connection may serve them all.
	Shared bool `json:"shared,omitzero"`
	// MaxUsers bounds the users who have a connection at one time. Zero means the default.
	MaxUsers int `json:"max_users,omitzero"`
}

// Validate checks that the fields name one server.
func (u *Upstream) Validate() error {
	switch {
	case (len(u.Command) == 0) == (u.URL == ""):
		return errors.New("give either a command or a url")
	case u.URL == "" && u.TokenEnv != "":
		return located.At([]any{"token_env"}, "this is for a url; a command takes env")
	case u.URL != "" && len(u.Env) > 0:
		return located.At([]any{"env"}, "this is for a command; a url takes token_env")
	case slices.ContainsFunc(u.Command, namesUser):
		return located.At([]any{"command"}, "{user} cannot stand in a command; pass it in env")
	case u.URL != "" && u.Dir != "":
		return located.At([]any{"dir"}, "this is for a command, and a url has none")
	case namesUser(u.Dir):
		return located.At([]any{"dir"}, "{user} cannot stand here; leave dir out, and each user gets a folder of their own")
	case u.Shared && u.NamesUser():
		return located.At([]any{"shared"}, "a server with {user} in its url, token_env or env cannot be shared; take out one or the other")
	case u.MaxUsers < 0:
		return located.At([]any{"max_users"}, "must be at least 1")
	case u.Shared && u.MaxUsers > 0:
		return located.At([]any{"max_users"}, "a shared server has one connection for all users; take out max_users or shared")
	}
	for i, entry := range u.Env {
		if name, _, _ := strings.Cut(entry, "="); name == "" {
			return located.At([]any{"env", i}, "write NAME, NAME=$OTHER or NAME=text")
		}
	}
	if err := u.validateOAuth(); err != nil {
		return err
	}
	if u.URL == "" {
		return nil
	}
	sample, _ := u.For("user")
	if parsed, err := url.Parse(sample.URL); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return located.At([]any{"url"}, "must be an http or https URL")
	}
	return nil
}

func namesUser(text string) bool {
	return strings.Contains(text, "{user}") || strings.Contains(text, "{USER}")
}

// NamesUser reports whether the server cannot be reached without a user to fill in.
func (u *Upstream) NamesUser() bool {
	return namesUser(u.URL) || namesUser(u.TokenEnv) || slices.ContainsFunc(u.Env, namesUser)
}

// For fills in a user. No two users get the same URL or variable.
func (u *Upstream) For(user string) (Upstream, error) {
	if u.NamesUser() && (strings.Trim(user, ".") == "" || strings.ContainsAny(user, "=$\x00")) {
		return Upstream{}, fmt.Errorf("it has credentials for each user, and %.80q cannot name one", user)
	}
	inName := strings.NewReplacer("{user}", user, "{USER}", shellName(user))
	inURL := strings.NewReplacer("{user}", canon.Escape(user, "-_."), "{USER}", shellName(user))
	filled := *u
	filled.URL, filled.TokenEnv, filled.Env = inURL.Replace(u.URL), inName.Replace(u.TokenEnv), nil
	for _, entry := range u.Env {
		filled.Env = append(filled.Env, inName.Replace(entry))
	}
	return filled, nil
}

// Reads reports whether a variable is one that the upstream takes, for any user.
func (u *Upstream) Reads(variable string) bool {
	names := []string{u.TokenEnv}
	if u.OAuth != nil {
		names = append(names, u.OAuth.ClientSecretEnv)
	}
	for _, entry := range u.Env {
		if source, given := EnvSource(entry); given {
			names = append(names, source)
		}
	}
	anyUser := strings.NewReplacer("{user}", "*", "{USER}", "*")
	return slices.ContainsFunc(names, func(name string) bool {
		matched, _ := path.Match(anyUser.Replace(name), variable)
		return matched && name != ""
	})
}

// EnvSource gives the variable that an entry of Env takes its value from, if any.
func EnvSource(entry string) (variable string, given bool) {
	name, value, assigned := strings.Cut(entry, "=")
	if !assigned {
		return name, true
	}
	return strings.CutPrefix(value, "$")
}

// shellName writes ann@acme as ANN_40ACME, which any shell can set.
func shellName(user string) string {
	var name strings.Builder
	for _, b := range []byte(user) {
		if 'a' <= b && b <= 'z' || '0' <= b && b <= '9' {
			name.WriteString(strings.ToUpper(string(b)))
		} else {
			fmt.Fprintf(&name, "_%02X", b)
		}
	}
	return name.String()
}
