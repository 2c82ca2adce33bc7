package api

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

const writeTimeout = 30 * time.Second

// request is an authenticated request with its parameters read.
type request struct {
	ctx        context.Context
	caller     auth.Principal
	header     http.Header
	id         string
	wait, over time.Duration
	query      task.Query
}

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

func withBody[Body any](s server, status int, do func(request, Body) (any, error)) http.HandlerFunc {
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
		s.reply(w, status, out, err)
	}
}

func (s server) read(r *http.Request) (request, error) {
	req := request{ctx: r.Context(), header: r.Header, id: chi.URLParam(r, "id")}
	var err error
	if req.caller, err = s.broker.Authenticate(req.ctx, auth.Bearer(r.Header.Get("Authorization"))); err != nil || r.URL.RawQuery == "" {
		return req, err
	}
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return req, problem.Malformed("the query is malformed: %v", err)
	}
	req.query = task.Query{Status: params.Get("status"), User: params.Get("user"), Agent: params.Get("agent"),
		TaskID: params.Get("task_id"), Search: params.Get("q"), Cursor: params.Get("cursor")}
	if text := params.Get("limit"); text != "" {
		if req.query.Limit, err = strconv.Atoi(text); err != nil || req.query.Limit < 1 {
			return req, problem.Invalid("limit: must be a whole number from 1 up")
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
		return 0, problem.Invalid("%s: must be a duration such as 30s", name)
	}
	return d, nil
}

// ReadBody reads a request's body, and refuses one over a limit of whole MiB.
func ReadBody(r *http.Request, limit int) ([]byte, error) {
	if r.ContentLength > int64(limit) {
		return nil, task.TooLarge(limit)
	}
	var body []byte
	var err error
	if 0 < r.ContentLength && r.ContentLength <= 64<<10 { // A larger claim gets memory only as its bytes come.
		body = make([]byte, r.ContentLength)
		_, err = io.ReadFull(r.Body, body)
	} else if body, err = io.ReadAll(io.LimitReader(r.Body, int64(limit)+1)); len(body) > limit {
		return nil, task.TooLarge(limit)
	}
	if err != nil {
		return nil, problem.Malformed("the body could not be read: %v", err)
	}
	return body, nil
}

func decode(r *http.Request, with func([]byte, any) error, into any) error {
	body, err := ReadBody(r, task.MaxBody)
	if err != nil {
		return err
	}
	return task.DecodeWith(with, body, into)
}

func (s server) reply(w http.ResponseWriter, status int, out any, err error) {
	if err != nil {
		s.fail(w, err)
		return
	}
	s.write(w, status, "application/json", out)
}

// Fail answers with an error's problem, for handlers that are mounted beside the routes.
func Fail(w http.ResponseWriter, log *slog.Logger, err error) { server{log: log}.fail(w, err) }

func (s server) fail(w http.ResponseWriter, err error) {
	p := s.refuse(w, err)
	s.write(w, p.Status, "application/problem+json", p)
}

// refuse gives an error's problem, and sets the headers that go with its status.
func (s server) refuse(w http.ResponseWriter, err error) *problem.Problem {
	p := problem.Logged(s.log, err)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	return p
}

func (s server) write(w http.ResponseWriter, status int, contentType string, out any) {
	// A problem may quote a path or a header, which can hold any bytes.
	body, err := json.Marshal(out, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		s.fail(w, err)
		return
	}
	header := w.Header()
	header["Content-Type"], header["Cache-Control"] = []string{contentType}, []string{"no-store"}
	header["Content-Length"] = []string{strconv.Itoa(len(body) + 1)}
	AllowWrite(w)
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}

// AllowWrite gives a client a while to read what is written next, and then drops it.
func AllowWrite(w http.ResponseWriter) {
	// Only a writer with no connection behind it has no deadline to set.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
}
