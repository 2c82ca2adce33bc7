// Package problem holds an error as it goes on the wire, in the form of RFC 9457.
// HTTP and NATS send the same ones, and the Go client returns them.
package problem

import "errors"

// Problem is an error with an HTTP status.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (p *Problem) Error() string { return p.Detail }

// Is reports whether an error is a problem with that status.
func Is(err error, status int) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Status == status
}
