// Package api serves the broker over HTTP, as openapi.yaml describes.
package api

import (
	"cmp"
	_ "embed"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

// OpenAPI is the description of the routes.
//
//go:embed openapi.yaml
var OpenAPI []byte

type server struct {
	broker    *broker.Broker
	publicURL string
	log       *slog.Logger
}

// New gives the routes. All but the probes and the descriptions need a bearer
// token. The public URL may be empty.
func New(b *broker.Broker, publicURL string, log *slog.Logger) *chi.Mux {
	s := server{b, publicURL, log}
	mux := chi.NewRouter()
	mux.NotFound(func(w http.ResponseWriter, r *http.Request) { s.fail(w, fault.Missing("route", r.URL.Path)) })
	mux.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if mux.Match(chi.NewRouteContext(), method, r.URL.Path) {
				w.Header().Add("Allow", method)
			}
		}
		s.fail(w, status.New(http.StatusMethodNotAllowed, "this route does not take %.20q", r.Method))
	})

	mux.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { s.reply(w, http.StatusOK, probe{"ok"}, nil) })
	mux.Get("/readyz", func(w http.ResponseWriter, r *http.Request) {
		s.reply(w, http.StatusOK, probe{"ok"}, b.Ready(r.Context()))
	})
	mux.Get("/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(OpenAPI)
	})
	mux.Get("/events", s.events)
	mux.Get("/metrics", s.metrics)
	mux.Get("/audit", s.plain(func(r request) (any, error) { return b.Export(r.ctx, r.caller, r.query) }))
	mux.Get("/shadow", s.plain(func(r request) (any, error) { return b.Spared(r.ctx, r.caller, r.query) }))
	mux.Get("/stats", s.plain(func(r request) (any, error) { return b.Stats(r.ctx, r.caller, cmp.Or(r.over, 24*time.Hour)) }))
	mux.Post("/revocations", withBody(s, http.StatusOK, func(r request, body task.Revocation) (any, error) {
		return b.RevokeAll(r.ctx, r.caller, body)
	}))

	mux.Post("/tasks", withBody(s, http.StatusCreated, func(r request, body task.Request) (any, error) {
		return b.Create(r.ctx, r.caller, body, r.idempotencyKey())
	}))
	mux.Post("/tasks/{id}/children", withBody(s, http.StatusCreated, func(r request, body task.ChildRequest) (any, error) {
		return b.CreateChild(r.ctx, r.caller, r.id, body, r.idempotencyKey())
	}))
	mux.Get("/tasks", s.plain(func(r request) (any, error) { return b.Tasks(r.ctx, r.caller, r.query) }))
	mux.Get("/tasks/{id}", s.plain(func(r request) (any, error) { return b.Task(r.ctx, r.caller, r.id, r.wait) }))
	mux.Delete("/tasks/{id}", s.plain(func(r request) (any, error) { return b.Revoke(r.ctx, r.caller, r.id) }))
	mux.Post("/tasks/{id}/complete", s.plain(func(r request) (any, error) { return b.Complete(r.ctx, r.caller, r.id) }))
	mux.Get("/tasks/{id}/audit", s.plain(func(r request) (any, error) { return b.Audit(r.ctx, r.caller, r.id, r.query) }))
	mux.Get("/tasks/{id}/tuples", s.plain(func(r request) (any, error) { return b.Tuples(r.ctx, r.caller, r.id) }))
	mux.Post("/tasks/{id}/messages", withBody(s, http.StatusOK, func(r request, body task.MessageRequest) (any, error) {
		return b.AddMessage(r.ctx, r.caller, r.id, body)
	}))
	mux.Post("/tasks/{id}/check", withBody(s, http.StatusOK, func(r request, body task.CheckRequest) (any, error) {
		return b.Check(r.ctx, r.caller, r.id, body, r.wait)
	}))
	mux.Post("/tasks/{id}/results", withBody(s, http.StatusOK, func(r request, body task.ResultRequest) (any, error) {
		return b.Report(r.ctx, r.caller, r.id, body)
	}))

	mux.Get("/approvals", s.plain(func(r request) (any, error) { return b.Approvals(r.ctx, r.caller, r.query) }))
	mux.Get("/approvals/{id}", s.plain(func(r request) (any, error) { return b.Approval(r.ctx, r.caller, r.id) }))
	mux.Post("/approvals/{id}/decision", withBody(s, http.StatusOK, func(r request, body task.Verdict) (any, error) {
		return b.Decide(r.ctx, r.caller, r.id, body)
	}))

	s.routeAccounts(mux)

	mux.Post(evaluationPath, s.authzen(s.evaluateOne))
	mux.Post(evaluationsPath, s.authzen(s.evaluateAll))
	mux.Get(metadataPath, s.metadata)
	return mux
}

func (s server) metrics(w http.ResponseWriter, r *http.Request) {
	var families []*dto.MetricFamily
	req, err := s.read(r)
	if err == nil {
		families, err = s.broker.Metrics(req.ctx, req.caller)
	}
	if err != nil {
		s.fail(w, err)
		return
	}
	promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return families, nil }), promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

type probe struct {
	Status string `json:"status"`
}
