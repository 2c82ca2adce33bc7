package oauthtest

import (
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-oauth2/oauth2/v4"
	"github.com/go-oauth2/oauth2/v4/errors"
	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// TokenLife is how long an access token lasts.
const TokenLife = time.Hour

// provider is the library's authorization server.
type provider struct {
	clients *store.ClientStore
	manager *manage.Manager
	oauth   *server.Server
}

func (s *Server) providerHandler() http.Handler {
	s.clients, s.manager = store.NewClientStore(), manage.NewDefaultManager()
	_ = s.clients.Set(ClientID, &models.Client{ID: ClientID, Secret: ClientSecret, Domain: "http://127.0.0.1/callback http://localhost/callback"})
	s.manager.MapClientStorage(s.clients)
	s.manager.MustTokenStorage(store.NewMemoryTokenStore())
	s.manager.SetAuthorizeCodeTokenCfg(&manage.Config{AccessTokenExp: TokenLife, RefreshTokenExp: 24 * TokenLife, IsGenerateRefresh: !s.options.NoRefresh})
	s.manager.SetValidateURIHandler(checkRedirect)

	config := server.NewConfig()
	config.ForcePKCE, config.AllowedCodeChallengeMethods = true, []oauth2.CodeChallengeMethod{oauth2.CodeChallengeS256}
	s.oauth = server.NewServer(config, s.manager)
	s.oauth.SetClientInfoHandler(clientOf)
	s.oauth.SetUserAuthorizationHandler(s.signedIn)
	s.oauth.SetExtensionFieldsHandler(func(token oauth2.TokenInfo) map[string]any {
		s.note("issue", token.GetAccess(), token.GetRefresh())
		return nil
	})

	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", s.metadata)
	mux.HandleFunc("GET /authorize", s.authorize)
	mux.HandleFunc("POST /token", s.token)
	mux.HandleFunc("POST /register", s.register)
	mux.HandleFunc("POST /revoke", s.revoke)
	return mux
}

// checkRedirect takes a registered address exactly, or with any port if it was registered with none.
func checkRedirect(registered, redirect string) error {
	u, err := url.Parse(redirect)
	if err != nil {
		return err
	}
	u.Host = u.Hostname()
	if all := strings.Fields(registered); !slices.Contains(all, redirect) && !slices.Contains(all, u.String()) {
		return errors.ErrInvalidRedirectURI
	}
	return nil
}

func clientOf(r *http.Request) (id, secret string, err error) {
	if r.FormValue("client_id") == "" {
		return server.ClientBasicHandler(r)
	}
	return server.ClientFormHandler(r)
}

func (s *Server) signedIn(http.ResponseWriter, *http.Request) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.person == "" {
		return "", errors.ErrAccessDenied
	}
	return s.person, nil
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body)
}

func (s *Server) metadata(w http.ResponseWriter, _ *http.Request) {
	described := oauthex.AuthServerMeta{Issuer: s.Issuer, AuthorizationEndpoint: s.Issuer + "/authorize", TokenEndpoint: s.Issuer + "/token",
		ResponseTypesSupported: []string{"code"}, CodeChallengeMethodsSupported: []string{"S256"},
		TokenEndpointAuthMethodsSupported: []string{"client_secret_post", "client_secret_basic"},
		ClientIDMetadataDocumentSupported: s.options.Documents != nil}
	if !s.options.NoRegistration {
		described.RegistrationEndpoint = s.Issuer + "/register"
	}
	if !s.options.NoRevocation {
		described.RevocationEndpoint = s.Issuer + "/revoke"
	}
	reply(w, http.StatusOK, described)
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	err := s.learnClient(r.FormValue("client_id"))
	if err == nil {
		err = s.oauth.HandleAuthorizeRequest(w, r)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// learnClient reads the metadata document of a client whose id is a URL.
func (s *Server) learnClient(id string) error {
	if !strings.HasPrefix(id, "https://") {
		return nil
	}
	resp, err := s.options.Documents(id)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var client oauthex.ClientRegistrationResponse
	if err := json.UnmarshalRead(resp.Body, &client); err != nil || client.ClientID != id {
		return errors.ErrInvalidClient
	}
	return s.clients.Set(id, &models.Client{ID: id, Public: true, Domain: strings.Join(client.RedirectURIs, " ")})
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	s.note(r.FormValue("grant_type"))
	if r.FormValue("resource") != s.URL {
		reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_target"})
		return
	}
	_ = s.oauth.HandleTokenRequest(w, r) // It has answered.
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	client := &oauthex.ClientRegistrationResponse{ClientID: rand.Text(), ClientSecret: rand.Text()}
	if err := json.UnmarshalRead(r.Body, &client.ClientRegistrationMetadata); err != nil {
		reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_client_metadata"})
		return
	}
	_ = s.clients.Set(client.ClientID, &models.Client{ID: client.ClientID, Secret: client.ClientSecret, Domain: strings.Join(client.RedirectURIs, " ")})
	s.note("register", client.ClientSecret)
	reply(w, http.StatusCreated, client)
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := clientOf(r)
	if client, err := s.clients.GetByID(r.Context(), id); err != nil || client.GetSecret() != secret {
		reply(w, http.StatusUnauthorized, map[string]string{"error": "invalid_client"})
		return
	}
	s.note("revoke")
	_ = s.manager.RemoveAccessToken(r.Context(), r.FormValue("token"))
	_ = s.manager.RemoveRefreshToken(r.Context(), r.FormValue("token"))
}

// Works reports whether the provider still takes a token, of either sort.
func (s *Server) Works(token string) bool {
	_, notAccess := s.manager.LoadAccessToken(context.Background(), token)
	_, notRefresh := s.manager.LoadRefreshToken(context.Background(), token)
	return notAccess == nil || notRefresh == nil
}

// EndAccessTokens ends every access token early. The refresh tokens stay good.
func (s *Server) EndAccessTokens() {
	for _, token := range s.Secrets() {
		if _, err := s.manager.LoadAccessToken(context.Background(), token); err == nil {
			_ = s.manager.RemoveAccessToken(context.Background(), token)
		}
	}
}

// EndSignIns ends every token, as when people remove Remit in the provider's settings.
func (s *Server) EndSignIns() {
	for _, token := range s.Secrets() {
		_ = s.manager.RemoveRefreshToken(context.Background(), token)
	}
	s.EndAccessTokens()
}
