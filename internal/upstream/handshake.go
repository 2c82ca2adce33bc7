package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// statelessRevision is the protocol revision that starts with `server/discover`.
	statelessRevision = "2026-07-28"
	// initializeRevision is the last revision that starts with `initialize`.
	initializeRevision = "2025-11-25"
	// discoverLimit bounds discovery, because some older servers never answer a method that they do not know.
	discoverLimit = 10 * time.Second
)

// revisions lists the protocol revisions that Remit speaks to a server.
var revisions = []string{statelessRevision, initializeRevision, "2025-06-18", "2025-03-26", "2024-11-05"}

// handshake agrees on a protocol revision, and tries the stateless one first if that is the
// newest allowed. It reports whether the server announces changes only to subscribers.
func (c *client) handshake(ctx context.Context, newest string) (needsSubscription bool, err error) {
	if newest != statelessRevision {
		return false, c.initialize(ctx)
	}
	needsSubscription, discoverErr := c.discover(ctx)
	if discoverErr == nil {
		return needsSubscription, nil
	}
	err = c.initialize(ctx)
	if _, refused := errors.AsType[*rpcError](err); refused && errors.Is(discoverErr, context.DeadlineExceeded) {
		// The server was still starting, and may speak only the stateless revision.
		if needsSubscription, discoverErr := c.discover(ctx); discoverErr == nil {
			return needsSubscription, nil
		}
	}
	return false, err
}

// discovery is what Remit needs of the result of `server/discover`.
type discovery struct {
	Revisions    []string `json:"supportedVersions"`
	Capabilities struct {
		Tools struct {
			ListChanged bool `json:"listChanged"`
		} `json:"tools"`
	} `json:"capabilities"`
}

// discover is the handshake of the stateless revision.
func (c *client) discover(ctx context.Context) (needsSubscription bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, discoverLimit)
	defer cancel()
	c.revision = statelessRevision
	var found discovery
	if err := c.requestInto(ctx, message{method: "server/discover"}, &found); err != nil {
		return false, err
	}
	if !slices.Contains(found.Revisions, statelessRevision) {
		return false, errors.New("it does not speak the stateless revision")
	}
	c.transport.established(c.revision)
	return found.Capabilities.Tools.ListChanged, nil
}

// initialize is the handshake of the older revisions. It declares no capability.
func (c *client) initialize(ctx context.Context) error {
	c.revision = initializeRevision
	params := map[string]any{"protocolVersion": c.revision, "clientInfo": clientInfo, "capabilities": struct{}{}}
	var chosen struct {
		Revision string `json:"protocolVersion"`
	}
	if err := c.requestInto(ctx, message{method: "initialize", params: params}, &chosen); err != nil {
		return err
	}
	if !slices.Contains(revisions, chosen.Revision) {
		return fmt.Errorf("it speaks the protocol revision %.40q, which Remit does not", chosen.Revision)
	}
	c.revision = chosen.Revision
	c.transport.established(c.revision)
	initialized, err := encode(message{method: "notifications/initialized"}, c.meta())
	if err != nil {
		return err
	}
	return c.transport.send(ctx, initialized)
}

// subscribe asks a stateless server to announce changes of its tools, until ctx ends. A failure
// is ignored, because the pool also lists the tools at intervals.
func (c *client) subscribe(ctx context.Context) {
	params := map[string]any{"notifications": map[string]bool{"toolsListChanged": true}}
	_, _ = c.request(ctx, message{method: "subscriptions/listen", params: params})
}
