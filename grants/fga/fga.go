// Package fga keeps tasks' permissions as OpenFGA tuples. It is the only
// OpenFGA client, and holds the model.
package fga

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"
	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"
	"github.com/openfga/openfga/pkg/server"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/remit/remit/grants"
)

// EveryTask stands in for a task's id on the tuples of standing tools.
const EveryTask = "*"

const (
	relation  = "can_call"
	condition = "expiration"
	// pageSize is the most tuples that OpenFGA writes or reads at once.
	pageSize = 100
	// timeout bounds each request; the SDK has no limit of its own.
	timeout = 10 * time.Second
)

// Client reads and writes Remit's tuples in one store.
type Client struct {
	api     *client.OpenFgaClient
	engine  *server.Server
	storeID string
	modelID string
}

// Write gives a task can_call on objects until a time, or for good when that is
// zero. Repeating a write is harmless.
func (c *Client) Write(ctx context.Context, taskID string, objects []string, until time.Time) error {
	var expiry *sdk.RelationshipCondition
	if !until.IsZero() {
		expiry = &sdk.RelationshipCondition{Name: condition, Context: &map[string]any{"expires_at": stamp(until)}}
	}
	for page := range slices.Chunk(objects, pageSize) {
		var body client.ClientWriteRequest
		for _, object := range page {
			body.Writes = append(body.Writes, sdk.TupleKey{User: grants.Subject(taskID), Relation: relation, Object: object, Condition: expiry})
		}
		if err := c.send(ctx, body); err != nil {
			return fmt.Errorf("write tuples: %w", err)
		}
	}
	return nil
}

// Delete removes a task's tuples on objects, whether or not they are stored.
func (c *Client) Delete(ctx context.Context, taskID string, objects []string) error {
	// One a request: OpenFGA's SQLite store scans every tuple for a longer delete.
	for _, object := range objects {
		key := sdk.TupleKeyWithoutCondition{User: grants.Subject(taskID), Relation: relation, Object: object}
		if err := c.send(ctx, client.ClientWriteRequest{Deletes: []sdk.TupleKeyWithoutCondition{key}}); err != nil {
			return fmt.Errorf("delete tuples: %w", err)
		}
	}
	return nil
}

func (c *Client) send(ctx context.Context, body client.ClientWriteRequest) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := c.api.Write(ctx).Body(body).Options(client.ClientWriteOptions{Conflict: client.ClientWriteConflictOptions{
		OnDuplicateWrites: client.CLIENT_WRITE_REQUEST_ON_DUPLICATE_WRITES_IGNORE,
		OnMissingDeletes:  client.CLIENT_WRITE_REQUEST_ON_MISSING_DELETES_IGNORE,
	}}).Execute()
	return err
}

// Check asks the engine whether a task can call an object at a time.
func (c *Client) Check(ctx context.Context, taskID, object string, now time.Time) (bool, error) {
	reply, err := c.engine.Check(ctx, &openfgav1.CheckRequest{
		StoreId:              c.storeID,
		AuthorizationModelId: c.modelID,
		TupleKey:             &openfgav1.CheckRequestTupleKey{User: grants.Subject(taskID), Relation: relation, Object: object},
		Context:              &structpb.Struct{Fields: map[string]*structpb.Value{"current_time": structpb.NewStringValue(stamp(now))}},
	})
	if err != nil {
		return false, fmt.Errorf("check a tuple: %w", err)
	}
	return reply.GetAllowed(), nil
}

// Read gives the tuples that are stored for a task, expired ones too.
func (c *Client) Read(ctx context.Context, taskID string) ([]grants.Tuple, error) {
	var tuples []grants.Tuple
	for _, objectType := range []string{"tool:", "tool_resource:", "grant:"} {
		for t, err := range c.read(ctx, client.ClientReadRequest{User: new(grants.Subject(taskID)), Object: &objectType}) {
			if err != nil {
				return nil, err
			}
			tuples = append(tuples, t)
		}
	}
	return tuples, nil
}

// All gives every tuple in the store, and stops after an error.
func (c *Client) All(ctx context.Context) iter.Seq2[grants.Tuple, error] {
	return c.read(ctx, client.ClientReadRequest{})
}

func (c *Client) read(ctx context.Context, filter client.ClientReadRequest) iter.Seq2[grants.Tuple, error] {
	return func(yield func(grants.Tuple, error) bool) {
		options := client.ClientReadOptions{PageSize: new(int32(pageSize))}
		for options.ContinuationToken == nil || *options.ContinuationToken != "" {
			ctx, cancel := context.WithTimeout(ctx, timeout)
			page, err := c.api.Read(ctx).Body(filter).Options(options).Execute()
			cancel()
			if err != nil {
				yield(grants.Tuple{}, fmt.Errorf("read tuples: %w", err))
				return
			}
			for _, stored := range page.Tuples {
				t := grants.Tuple{User: stored.Key.User, Relation: stored.Key.Relation, Object: stored.Key.Object}
				if until, ok := stored.Key.Condition.GetContext()["expires_at"].(string); ok {
					t.ExpiresAt, _ = time.Parse(time.RFC3339Nano, until)
				}
				if !yield(t, nil) {
					return
				}
			}
			options.ContinuationToken = &page.ContinuationToken
		}
	}
}

// Ready reports whether the store answers.
func (c *Client) Ready(ctx context.Context) error {
	_, err := c.api.GetStore(ctx).Execute()
	return err
}

// Close releases the engine and its database.
func (c *Client) Close() { c.engine.Close() }

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
