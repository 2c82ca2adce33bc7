// Package fault holds the errors that the broker's callers are told about. A fault has a
// kind and no HTTP status: each way in decides how to say it.
package fault

import (
	"errors"
	"fmt"
)

// Kind is the sort of a fault.
type Kind int

// The kinds.
const (
	// Internal is any error that is not a [Fault]. Its text is not for the caller.
	Internal Kind = iota
	// Malformed is a request that cannot be read, and Invalid a well-formed one with a bad value.
	Malformed
	Invalid
	TooLarge
	// Unauthenticated is a caller who is not known, and Forbidden one whose role may not do this.
	Unauthenticated
	Forbidden
	// NotFound is something that does not exist, or that belongs to another.
	NotFound
	// Conflict is a request that comes too early, too late or against an earlier one.
	Conflict
	RateLimited
	// Unavailable is an outage of a part that Remit depends on.
	Unavailable
	ModelFailed
	ModelTimedOut
)

// Fault is an error whose text is fit for the caller.
type Fault struct {
	Kind   Kind
	Detail string
	// Cause is for the operator's log, and never for the caller.
	Cause error
}

func (f *Fault) Error() string { return f.Detail }

func (f *Fault) Unwrap() error { return f.Cause }

// New makes a fault whose detail names the cause.
func New(kind Kind, format string, args ...any) error {
	return &Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// Missing makes the fault for something that does not exist, or that belongs to another.
func Missing(what, id string) error { return New(NotFound, "there is no %s %.80q", what, id) }

// Outage makes the fault for a part that has failed. It gives nil when the cause is nil.
func Outage(part string, cause error) error {
	if cause == nil {
		return nil
	}
	return &Fault{Kind: Unavailable, Detail: part + " is unavailable; try again", Cause: cause}
}

// Of gives an error's fault. Any other error becomes an internal one, whose text stays private.
func Of(err error) *Fault {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f
	}
	return &Fault{Kind: Internal, Detail: "the request failed; the service's log has the cause", Cause: err}
}

// Is reports whether an error is a fault of that kind.
func Is(err error, kind Kind) bool { return err != nil && Of(err).Kind == kind }
