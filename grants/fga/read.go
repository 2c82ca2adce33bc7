package fga

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"

	"github.com/remit/remit/grants"
)

// tupleID identifies a tuple, whatever its expiry.
type tupleID struct{ user, relation, object string }

func idOf(t grants.Tuple) tupleID { return tupleID{t.User, t.Relation, t.Object} }

func fromKey(key sdk.TupleKey) grants.Tuple {
	t := grants.Tuple{User: key.User, Relation: key.Relation, Object: key.Object}
	if until, ok := key.Condition.GetContext()["expires_at"].(string); ok {
		t.ExpiresAt, _ = time.Parse(time.RFC3339Nano, until)
	}
	return t
}

// Read gives the stored tuples that match a pattern, expired ones too. The pattern has a
// user, a relation, and an object that is only a type, as in "tool:". The zero pattern matches all.
func (c *Client) Read(ctx context.Context, like grants.Tuple) (tuples []grants.Tuple, err error) {
	var filter client.ClientReadRequest
	if like.User != "" {
		filter = client.ClientReadRequest{User: &like.User, Relation: &like.Relation, Object: &like.Object}
	}
	options := client.ClientReadOptions{PageSize: new(int32(pageSize)), Consistency: sdk.CONSISTENCYPREFERENCE_HIGHER_CONSISTENCY.Ptr()}
	for options.ContinuationToken == nil || *options.ContinuationToken != "" {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		page, err := c.api.Read(ctx).Body(filter).Options(options).Execute()
		cancel()
		if err != nil {
			return nil, fmt.Errorf("read tuples: %w", err)
		}
		for _, stored := range page.Tuples {
			tuples = append(tuples, fromKey(stored.Key))
		}
		options.ContinuationToken = &page.ContinuationToken
	}
	return tuples, nil
}

// Landed reads the log of changes from a place, and gives the place that it reached. Its
// tuples are the tasks' tuples on objects of a type that were written and not deleted again.
// An empty place stands for a minute before this client was opened.
func (c *Client) Landed(ctx context.Context, objectType, place string) (tuples []grants.Tuple, next string, err error) {
	if c.onlyWriter {
		return nil, place, nil
	}
	stored := map[tupleID]grants.Tuple{}
	for {
		page, err := c.readChanges(ctx, objectType, place)
		if err != nil {
			return nil, "", fmt.Errorf("read the changes of %s: %w", objectType, err)
		}
		for _, logged := range page.Changes {
			t := fromKey(logged.TupleKey)
			if logged.Operation == sdk.TUPLEOPERATION_DELETE {
				delete(stored, idOf(t))
			} else if t.TaskID() != "" {
				stored[idOf(t)] = t
			}
		}
		if len(page.Changes) > 0 {
			place = page.GetContinuationToken()
		}
		if len(page.Changes) != pageSize {
			return slices.Collect(maps.Values(stored)), place, nil
		}
	}
}

// readChanges gives the page of the log of changes that follows a place.
func (c *Client) readChanges(ctx context.Context, objectType, place string) (*client.ClientReadChangesResponse, error) {
	body := client.ClientReadChangesRequest{Type: objectType}
	options := client.ClientReadChangesOptions{PageSize: new(int32(pageSize))}
	if place == "" {
		body.StartTime = c.openedAt.Add(-time.Minute)
	} else {
		options.ContinuationToken = &place
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.api.ReadChanges(ctx).Body(body).Options(options).Execute()
}
