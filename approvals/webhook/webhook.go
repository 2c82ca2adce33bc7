// Package webhook posts events to a URL, signed as Standard Webhooks.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/store"
)

// maxReply is how much of a reply is read, so that its connection can be used again.
const maxReply = 64 << 10

// client follows no redirect, which would carry an event to an address that the operator did not choose.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

var errGone = errors.New("the receiver answered 410 Gone, so nothing is sent to it until a reload or a restart")

// Channel is one webhook.
type Channel struct {
	name   string
	url    *url.URL
	types  []string
	signer *standardwebhooks.Webhook
	gone   atomic.Bool
}

// New makes a webhook. It fails only for a bad secret.
func New(name string, address *url.URL, secret string, types []string) (*Channel, error) {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("the secret must be whsec_ and then base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return &Channel{name: name, url: address, types: types, signer: signer}, nil
}

// Name implements [approvals.Channel].
func (c *Channel) Name() string { return c.name }

// Types implements [approvals.Channel].
func (c *Channel) Types() []string { return c.types }

// Listen implements [approvals.Channel]. A webhook takes no answers.
func (c *Channel) Listen(context.Context) {}

// Send posts an event. If the receiver finds it too large, it is sent abridged.
func (c *Channel) Send(ctx context.Context, event store.Event) error {
	if c.gone.Load() {
		return errGone
	}
	reply, err := c.post(ctx, event.ID, event.Body)
	if err == nil && reply.status == http.StatusRequestEntityTooLarge {
		var short []byte
		if short, err = approvals.Abridged(event.Body); err == nil {
			reply, err = c.post(ctx, event.ID, short)
		}
	}
	if err != nil {
		return err
	}
	if reply.status == http.StatusGone {
		c.gone.Store(true)
	}
	return reply.err()
}

// Check asks for the URL's headers. Any answer passes, but one which says that the webhook is gone.
func (c *Channel) Check(ctx context.Context) error {
	reply, err := c.exchange(ctx, http.MethodHead, nil, nil)
	if reply.status == http.StatusGone {
		return errGone
	}
	return err
}

func (c *Channel) post(ctx context.Context, id string, body []byte) (reply, error) {
	now := time.Now()
	signature, err := c.signer.Sign(id, now, body)
	if err != nil {
		return reply{}, err
	}
	return c.exchange(ctx, http.MethodPost, body, map[string]string{
		"Content-Type":                          "application/json",
		standardwebhooks.HeaderWebhookID:        id,
		standardwebhooks.HeaderWebhookTimestamp: strconv.FormatInt(now.Unix(), 10),
		standardwebhooks.HeaderWebhookSignature: signature,
	})
}

func (c *Channel) exchange(ctx context.Context, method string, body []byte, headers map[string]string) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, c.conceal(err)
	}
	request.Header.Set("User-Agent", "remit")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		return reply{}, c.conceal(err)
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, io.LimitReader(response.Body, maxReply)) // Only the status counts.
	return reply{response.StatusCode, response.Header.Get("Retry-After")}, nil
}

// conceal takes the URL out of an error. Any part of it can be a token, even the host's name.
func (c *Channel) conceal(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	// What follows a quotation mark is the receiver's own text, which may repeat the request.
	text, _, _ := strings.Cut(err.Error(), ` "`)
	return errors.New(strings.ReplaceAll(text, c.url.Hostname(), "HOST"))
}

// reply is what counts of a receiver's answer.
type reply struct {
	status     int
	retryAfter string
}

func (r reply) err() error {
	failure := fmt.Errorf("the receiver answered %d %s", r.status, cmp.Or(http.StatusText(r.status), "(no known status)"))
	switch {
	case r.status/100 == 2:
		return nil
	case r.status == http.StatusGone:
		return errGone
	case r.status/100 == 3:
		return fmt.Errorf("%w, and a redirect is not followed", failure)
	}
	if seconds, err := strconv.ParseUint(r.retryAfter, 10, 32); err == nil {
		return &approvals.Busy{Cause: failure, Wait: time.Duration(seconds) * time.Second}
	}
	if date, err := http.ParseTime(r.retryAfter); err == nil {
		return &approvals.Busy{Cause: failure, Wait: time.Until(date)}
	}
	return failure
}
