// Package status turns errors into problems. It is the only place where one of the
// broker's faults gets an HTTP status.
package status

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/problem"
)

var byKind = map[fault.Kind]int{
	fault.Internal:        http.StatusInternalServerError,
	fault.Malformed:       http.StatusBadRequest,
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.RateLimited:     http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
	fault.ModelFailed:     http.StatusBadGateway,
	fault.ModelTimedOut:   http.StatusGatewayTimeout,
}

// New makes a problem for a refusal that only HTTP has, such as a wrong method.
func New(code int, format string, args ...any) *problem.Problem {
	return &problem.Problem{Type: "about:blank", Title: http.StatusText(code), Status: code, Detail: fmt.Sprintf(format, args...)}
}

// Of gives the problem that a caller is told for an error.
func Of(err error) *problem.Problem {
	f := fault.Of(err)
	if p, ok := errors.AsType[*problem.Problem](err); ok && f.Kind == fault.Internal {
		return p
	}
	return New(byKind[f.Kind], "%s", f.Detail)
}

// Logged is [Of], and logs the cause that the caller is not told.
func Logged(log *slog.Logger, err error) *problem.Problem {
	p, cause := Of(err), fault.Of(err).Cause
	if cause != nil && !errors.Is(cause, p) && !errors.Is(cause, context.Canceled) {
		log.Error(p.Detail, "status", p.Status, "error", cause)
	}
	return p
}
