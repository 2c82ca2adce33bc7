package upstream

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/remit/remit/grants/catalog"
)

// defaultTimeout is below the 60 s after which common clients give up, so that
// the agent learns why its call failed.
const defaultTimeout = 50 * time.Second

// endpoint is an upstream with its user filled in.
type endpoint struct {
	catalog.Upstream
	// workDir is where a command runs.
	workDir string
	// namesUser is set when the user has credentials of their own.
	namesUser bool
	// oauth authorizes the requests to an HTTP server that has no token_env. It may be nil.
	oauth auth.OAuthHandler
}

// newEndpoint takes the folder of the upstream's catalog, and the private folder
// that a command runs in unless the catalog chooses another.
func newEndpoint(u *catalog.Upstream, user, catalogDir, private string) (endpoint, error) {
	filled, err := u.For(user)
	if err != nil {
		return endpoint{}, err
	}
	server := endpoint{Upstream: filled, namesUser: u.NamesUser()}
	if err := server.chooseWorkDir(catalogDir, private); err != nil {
		return endpoint{}, cannotStart(err)
	}
	return server, nil
}

// List connects to a server as a user, lists its tools and disconnects. A command
// runs as it does in a pool, except that its private folder is a temporary one.
func List(ctx context.Context, u *catalog.Upstream, catalogDir, user string, log *slog.Logger) (*catalog.Listing, error) {
	var private string
	if len(u.Command) > 0 {
		var err error
		private, err = os.MkdirTemp("", "remit-server-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(private)
	}
	server, err := newEndpoint(u, user, catalogDir, private)
	if err != nil {
		return nil, err
	}
	s, listing, err := open(ctx, server, log, func() {})
	if err == nil {
		s.close()
	}
	return listing, err
}

func (s endpoint) timeout() time.Duration { return s.Timeout.Or(defaultTimeout) }

func credential(name string) (string, error) {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return value, nil
	}
	return "", &Failure{"Remit has no credential for its server", fmt.Errorf("the variable %s is not set", name)}
}

// environment gives a command's variables. Secrets are the values taken from Remit's own
// environment, which must not appear in the log.
func (s endpoint) environment() (env, secrets []string, err error) {
	env = []string{"PATH=" + os.Getenv("PATH")}
	for _, entry := range s.Env {
		name, _, _ := strings.Cut(entry, "=")
		source, given := catalog.EnvSource(entry)
		if !given {
			env = append(env, entry)
			continue
		}
		value, err := credential(source)
		switch {
		case err == nil:
			env = append(env, name+"="+value)
			secrets = append(secrets, value)
		case source != name || s.namesUser:
			// A server that is left without its user's credential might use another's.
			return nil, nil, err
		}
	}
	return env, secrets, nil
}
