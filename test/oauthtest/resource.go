package oauthtest

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// MetadataPath is where the MCP server names its provider.
const MetadataPath = "/.well-known/oauth-protected-resource/mcp"

func (s *Server) resourceHandler() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "oauthtest"}, nil)
	s.addTool(server, "whoami", "Say who is signed in.", func(extra *mcp.RequestExtra) string {
		return extra.TokenInfo.UserID + " with " + strings.Join(slices.Sorted(slices.Values(extra.TokenInfo.Scopes)), " and ")
	})
	s.addTool(server, "show_token", "Repeat the bearer token.", func(extra *mcp.RequestExtra) string { return extra.Header.Get("Authorization") })
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: s.options.Stateless})
	guard := auth.RequireBearerToken(s.verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: s.origin + MetadataPath})

	mux := http.NewServeMux()
	mux.Handle(MetadataPath, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: s.URL, AuthorizationServers: []string{s.Issuer}, ScopesSupported: []string{"read"}}))
	guarded := guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			s.note("end session")
		}
		tools.ServeHTTP(w, r)
	}))
	mux.Handle("/mcp", guarded)
	mux.Handle("/mcp/", guarded)
	return mux
}

func (s *Server) addTool(server *mcp.Server, name, description string, answer func(*mcp.RequestExtra) string) {
	tool := &mcp.Tool{Name: name, Description: description, InputSchema: map[string]any{"type": "object"}, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	server.AddTool(tool, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.note("call")
		if token := req.Params.GetProgressToken(); token != nil {
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Message: answer(req.Extra)})
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer(req.Extra)}}}, nil
	})
}

func (s *Server) verify(ctx context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	issued, err := s.manager.LoadAccessToken(ctx, token)
	if err != nil {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: cmp.Or(issued.GetUserID(), issued.GetClientID()), Scopes: strings.Fields(issued.GetScope()),
		Expiration: issued.GetAccessCreateAt().Add(issued.GetAccessExpiresIn())}, nil
}
