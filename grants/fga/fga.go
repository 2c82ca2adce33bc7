// Package fga keeps tasks' permissions as OpenFGA tuples. It is the only
// OpenFGA client, and holds the model.
package fga

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/openfga/pkg/server"
	"golang.org/x/sync/singleflight"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/group"
)

const (
	// expiryCondition is the name of the condition in model.fga.
	expiryCondition = "expiration"
	// pageSize is the most tuples that OpenFGA writes or reads at once.
	pageSize = 100
	// timeout bounds each request; the SDK has no limit of its own.
	timeout = 5 * time.Second
)

// probeTuple is never stored.
var probeTuple = grants.CallTuple("probe", "grant:probe")

// Client reads and writes Remit's tuples in one store.
type Client struct {
	// StoreID names the store.
	StoreID string

	api *client.OpenFgaClient
	// engine and shortcut are nil for an external OpenFGA.
	engine   *server.Server
	shortcut shortcut
	// pinnedModel is the id of the model that the operator chose, or empty for the latest.
	pinnedModel string
	// modelID is the id of the model that is in use.
	modelID  atomic.Pointer[string]
	openedAt time.Time
	// onlyWriter is set when no other process can write to the store, so that no tuple can land late.
	onlyWriter bool
	// pruneChanges is nil unless Remit keeps the store's log of changes.
	pruneChanges func(ctx context.Context, store string, before time.Time) error
	// writeSize is the most tuples that the server is known to take in one write.
	writeSize       atomic.Int64
	writes, deletes group.Queue[*change]
	probes          singleflight.Group
}

func newClient(config *client.ClientConfiguration) (*Client, error) {
	api, err := client.NewSdkClient(config)
	if err != nil {
		return nil, err
	}
	c := &Client{StoreID: config.StoreId, api: api, pinnedModel: config.AuthorizationModelId, openedAt: time.Now()}
	c.writeSize.Store(pageSize)
	c.writes.Max = pageSize
	c.writes.Run = func(changes []*change) { c.sendTogether(changes, writeRequest) }
	c.deletes.Max = pageSize
	c.deletes.Run = func(changes []*change) { c.sendTogether(changes, deleteRequest) }
	return c, nil
}

// UseStore finds the store of that name, or makes it. No two replicas may call it at once.
func (c *Client) UseStore(ctx context.Context, name string) error {
	listed, err := c.api.ListStores(ctx).Options(client.ClientListStoresOptions{Name: &name}).Execute()
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(listed.Stores, func(s sdk.Store) bool { return s.Name != name }):
		return errTooOld
	case len(listed.Stores) > 1:
		return fmt.Errorf("several stores are named %s; give its store_id", name)
	case len(listed.Stores) == 1:
		c.StoreID = listed.Stores[0].Id
	default:
		made, err := c.api.CreateStore(ctx).Body(client.ClientCreateStoreRequest{Name: name}).Execute()
		if err != nil {
			return err
		}
		c.StoreID = made.Id
	}
	return c.api.SetStoreId(c.StoreID)
}

// Check asks whether a tuple holds at a time. An external OpenFGA is told not to use its cache.
func (c *Client) Check(ctx context.Context, t grants.Tuple, now time.Time) (bool, error) {
	if c.shortcut != nil && c.shortcut.holds(t, now) {
		return true, nil
	}
	return c.ask(ctx, t, now)
}

// ask puts a check to OpenFGA itself, embedded or external.
func (c *Client) ask(ctx context.Context, t grants.Tuple, now time.Time) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var reply interface{ GetAllowed() bool }
	var err error
	if c.engine != nil {
		reply, err = c.engine.Check(ctx, &openfgav1.CheckRequest{StoreId: c.StoreID, AuthorizationModelId: *c.modelID.Load(),
			TupleKey: &openfgav1.CheckRequestTupleKey{User: t.User, Relation: t.Relation, Object: t.Object}, Context: oneField("current_time", timestamp(now))})
	} else {
		reply, err = c.api.Check(ctx).
			Body(client.ClientCheckRequest{User: t.User, Relation: t.Relation, Object: t.Object, Context: &map[string]any{"current_time": timestamp(now)}}).
			Options(client.ClientCheckOptions{AuthorizationModelId: c.modelID.Load(), Consistency: sdk.CONSISTENCYPREFERENCE_HIGHER_CONSISTENCY.Ptr()}).Execute()
	}
	if err != nil {
		return false, fmt.Errorf("check a tuple: %w", err)
	}
	return reply.GetAllowed(), nil
}

// Ready reports whether the store answers a check. Anyone may ask whether the
// service is ready, so callers who come together share one check.
func (c *Client) Ready(ctx context.Context) error {
	_, err, _ := c.probes.Do("", func() (any, error) {
		return c.ask(context.WithoutCancel(ctx), probeTuple, time.Now())
	})
	return err
}

// Prune deletes an embedded engine's log of changes from before a time. The log
// of an external OpenFGA is left for its operator to prune.
func (c *Client) Prune(ctx context.Context, before time.Time) error {
	if c.pruneChanges == nil {
		return nil
	}
	return c.pruneChanges(ctx, c.StoreID, before)
}

// Close releases an embedded engine and its database.
func (c *Client) Close() {
	if c.engine != nil {
		c.engine.Close()
	}
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func oneField(name, text string) *structpb.Struct {
	return &structpb.Struct{Fields: map[string]*structpb.Value{name: structpb.NewStringValue(text)}}
}
