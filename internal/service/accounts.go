package service

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/remit/remit/api/console"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/oauth"
	"github.com/remit/remit/internal/upstream"
)

// clientDocumentPath is where providers read who Remit is, in place of a registration.
const clientDocumentPath = "/oauth/client.json"

// accountServers implements [accounts.Servers]. Its service is nil in a command, which has no session to end.
type accountServers struct{ service *Service }

func (accountServers) Account(f *catalog.File, user string) (oauth.Account, error) {
	return upstream.AccountOf(f, user)
}

func (accountServers) Challenge(ctx context.Context, f *catalog.File, user string) (oauth.Challenge, error) {
	return upstream.Challenge(ctx, f, user)
}

func (a accountServers) EndSession(account, user string) {
	if a.service != nil {
		a.service.loaded.Load().upstreams.EndSession(account, user)
	}
}

func accountParts(c *config.Config, record *store.Store, log *slog.Logger) accounts.Parts {
	parts := accounts.Parts{Store: record, Keys: c.AccountKeys(), Servers: accountServers{},
		Page: cmp.Or(c.PublicURL, c.URL()) + console.AccountsPath, Now: time.Now, Log: log}
	if strings.HasPrefix(c.PublicURL, "https://") {
		parts.ClientDocument = c.PublicURL + clientDocumentPath
	}
	return parts
}

// openAccounts makes the keeper of accounts, for the broker and the upstreams.
func (s *Service) openAccounts(ctx context.Context, parts *broker.Parts) {
	own := accountParts(s.conf, parts.Store, s.log)
	own.Servers, own.Now = accountServers{s}, parts.Now
	s.accounts = accounts.New(own)
	s.closers = append(s.closers, func() {
		s.loaded.Load().upstreams.Close() // Ending a session takes its account's token.
		s.accounts.Close()
	})
	parts.Accounts = s.accounts
	s.loaded.Load().upstreams.UseAccounts(s.accounts)
	if err := s.accounts.CheckKeys(ctx); err != nil {
		s.log.Error("some accounts cannot be used until their key is back; they are kept as they are", "error", err)
	}
}

// mountAccounts serves Remit's client metadata document, if providers can reach it.
func (s *Service) mountAccounts() {
	if s.conf.PublicURL == "" && strings.HasSuffix(s.conf.Listen, ":0") {
		s.accounts.Page = s.URL + console.AccountsPath // The port is known only now.
	}
	if s.accounts.ClientDocument == "" {
		return
	}
	// A provider takes a loopback address with any port, as RFC 8252 asks.
	client := oauth.ClientMetadata(s.conf.PublicURL+console.AccountCallbackPath, "http://127.0.0.1"+oauth.LoopbackPath, "http://localhost"+oauth.LoopbackPath)
	client.ClientURI = s.conf.PublicURL
	document := &oauthex.ClientRegistrationResponse{ClientRegistrationMetadata: *client, ClientID: s.accounts.ClientDocument}
	s.Routes.Get(clientDocumentPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "max-age=3600")
		_ = json.MarshalWrite(w, document) // The provider may have left.
	})
}

// OpenAccounts gives a command the config's accounts, until release is called. A service may be
// running, but not in this process: opening a SQLite file twice would drop the process's locks on it.
func OpenAccounts(ctx context.Context, c *config.Config) (keeper *accounts.Keeper, release func(), err error) {
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil {
		return nil, nil, err
	}
	record, err := OpenStore(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	keeper = accounts.New(accountParts(c, record, slog.New(slog.DiscardHandler)))
	return keeper, func() { keeper.Close(); _ = record.Close() }, nil // All that it wrote is committed.
}
