package gateway

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/fault"
)

const (
	// maxStreams is the most streams of announcements that one task may have open on a replica.
	maxStreams = 32

	sessionHeader = "Mcp-Session-Id"
	listenMethod  = "subscriptions/listen"
	listChanged   = "notifications/tools/list_changed"
)

// listVersion gives a digest of the task's list of tools as it is now.
func (g *Gateway) listVersion(c *caller) (string, error) {
	tools, err := g.offered(c)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	if err := json.MarshalWrite(digest, tools, json.Deterministic(true)); err != nil {
		return "", err
	}
	return fmt.Sprintf("%.12x", digest.Sum(nil)), nil
}

// nameSession gives a client of an older revision a session id, without which some open no stream.
// Nothing is kept under the id. It starts with the list's version, so that any replica can tell
// whether the list has changed before the stream opens.
func (g *Gateway) nameSession(c *caller) {
	if version, err := g.listVersion(c); err == nil {
		c.writer.Header().Set(sessionHeader, version+"."+rand.Text())
	}
}

// serveStream answers the GET with which a client of an older revision listens. An event's id is
// the list's version, so that a client which comes back hears of a change that it has missed.
func (g *Gateway) serveStream(c *caller, r *http.Request) {
	atStart, _, _ := strings.Cut(r.Header.Get(sessionHeader), ".")
	announcement := notificationEvent(listChanged, map[string]any{})
	err := g.announce(c, cmp.Or(r.Header.Get("Last-Event-ID"), atStart), ": listening\n\n",
		func(version string) string { return "id: " + version + "\n" + announcement })
	if err != nil {
		api.Fail(c.writer, g.log, err)
	}
}

// listen serves `subscriptions/listen`. The SDK's handler would announce every task's changes to all.
func (g *Gateway) listen(c *caller) (mcp.Result, error) {
	meta := map[string]any{mcp.MetaKeySubscriptionID: c.message.ID}
	acknowledgement := notificationEvent("notifications/subscriptions/acknowledged",
		map[string]any{"_meta": meta, "notifications": map[string]any{"toolsListChanged": true}})
	announcement := notificationEvent(listChanged, map[string]any{"_meta": meta})
	if err := g.announce(c, "", acknowledgement, func(string) string { return announcement }); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: status.Logged(g.log, err).Detail}
	}
	return &mcp.SubscriptionsListenResult{Meta: meta}, nil
}

func notificationEvent(method string, params map[string]any) string {
	encoded, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": method, "params": params}) // An id was read as JSON.
	return fmt.Sprintf("event: message\ndata: %s\n\n", encoded)
}

// announce writes the opening, and then an event whenever the task's list differs from the version
// that the caller knows, until the caller leaves or the service stops. There is an error only if
// nothing has been written.
func (g *Gateway) announce(c *caller, known, opening string, event func(version string) string) error {
	if g.inFlight.streamsOf(c.TaskID) > maxStreams {
		return fault.New(fault.RateLimited, "a task may have %d streams open", maxStreams)
	}
	taskChanged, stop := c.Watch()
	defer stop()
	nextChange := func() <-chan struct{} { return g.snapshotOf(g.broker.Rules()).upstreams.Changed() }
	toolsChanged := nextChange()
	version, err := g.listVersion(c)
	if err != nil {
		return err
	}
	known = cmp.Or(known, version)
	c.writer.Header().Set("Content-Type", "text/event-stream")
	c.writer.Header().Set("Cache-Control", "no-store")
	c.writer.Header().Set("X-Accel-Buffering", "no")
	heartbeats := time.Tick(broker.Heartbeat)
	for text := opening; ; {
		if version != known {
			text, known = text+event(version), version
		}
		if !c.stream(text) {
			return nil
		}
		text = ""
		select {
		case <-taskChanged:
		case <-toolsChanged:
		case <-heartbeats:
			text = ": waiting\n\n"
		case <-g.broker.Draining():
			return nil
		case <-c.ctx.Done():
			return nil
		}
		toolsChanged = nextChange()
		// During an outage the stream stays open, and the next heartbeat looks again.
		if latest, err := g.listVersion(c); err == nil {
			version = latest
		} else if fault.Is(err, fault.NotFound) {
			return nil
		}
	}
}

// stream sends text at once, and reports whether the caller is still there.
func (c *caller) stream(text string) bool {
	if c.ctx.Err() != nil {
		return false
	}
	c.allowWrite()
	_, err := io.WriteString(c.writer, text)
	return err == nil && http.NewResponseController(c.writer).Flush() == nil
}
