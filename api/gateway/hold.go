package gateway

import (
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/fault"
)

const (
	// defaultWait is how long a call is held for a person unless its client allows more. It is short,
	// because some clients give up after 5 s. Asking for progress does not allow more: the official
	// clients' time limits run on through progress, and would cut off a call that was approved late.
	defaultWait = 2 * time.Second
	// waitParameter is the part of the gateway's URL by which a client allows more.
	waitParameter = "wait"
	// heartbeat is the time between two reports of progress on a held call.
	heartbeat = 2 * time.Second
	// heartbeatStep is the progress that each of those claims. Progress must rise, and the server's own comes after.
	heartbeatStep = 1e-6
)

// WithWait gives the URL by which a gateway holds each call that long for its verdict. Zero changes nothing.
func WithWait(gatewayURL string, wait time.Duration) (string, error) {
	if wait == 0 {
		return gatewayURL, nil
	}
	if _, err := parseWait(wait.String()); err != nil {
		return "", err
	}
	parsed, err := url.Parse(gatewayURL)
	if err != nil {
		return "", err
	}
	query := parsed.Query()
	query.Set(waitParameter, wait.String())
	parsed.RawQuery = query.Encode()
	return parsed.String(), nil
}

func parseWait(text string) (time.Duration, error) {
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > broker.MaxWait {
		return 0, fmt.Errorf("must be a duration from 0s to %s, such as 45s", broker.MaxWait)
	}
	return wait, nil
}

// waitOfURL gives how long the calls that are sent to a URL may be held.
func waitOfURL(u *url.URL) (time.Duration, error) {
	query := u.Query()
	if !query.Has(waitParameter) {
		return defaultWait, nil
	}
	wait, err := parseWait(query.Get(waitParameter))
	if err != nil {
		return 0, fault.New(fault.Invalid, "%s: %v", waitParameter, err)
	}
	return wait, nil
}

// waitOf gives how long a call may be held. Its own word counts before its URL's.
func (c *caller) waitOf(req *mcp.CallToolRequest) (time.Duration, error) {
	given := req.Params.Meta[MetaWait]
	if given == nil {
		return c.wait, nil
	}
	text, _ := given.(string)
	wait, err := parseWait(text)
	if err != nil {
		return 0, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("%s %v", MetaWait, err)}
	}
	return wait, nil
}

// keepAlive reports progress on a call that may be held for long, until stop is called. That keeps
// proxies from closing the stream, and renews the time limit of a client that lets progress do so.
func (c *caller) keepAlive(ctx context.Context, req *mcp.CallToolRequest, wait time.Duration) (stop func()) {
	if wait <= defaultWait || !c.message.wantsProgress() {
		return func() {}
	}
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		beats := time.Tick(heartbeat)
		for {
			select {
			case <-beats:
				c.heldProgress += heartbeatStep
				c.notify(ctx, req, mcp.ProgressNotificationParams{Progress: c.heldProgress, Message: "Waiting for Remit's decision"})
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		beating.Wait()
	}
}

// notify sends the caller a report of its call's progress.
func (c *caller) notify(ctx context.Context, req *mcp.CallToolRequest, report mcp.ProgressNotificationParams) {
	report.ProgressToken = req.Params.GetProgressToken()
	c.allowWrite()
	_ = req.Session.NotifyProgress(ctx, &report) // This fails only for a caller that has gone.
}
