package api

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/httpx"
	"github.com/remit/remit/internal/oauth"
)

func (s server) routeAccounts(mux *chi.Mux) {
	mux.Get("/accounts", s.plain(func(r request) (any, error) {
		views, err := s.broker.Accounts(r.ctx, r.caller, r.query.User)
		return task.Page[task.Account]{Items: views}, err
	}))
	mux.Delete("/accounts/{id}", s.plain(func(r request) (any, error) { return s.broker.Disconnect(r.ctx, r.caller, r.id, r.query.User) }))
	mux.Post("/accounts/{id}/sign-in", withBody(s, http.StatusOK, s.beginSignIn))
	mux.Post("/sign-ins", withBody(s, http.StatusOK, s.finishSignIn))
}

// beginSignIn has the provider answer to the caller's own machine alone. At any other address, the
// caller could collect the code of somebody to whom they had forwarded the link.
func (s server) beginSignIn(r request, body task.SignInRequest) (any, error) {
	u, err := url.Parse(body.RedirectURI)
	if err != nil || !httpx.OnLoopback(body.RedirectURI) || body.RedirectURI != "http://"+u.Host+oauth.LoopbackPath {
		return nil, fault.New(fault.Invalid, "redirect_uri: must be http://127.0.0.1:PORT%s, or the same with localhost", oauth.LoopbackPath)
	}
	return s.broker.BeginSignIn(r.ctx, r.caller, r.id, body.RedirectURI)
}

func (s server) finishSignIn(r request, body task.SignInAnswer) (any, error) {
	answer, err := url.ParseQuery(body.Query)
	if err != nil {
		return nil, fault.New(fault.Invalid, "query: must be the query of the address that the browser came back to")
	}
	return s.broker.FinishSignIn(r.ctx, r.caller, answer)
}
