package upstream

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/grants/catalog"
)

// defaultTimeout is below the 60 s after which common clients give up, so that
// the agent hears why.
const defaultTimeout = 50 * time.Second

// Server is an upstream with its user filled in.
type Server struct {
	catalog.Upstream
	// Dir is where a command runs.
	Dir     string
	perUser bool
}

// NewServer gives the server that an upstream is for a user.
func NewServer(u *catalog.Upstream, dir, user string) (Server, error) {
	filled, err := u.For(user)
	return Server{filled, dir, u.PerUser()}, err
}

func serverOf(f *catalog.File, user string) (Server, error) {
	return NewServer(f.Upstream, filepath.Dir(f.Name), user)
}

// List connects, lists the server's tools and disconnects.
func (s Server) List(ctx context.Context, log *slog.Logger) (*catalog.Listing, error) {
	session, listing, err := open(ctx, s, log, func() {})
	if err == nil {
		session.close()
	}
	return listing, err
}

func (s Server) timeout() time.Duration { return s.Timeout.Or(defaultTimeout) }

func credential(name string) (string, error) {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return value, nil
	}
	return "", &Failure{"Remit has no credential for its server", fmt.Errorf("the variable %s is not set", name)}
}

// environment gives a command's variables, and those values that came from ours.
func (s Server) environment() (env, secrets []string, err error) {
	env = []string{"PATH=" + os.Getenv("PATH")}
	for _, entry := range s.Env {
		name, value, assigned := strings.Cut(entry, "=")
		source, renamed := strings.CutPrefix(value, "$")
		if assigned && !renamed {
			env = append(env, entry)
			continue
		}
		if !assigned {
			source = name
		}
		// A server that is left without its user's credential might use another's.
		if value, err = credential(source); err == nil {
			env, secrets = append(env, name+"="+value), append(secrets, value)
		} else if renamed || s.perUser {
			return nil, nil, err
		}
	}
	return env, secrets, nil
}
