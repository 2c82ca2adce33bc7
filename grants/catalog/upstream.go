package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
)

// Upstream is the MCP server that serves a catalog's tools. Each user gets a process
// or a session of their own, unless Shared is set. {user} and {USER} in URL, TokenEnv,
// Headers or Env give each user credentials of their own too. Command, URL and the values
// in Env and Headers may refer to variables; see [Pieces].
type Upstream struct {
	// Command may name files relative to the catalog's folder.
	Command []string `json:"command,omitempty"`
	// Dir is the folder that the command runs in, relative to the catalog's. Without
	// it, each user's process gets a private folder.
	Dir string `json:"dir,omitempty"`
	// Env is the command's environment besides the usual ones. NAME passes a variable on,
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
	// SecretsFrom, unless nil, is where variables are looked for before the environment.
	SecretsFrom *SecretSource `json:"secrets_from,omitzero"`
	// Timeout bounds one call.
	Timeout canon.Duration `json:"timeout,omitzero"`
	// Shared says that the server keeps nothing between calls that one user could
	// see of another's, so that one connection may serve them all.
	Shared bool `json:"shared,omitzero"`
	// MaxUsers bounds the users who have a connection at one time. Zero means the default.
	MaxUsers int `json:"max_users,omitzero"`
}

// TransportSSE is the value of [Upstream.Transport] for the older HTTP transport.
const TransportSSE = "sse"

// userFiller replaces {user} and {USER}. It leaves ${USER} alone, which is a variable.
func userFiller(asWritten, forShell string) *strings.Replacer {
	return strings.NewReplacer("${user}", "${user}", "${USER}", "${USER}", "{user}", asWritten, "{USER}", forShell)
}

var (
	withoutUser = userFiller("", "")
	anyUser     = userFiller("*", "*")
)

func namesUser(text string) bool { return withoutUser.Replace(text) != text }

// NamesUser reports whether the server cannot be reached without a user to fill in.
func (u *Upstream) NamesUser() bool {
	return namesUser(u.URL) || namesUser(u.TokenEnv) || slices.ContainsFunc(u.Env, namesUser) || slices.ContainsFunc(u.Headers, namesUser)
}

// For fills in a user. No two users get the same URL or variable.
func (u *Upstream) For(user string) (Upstream, error) {
	// With these characters a name could end a reference early, and so read another user's variable.
	if u.NamesUser() && (strings.Trim(user, ".") == "" || strings.ContainsAny(user, "=${}\x00") || strings.Contains(user, ":-")) {
		return Upstream{}, fmt.Errorf("it has credentials for each user, and %.80q cannot name one", user)
	}
	inName := userFiller(user, shellName(user))
	filled := *u
	filled.URL = userFiller(canon.Escape(user, "-_."), shellName(user)).Replace(u.URL)
	filled.TokenEnv = inName.Replace(u.TokenEnv)
	filled.Env = replaceInEach(inName, u.Env)
	filled.Headers = replaceInEach(inName, u.Headers)
	return filled, nil
}

func replaceInEach(r *strings.Replacer, entries []string) (replaced []string) {
	for _, entry := range entries {
		replaced = append(replaced, r.Replace(entry))
	}
	return replaced
}

// Variables lists the variables that the upstream takes. A * in a name stands for the user.
func (u *Upstream) Variables() (names []string) {
	pieces := []Piece{{Variable: anyUser.Replace(u.TokenEnv)}}
	if u.OAuth != nil {
		pieces = append(pieces, Piece{Variable: u.OAuth.ClientSecretEnv})
	}
	for _, entry := range replaceInEach(anyUser, slices.Concat(u.Env, u.Headers)) {
		_, value, _ := EntryPieces(entry) // Validate has refused a faulty one.
		pieces = append(pieces, value...)
	}
	for _, setting := range append(replaceInEach(anyUser, u.Command), anyUser.Replace(u.URL)) {
		value, _ := Pieces(setting)
		pieces = append(pieces, value...)
	}
	for _, p := range pieces {
		if p.Variable != "" && !slices.Contains(names, p.Variable) {
			names = append(names, p.Variable)
		}
	}
	return names
}

// Reads reports whether a variable is one that the upstream takes, for any user.
func (u *Upstream) Reads(variable string) bool {
	return slices.ContainsFunc(u.Variables(), func(name string) bool {
		matched, _ := path.Match(name, variable)
		return matched
	})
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
