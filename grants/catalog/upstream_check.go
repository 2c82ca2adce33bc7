package catalog

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/remit/remit/internal/located"
)

// Validate checks that the fields name one server.
func (u *Upstream) Validate() error {
	if err := cmp.Or(u.checkKeys(), u.validateOAuth()); err != nil {
		return err
	}
	sample, _ := u.For("user") // Only a user's name can be wrong.
	for i, word := range sample.Command {
		if err := checkReferences(word); err != nil {
			return located.At([]any{"command", i}, "%v", err)
		}
	}
	for i, entry := range sample.Env {
		if err := checkEnvEntry(entry); err != nil {
			return located.At([]any{"env", i}, "%v", err)
		}
	}
	for i, entry := range sample.Headers {
		if err := u.checkHeader(entry); err != nil {
			return located.At([]any{"headers", i}, "%v", err)
		}
	}
	if u.URL == "" {
		return nil
	}
	if err := checkServerURL(sample.URL); err != nil {
		return located.At([]any{"url"}, "%v", err)
	}
	return nil
}

// checkKeys finds keys that do not go together.
func (u *Upstream) checkKeys() error {
	switch {
	case (len(u.Command) == 0) == (u.URL == ""):
		return errors.New("give either a command or a url")
	case u.URL == "" && u.TokenEnv != "":
		return located.At([]any{"token_env"}, "this is for a url; a command takes env")
	case u.URL == "" && len(u.Headers) > 0:
		return located.At([]any{"headers"}, "this is for a url; a command takes env")
	case u.URL == "" && u.Transport != "":
		return located.At([]any{"transport"}, "this is for a url; a command speaks stdio")
	case u.Transport != "" && u.Transport != TransportSSE:
		return located.At([]any{"transport"}, "write sse for the older transport, or leave this out for streamable HTTP")
	case u.URL != "" && len(u.Env) > 0:
		return located.At([]any{"env"}, "this is for a command; a url takes token_env or headers")
	case slices.ContainsFunc(u.Command, namesUser):
		return located.At([]any{"command"}, "{user} cannot stand in a command; pass it in env")
	case u.URL != "" && u.Dir != "":
		return located.At([]any{"dir"}, "this is for a command, and a url has none")
	case namesUser(u.Dir):
		return located.At([]any{"dir"}, "{user} cannot stand here; leave dir out, and each user gets a folder of their own")
	case u.Shared && u.NamesUser():
		return located.At([]any{"shared"}, "a server with {user} in its url, token_env, headers or env cannot be shared; take out one or the other")
	case u.MaxUsers < 0:
		return located.At([]any{"max_users"}, "must be at least 1")
	case u.Shared && u.MaxUsers > 0:
		return located.At([]any{"max_users"}, "a shared server has one connection for all users; take out max_users or shared")
	}
	return nil
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)
	// bareReference finds "Bearer $TOKEN", which would be sent as it stands.
	bareReference = regexp.MustCompile(`\s\$[A-Za-z_]\w*$`)
)

func checkReferences(setting string) error {
	pieces, err := Pieces(setting)
	if slices.ContainsFunc(pieces, func(p Piece) bool { return p.Variable != "" && !variableName.MatchString(p.Variable) }) {
		return errReference
	}
	return err
}

func checkEnvEntry(entry string) error {
	name, value, _ := strings.Cut(entry, "=")
	if name == "" || value == "$" {
		return errors.New("write NAME, NAME=$OTHER or NAME=text")
	}
	return checkReferences(value)
}

func (u *Upstream) checkHeader(entry string) error {
	name, value, assigned := strings.Cut(entry, "=")
	switch {
	case !assigned || value == "$" || !httpguts.ValidHeaderFieldName(name):
		return errors.New("write Name=text, Name=$VARIABLE or Name=text ${VARIABLE}")
	case !httpguts.ValidHeaderFieldValue(value):
		return errors.New("a header cannot hold a line break or another control character")
	case bareReference.MatchString(value):
		return errors.New("write ${VARIABLE} for a variable that is only a part of the value")
	case strings.EqualFold(name, "Authorization") && (u.TokenEnv != "" || u.OAuth != nil):
		return errors.New("token_env and oauth send this header too; keep one of them")
	}
	return checkReferences(value)
}

// checkServerURL checks as much of a URL as its variables leave known.
func checkServerURL(setting string) error {
	if err := checkReferences(setting); err != nil {
		return err
	}
	_, err := sampleURL(setting)
	return err
}

// unknown stands for a variable's value in a URL. A digit may stand anywhere, even for the port.
const unknown = "1"

// sampleURL gives a URL with stand-ins for its variables.
func sampleURL(setting string) (*url.URL, error) {
	pieces, _ := Pieces(setting)
	if len(pieces) > 0 && pieces[0].Variable != "" {
		return &url.URL{Host: unknown}, nil
	}
	var sample strings.Builder
	for _, p := range pieces {
		if p.Variable == "" {
			sample.WriteString(p.Text)
		} else {
			sample.WriteString(unknown)
		}
	}
	return ParseServerURL(sample.String())
}

// mayBeLocal reports whether a URL's host is this machine, or is left to a variable.
func (u *Upstream) mayBeLocal() bool {
	sample, _ := u.For("user")
	server, err := sampleURL(sample.URL)
	if err != nil {
		return false
	}
	host := server.Hostname()
	return host == unknown || host == "localhost" || net.ParseIP(host).IsLoopback()
}

// ParseServerURL reads an upstream's URL once its variables are filled in. Its error repeats none of it.
func ParseServerURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("must be an http or https URL")
	}
	return parsed, nil
}
