// Package httpx holds the HTTP plumbing that the ways in share.
package httpx

import (
	"io"
	"net/http"
	"time"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
)

const writeTimeout = 30 * time.Second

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
	} else {
		body, err = io.ReadAll(io.LimitReader(r.Body, int64(limit)+1))
	}
	if len(body) > limit {
		return nil, task.TooLarge(limit)
	}
	if err != nil {
		return nil, fault.New(fault.Malformed, "the body could not be read: %v", err)
	}
	return body, nil
}

// AllowWrite gives a client a while to read what is written next, and then drops it.
func AllowWrite(w http.ResponseWriter) {
	// Only a writer with no connection behind it has no deadline to set.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
}
