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
	return listAnd(ctx, u, survey{catalogDir: catalogDir, user: user, log: log}, func() {})
}

// ListTwice is [List] for no user. It also reports whether a second process can start while the first
// runs, which it cannot if the server binds a port or locks a file.
func ListTwice(ctx context.Context, u *catalog.Upstream, catalogDir string, log *slog.Logger) (listing *catalog.Listing, runsTwice bool, err error) {
	listing, err = listAnd(ctx, u, survey{catalogDir: catalogDir, log: log}, func() {
		ctx, cancel := context.WithTimeout(ctx, secondStartLimit)
		defer cancel()
		_, second := List(ctx, u, catalogDir, "", log)
		runsTwice = second == nil
	})
	return listing, runsTwice, err
}

// secondStartLimit ends a start that waits for the first process's lock. Nothing is left to download by then.
const secondStartLimit = time.Minute

// survey is how a server is reached just to list its tools.
type survey struct {
	catalogDir, user string
	// oauth may be nil.
	oauth auth.OAuthHandler
	log   *slog.Logger
}

// listAnd does something more before it disconnects.
func listAnd(ctx context.Context, u *catalog.Upstream, as survey, meanwhile func()) (*catalog.Listing, error) {
	var private string
	if len(u.Command) > 0 {
		var err error
		private, err = os.MkdirTemp("", "remit-server-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(private)
	}
	server, err := newEndpoint(u, as.user, as.catalogDir, private)
	if err != nil {
		return nil, err
	}
	server.oauth = as.oauth
	s, listing, err := open(ctx, server, as.log, func() {})
	if err != nil {
		return nil, err
	}
	if s.olderTransport {
		u.Transport = catalog.TransportSSE
	}
	meanwhile()
	s.close()
	return listing, nil
}

func (s endpoint) timeout() time.Duration { return s.Timeout.Or(defaultTimeout) }
