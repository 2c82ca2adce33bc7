// Package client calls Remit's HTTP API. An error from the service is a
// [*problem.Problem]. A check that gives an error has not allowed its call.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// Client calls one Remit service with one bearer token.
type Client struct {
	URL   string
	Token string
	// HTTP sends the requests. When it is nil, a default client that follows no redirect does.
	HTTP *http.Client
}

// defaultHTTP follows no redirect, so that the token goes to no other host. It keeps enough idle
// connections for callers that run in parallel.
var defaultHTTP = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// New makes a client for a service's URL and a bearer token.
func New(serviceURL, token string) *Client { return &Client{URL: serviceURL, Token: token} }

// As gives a client of the same service with another token.
func (c *Client) As(token string) *Client { return &Client{URL: c.URL, Token: token, HTTP: c.HTTP} }

// Create plans a task. With an idempotency key, a repeat gives the same task.
func (c *Client) Create(ctx context.Context, req task.Request, idempotencyKey string) (task.Created, error) {
	return call[task.Created](ctx, c, http.MethodPost, "/tasks", req, header("Idempotency-Key", idempotencyKey))
}

// Task gives a task. If its plan awaits a verdict, it first waits up to wait for one.
func (c *Client) Task(ctx context.Context, id string, wait time.Duration) (task.View, error) {
	return call[task.View](ctx, c, http.MethodGet, taskPath(id)+waitQuery(wait), nil, nil)
}

// AddMessage plans the user's next message.
func (c *Client) AddMessage(ctx context.Context, id, prompt string) (task.View, error) {
	return c.AddPlannedMessage(ctx, id, prompt, nil)
}

// AddPlannedMessage is [Client.AddMessage] with a saved plan in place of the model's.
func (c *Client) AddPlannedMessage(ctx context.Context, id, prompt string, plan []grants.Proposed) (task.View, error) {
	return call[task.View](ctx, c, http.MethodPost, taskPath(id)+"/messages", task.MessageRequest{Prompt: prompt, Permissions: plan}, nil)
}

// Check asks whether a call may run, and waits up to wait if the call needs a verdict.
func (c *Client) Check(ctx context.Context, id string, req task.CheckRequest, wait time.Duration) (task.Decision, error) {
	return call[task.Decision](ctx, c, http.MethodPost, taskPath(id)+"/check"+waitQuery(wait), req, nil)
}

// Report tells the service the result of an allowed call, so that later calls may use its yields.
func (c *Client) Report(ctx context.Context, id string, req task.ResultRequest) (task.Receipt, error) {
	return call[task.Receipt](ctx, c, http.MethodPost, taskPath(id)+"/results", req, nil)
}

// Complete ends a task whose work is done.
func (c *Client) Complete(ctx context.Context, id string) (task.View, error) {
	return call[task.View](ctx, c, http.MethodPost, taskPath(id)+"/complete", nil, nil)
}

// Revoke ends a task at once.
func (c *Client) Revoke(ctx context.Context, id string) (task.View, error) {
	return call[task.View](ctx, c, http.MethodDelete, taskPath(id), nil, nil)
}

// RevokeAll ends every live task of a user or an agent.
func (c *Client) RevokeAll(ctx context.Context, whose task.Revocation) (task.Revocations, error) {
	return call[task.Revocations](ctx, c, http.MethodPost, "/revocations", whose, nil)
}

// Stats counts the checks of all tasks in a period that ends now.
func (c *Client) Stats(ctx context.Context, over time.Duration) (task.Stats, error) {
	return call[task.Stats](ctx, c, http.MethodGet, "/stats?over="+url.QueryEscape(over.String()), nil, nil)
}

// Tuples gives a task's tuples as OpenFGA has them.
func (c *Client) Tuples(ctx context.Context, id string) ([]grants.Tuple, error) {
	page, err := call[task.Page[grants.Tuple]](ctx, c, http.MethodGet, taskPath(id)+"/tuples", nil, nil)
	return page.Items, err
}

// Approval gives one approval.
func (c *Client) Approval(ctx context.Context, id string) (task.ApprovalView, error) {
	return call[task.ApprovalView](ctx, c, http.MethodGet, "/approvals/"+url.PathEscape(id), nil, nil)
}

