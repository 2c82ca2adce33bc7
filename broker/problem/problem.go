// Package problem holds the errors that callers are told about, in the form of
// RFC 9457. HTTP and NATS send the same ones.
package problem

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
)

// Problem is an error with an HTTP status.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`

	// Cause is for the operator's log, never for the caller.
	Cause error `json:"-"`
}

func (p *Problem) Error() string { return p.Detail }

func (p *Problem) Unwrap() error { return p.Cause }

// New makes a problem whose detail names the cause.
func New(status int, format string, args ...any) *Problem {
	return &Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

// Malformed is a request that cannot be read.
func Malformed(format string, args ...any) error { return New(http.StatusBadRequest, format, args...) }

// Invalid is a well-formed request with a bad value.
func Invalid(format string, args ...any) error {
	return New(http.StatusUnprocessableEntity, format, args...)
}

// Forbidden is something that the caller's role may not do.
func Forbidden(format string, args ...any) error { return New(http.StatusForbidden, format, args...) }

// NotFound is something that does not exist, or belongs to another.
func NotFound(what, id string) error {
	return New(http.StatusNotFound, "there is no %s %.80q", what, id)
}

// Conflict is a request that comes too early, too late or against an earlier one.
func Conflict(format string, args ...any) error { return New(http.StatusConflict, format, args...) }

// Unavailable is an outage of a part that Remit depends on. It keeps nil.
func Unavailable(part string, cause error) error {
	if cause == nil {
		return nil
	}
	p := New(http.StatusServiceUnavailable, "%s is unavailable; try again", part)
	p.Cause = cause
	return p
}

// From gives an error's problem. Any other error is an internal one, whose
// text stays private.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	p := New(http.StatusInternalServerError, "the request failed; the service's log has the cause")
	p.Cause = err
	return p
}

// Logged gives an error's problem, and logs the cause that the caller is not told.
func Logged(log *slog.Logger, err error) *Problem {
	p := From(err)
	if p.Cause != nil && !errors.Is(p.Cause, context.Canceled) {
		log.Error(p.Detail, "status", p.Status, "error", p.Cause)
	}
	return p
}

// Is reports whether an error is a problem with that status.
func Is(err error, status int) bool { return err != nil && From(err).Status == status }
