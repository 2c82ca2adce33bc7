package api

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/httpx"
)

// request is an authenticated request with its parameters read.
type request struct {
	ctx        context.Context
	caller     auth.Principal
	header     http.Header
	id         string
	wait, over time.Duration
	query      task.Query
}

// idempotencyKey takes the key in quotes, as the standard has it, or bare, as many clients send it.
func (r request) idempotencyKey() string { return strings.Trim(r.header.Get("Idempotency-Key"), `"`) }

func (s server) plain(do func(request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var out any
		req, err := s.read(r)
		if err == nil {
			out, err = do(req)
		}
		s.reply(w, http.StatusOK, out, err)
	}
}

func withBody[Body any](s server, code int, do func(request, Body) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Body
		var out any
		req, err := s.read(r)
		if err == nil {
			err = decode(r, canon.Decode, &body)
		}
		if err == nil {
			out, err = do(req, body)
		}
		s.reply(w, code, out, err)
	}
}

func (s server) read(r *http.Request) (request, error) {
	req := request{ctx: r.Context(), header: r.Header, id: chi.URLParam(r, "id")}
	var err error
	req.caller, err = s.broker.Authenticate(req.ctx, auth.Bearer(r.Header.Get("Authorization")))
	if err != nil || r.URL.RawQuery == "" {
		return req, err
	}
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return req, fault.New(fault.Malformed, "the query is malformed: %v", err)
	}
	req.query = task.Query{Status: params.Get("status"), User: params.Get("user"), Agent: params.Get("agent"),
		TaskID: params.Get("task_id"), ParentID: params.Get("parent_id"), Search: params.Get("q"), Target: params.Get("target"), Cursor: params.Get("cursor")}
	req.query.Descendants, err = strconv.ParseBool(cmp.Or(params.Get("descendants"), "false"))
	if err != nil {
		return req, fault.New(fault.Invalid, "descendants: must be true or false")
	}
	if text := params.Get("limit"); text != "" {
		req.query.Limit, err = strconv.Atoi(text)
		if err != nil || req.query.Limit < 1 {
			return req, fault.New(fault.Invalid, "limit: must be a whole number from 1 up")
		}
	}
	wait, waitErr := duration(params, "wait")
	over, overErr := duration(params, "over")
	req.wait, req.over = wait, over
	return req, cmp.Or(waitErr, overErr)
}

func duration(params url.Values, name string) (time.Duration, error) {
	d, err := time.ParseDuration(cmp.Or(params.Get(name), "0"))
	if err != nil || d < 0 {
		return 0, fault.New(fault.Invalid, "%s: must be a duration such as 30s", name)
	}
	return d, nil
}

func decode(r *http.Request, with func([]byte, any) error, into any) error {
	body, err := httpx.ReadBody(r, task.MaxBody)
	if err != nil {
		return err
	}
	return task.DecodeWith(with, body, into)
}

func (s server) reply(w http.ResponseWriter, code int, out any, err error) {
	if err != nil {
		s.fail(w, err)
		return
	}
	s.write(w, code, "application/json", out)
}

// Fail answers with an error's problem, for handlers that are mounted beside the routes.
func Fail(w http.ResponseWriter, log *slog.Logger, err error) { server{log: log}.fail(w, err) }

func (s server) fail(w http.ResponseWriter, err error) {
	p := s.refuse(w, err)
	s.write(w, p.Status, "application/problem+json", p)
}

// refuse gives an error's problem, and sets the headers that go with its status.
func (s server) refuse(w http.ResponseWriter, err error) *problem.Problem {
	p := status.Logged(s.log, err)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	return p
}

func (s server) write(w http.ResponseWriter, code int, contentType string, out any) {
	// A problem may quote a path or a header, which can hold any bytes.
	body, err := json.Marshal(out, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		s.fail(w, err)
		return
	}
	header := w.Header()
	header["Content-Type"], header["Cache-Control"] = []string{contentType}, []string{"no-store"}
	header["Content-Length"] = []string{strconv.Itoa(len(body) + 1)}
	httpx.AllowWrite(w)
	w.WriteHeader(code)
	_, _ = w.Write(append(body, '\n'))
}
