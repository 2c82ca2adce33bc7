package main

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/grants/catalog"
)

//go:embed catalogs
var catalogs embed.FS

// servers puts each stand-in service behind MCP, on loopback. They take a token
// that only Remit is given.
type servers struct {
	*httptest.Server
	world *services
	mux   *http.ServeMux
	token string
}

func serve(world *services) *servers {
	s := &servers{world: world, mux: http.NewServeMux(), token: rand.Text()}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+s.token {
			http.Error(w, "the token is wrong", http.StatusUnauthorized)
			return
		}
		s.mux.ServeHTTP(w, r)
	}))
	return s
}

// mount writes each service's catalog into a folder, and serves its tools.
func (s *servers) mount(dir string) error {
	for _, name := range []string{"projects", "chat", "mail"} {
		text, err := catalogs.ReadFile("catalogs/" + name + ".yaml")
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name+".yaml")
		if err := os.WriteFile(path, fmt.Appendf(text, "upstream: {url: %q, token_env: SERVICES_TOKEN}\n", s.URL+"/"+name), 0o600); err != nil {
			return err
		}
		cat, err := catalog.Load(path)
		if err != nil {
			return err
		}
		server := mcp.NewServer(&mcp.Implementation{Name: name}, nil)
		for _, t := range cat.Tools {
			mcp.AddTool(server, &mcp.Tool{Name: t.Name, InputSchema: t.InputSchema},
				func(_ context.Context, _ *mcp.CallToolRequest, arguments map[string]string) (*mcp.CallToolResult, any, error) {
					return nil, s.world.call(t.Name, arguments), nil
				})
		}
		s.mux.Handle("/"+name, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	}
	return nil
}
