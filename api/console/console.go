// Package console serves the web pages on which people decide approvals and
// oversee tasks. It only shows what the broker gives the signed-in person, and it
// keeps no state, so any replica can answer any request.
package console

import (
	"embed"
	"log/slog"
	"net/http"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/fault"
)

// Path is where the console must be mounted.
const Path = "/console/"

//go:embed templates/* static
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// maxForm leaves room for a verdict on the largest plan.
const maxForm = 256 << 10

// Console is the handler for everything under [Path].
type Console struct {
	Broker *broker.Broker
	// PublicURL is how browsers reach the service, or empty for the request's own host.
	PublicURL string
	Log       *slog.Logger
	// Links, unless nil, lets a command on this machine sign a browser in.
	Links *Links
}

// Handler gives the pages behind their guards.
func (c Console) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /console/static/{file}", http.StripPrefix(Path, http.FileServerFS(files)))
	mux.Handle("GET /console/sign-in", c.public(c.signInPage))
	mux.Handle("POST /console/sign-in", c.public(c.signInByToken))
	mux.Handle("GET /console/sign-in/oidc", c.public(c.leaveForProvider))
	mux.Handle("GET "+callbackPath, c.public(c.returnFromProvider))
	if c.Links != nil {
		mux.HandleFunc("POST "+LinksPath, c.makeLink)
		mux.Handle("GET /console/sign-in/link", c.public(c.signInByLink))
	}
	mux.Handle("POST /console/sign-out", c.private(c.signOut))

	mux.Handle("GET /console/{$}", c.private(c.inbox))
	mux.Handle("GET /console/changes", c.private(c.changes))
	mux.Handle("GET /console/approvals/{id}", c.private(c.approval))
	mux.Handle("GET /console/approvals/{id}/outcome", c.private(c.outcome))
	mux.Handle("POST /console/approvals/{id}", c.private(c.decide))
	mux.Handle("GET /console/tasks", c.private(c.tasks))
	mux.Handle("GET /console/tasks/{id}", c.private(c.task))
	mux.Handle("POST /console/tasks/{id}/revoke", c.private(c.revoke))
	mux.Handle("GET "+AccountsPath, c.private(c.accounts))
	mux.Handle("POST "+AccountsPath+"/connect", c.private(c.connectAccount))
	mux.Handle("GET "+AccountCallbackPath, c.private(c.returnFromAccountProvider))
	mux.Handle("POST "+AccountsPath+"/disconnect", c.private(c.disconnectAccount))
	mux.Handle("GET /console/shadow", c.private(c.shadow))
	mux.Handle("GET /console/overview", c.private(c.overview))
	mux.Handle("GET /console/revoke", c.private(c.confirmRevokeAll))
	mux.Handle("POST /console/revoke", c.private(c.revokeAll))
	mux.Handle("GET /console/revoked", c.private(c.revokedAll))
	mux.Handle(Path, c.private(func(v *visit) error { return fault.Missing("page", v.URL.Path) }))

	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(c.public(func(*visit) error { return errForged }))
	_ = origins.AddTrustedOrigin(c.PublicURL) // Without one, the request's host is the only origin.
	guarded := http.MaxBytesHandler(origins.Handler(mux), maxForm)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{"Content-Security-Policy": policy, "X-Frame-Options": "DENY", "Cache-Control": "no-store",
			"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin"} {
			w.Header().Set(name, value)
		}
		guarded.ServeHTTP(w, r)
	})
}
