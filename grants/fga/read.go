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

func fromKey(key sdk.TupleKey) grants.Tuple {
	t := grants.Tuple{User: key.User, Relation: key.Relation, Object: key.Object}
	if until, ok := key.Condition.GetContext()["expires_at"].(string); ok {
		t.ExpiresAt, _ = time.Parse(time.RFC3339Nano, until)
	}
	return t
}

// Read gives the stored tuples, expired ones too, that have the user and the relation
// of a pattern whose object is a type alone, as in "tool:". The zero pattern gives all.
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

// Landed gives the tasks' tuples on objects of a type that were written after a
// place in the log of changes and not deleted since, and the place that it got to.
// An empty place is the moment before this client was opened.
func (c *Client) Landed(ctx context.Context, objectType, place string) (tuples []grants.Tuple, next string, err error) {
	stored := map[[3]string]grants.Tuple{}
	for more := !c.opened.IsZero(); more; {
		body, options := client.ClientReadChangesRequest{Type: objectType}, client.ClientReadChangesOptions{PageSize: new(int32(pageSize))}
		if options.ContinuationToken = &place; place == "" {
			body.StartTime, options.ContinuationToken = c.opened.Add(-time.Minute), nil
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		page, err := c.api.ReadChanges(ctx).Body(body).Options(options).Execute()
		cancel()
		if err != nil {
			return nil, "", fmt.Errorf("read the changes of %s: %w", objectType, err)
		}
		for _, logged := range page.Changes {
			t := fromKey(logged.TupleKey)
			if key := [3]string{t.User, t.Relation, t.Object}; logged.Operation == sdk.TUPLEOPERATION_DELETE {
				delete(stored, key)
			} else if t.TaskID() != "" {
				stored[key] = t
			}
		}
		if more = len(page.Changes) == pageSize; len(page.Changes) > 0 {
			place = page.GetContinuationToken()
		}
	}
	return slices.Collect(maps.Values(stored)), place, nil
}