// Decide records a verdict on an approval.
func (c *Client) Decide(ctx context.Context, id string, verdict task.Verdict) (task.ApprovalView, error) {
	return call[task.ApprovalView](ctx, c, http.MethodPost, "/approvals/"+url.PathEscape(id)+"/decision", verdict, nil)
}

// Ready reports whether the service can serve checks.
func (c *Client) Ready(ctx context.Context) error {
	_, err := call[any](ctx, c, http.MethodGet, "/readyz", nil, nil)
	return err
}

// Tasks gives the tasks that fit a query, newest first, through all pages.
func (c *Client) Tasks(ctx context.Context, q task.Query) iter.Seq2[task.View, error] {
	return pages[task.View](ctx, c, "/tasks", q)
}

// Approvals gives the approvals that fit a query, newest first, through all pages.
func (c *Client) Approvals(ctx context.Context, q task.Query) iter.Seq2[task.ApprovalView, error] {
	return pages[task.ApprovalView](ctx, c, "/approvals", q)
}

// Audit gives a task's audit entries, oldest first, through all pages.
func (c *Client) Audit(ctx context.Context, id string) iter.Seq2[task.Entry, error] {
	return pages[task.Entry](ctx, c, taskPath(id)+"/audit", task.Query{})
}

// Export gives all tasks' audit entries after the query's cursor, oldest first, through all pages.
func (c *Client) Export(ctx context.Context, q task.Query) iter.Seq2[task.Entry, error] {
	return pages[task.Entry](ctx, c, "/audit", q)
}

// Spared gives what enforcing would have stopped, newest first, through all pages.
func (c *Client) Spared(ctx context.Context, q task.Query) iter.Seq2[task.Entry, error] {
	return pages[task.Entry](ctx, c, "/shadow", q)
}

func pages[T any](ctx context.Context, c *Client, path string, q task.Query) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		params := url.Values{"status": {q.Status}, "user": {q.User}, "agent": {q.Agent}, "task_id": {q.TaskID}, "q": {q.Search}, "cursor": {q.Cursor}}
		if q.ParentID != "" {
			params.Set("parent_id", q.ParentID)
		}
		if q.Target != "" {
			params.Set("target", q.Target)
		}
		if q.Descendants {
			params.Set("descendants", "true")
		}
		if q.Limit > 0 {
			params.Set("limit", strconv.Itoa(q.Limit))
		}
		for more := true; more; {
			page, err := call[task.Page[T]](ctx, c, http.MethodGet, path+"?"+params.Encode(), nil, nil)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			params.Set("cursor", page.Next)
			more = page.Next != ""
		}
	}
}

func taskPath(id string) string { return "/tasks/" + url.PathEscape(id) }

func waitQuery(wait time.Duration) string {
	if wait <= 0 {
		return ""
	}
	return "?wait=" + url.QueryEscape(wait.String())
}

func header(name, value string) http.Header {
	h := http.Header{}
	if value != "" {
		h.Set(name, value)
	}
	return h
}

func call[T any](ctx context.Context, c *Client, method, path string, body any, h http.Header) (out T, err error) {
	reply, err := c.send(ctx, method, path, body, h)
	if err != nil {
		return out, err
	}
	defer reply.Body.Close()
	if err := json.UnmarshalRead(reply.Body, &out); err != nil {
		return *new(T), fmt.Errorf("%s did not answer as Remit does: %w", c.URL, err)
	}
	return out, nil
}

// send makes a request, and turns an unsuccessful reply into an error. The caller closes the body.
func (c *Client) send(ctx context.Context, method, path string, body any, h http.Header) (*http.Response, error) {
	var data []byte
	var err error
	if body != nil {
		data, err = json.Marshal(body)
		if err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if h != nil {
		req.Header = h
	}
	req.Header.Set("Authorization", "Bearer "+c.Token)
	req.Header.Set("Content-Type", "application/json")
	reply, err := cmp.Or(c.HTTP, defaultHTTP).Do(req)
	if err != nil || reply.StatusCode == http.StatusOK || reply.StatusCode == http.StatusCreated {
		return reply, err
	}
	defer reply.Body.Close()
	refusal := &problem.Problem{Type: "about:blank", Title: http.StatusText(reply.StatusCode), Status: reply.StatusCode, Detail: c.URL + " answered " + reply.Status}
	// A body that is not JSON, such as a proxy's error page, leaves the default text in place.
	_ = json.UnmarshalRead(io.LimitReader(reply.Body, task.MaxBody), refusal)
	return nil, refusal
}
