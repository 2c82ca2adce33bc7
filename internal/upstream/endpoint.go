package upstream

import (
	"context"
	"log/slog"
	"os"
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
	// workDir is where a command runs. catalogDir and private are the folders that it is chosen from.
	workDir, catalogDir, private string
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
// When a URL turns out to speak the older transport, List sets u.Transport, for a draft to keep.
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
	if err != nil {
		return nil, err
	}
	if _, older := s.transport.(*sseTransport); older {
		u.Transport = catalog.TransportSSE
	}
	s.close()
	return listing, nil
}

func (s endpoint) timeout() time.Duration { return s.Timeout.Or(defaultTimeout) }
