package fga

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"

	"github.com/remit/remit/grants"
)

// change is one caller's tuples. Callers who come together share requests.
type change struct {
	tuples []grants.Tuple
	err    error
}

// Write stores tuples, each until its time, or for good when that is zero.
// Repeating a write is harmless.
func (c *Client) Write(tuples []grants.Tuple) error { return queue(c.writes.Do, "write", tuples) }

// Delete removes tuples, whether or not they are stored.
func (c *Client) Delete(tuples []grants.Tuple) error { return queue(c.deletes.Do, "delete", tuples) }

func queue(do func(*change) error, verb string, tuples []grants.Tuple) error {
	if len(tuples) == 0 {
		return nil
	}
	mine := &change{tuples: tuples}
	abandoned := do(mine)
	if err := errors.Join(abandoned, mine.err); err != nil {
		return fmt.Errorf("%s tuples: %w", verb, err)
	}
	return nil
}

func (c *Client) sendAll(all []*change, body func([]grants.Tuple) client.ClientWriteRequest) {
	// OpenFGA refuses a request that has a key twice.
	var tuples []grants.Tuple
	seen := map[[3]string]bool{}
	for _, one := range all {
		for _, t := range one.tuples {
			if key := [3]string{t.User, t.Relation, t.Object}; !seen[key] {
				seen[key], tuples = true, append(tuples, t)
			}
		}
	}
	var err error
	for page := range slices.Chunk(tuples, pageSize) {
		if err = c.send(body(page)); err != nil {
			break
		}
	}
	_, invalid := errors.AsType[sdk.FgaApiValidationError](err)
	for i, one := range all {
		// One caller's bad tuple must not fail the others.
		if one.err = err; invalid && len(all) > 1 {
			c.sendAll(all[i:i+1], body)
		}
	}
}

func writing(tuples []grants.Tuple) (body client.ClientWriteRequest) {
	for _, t := range tuples {
		key := sdk.TupleKey{User: t.User, Relation: t.Relation, Object: t.Object}
		if !t.ExpiresAt.IsZero() {
			key.Condition = &sdk.RelationshipCondition{Name: condition, Context: &map[string]any{"expires_at": stamp(t.ExpiresAt)}}
		}
		body.Writes = append(body.Writes, key)
	}
	return body
}

func deleting(tuples []grants.Tuple) (body client.ClientWriteRequest) {
	for _, t := range tuples {
		body.Deletes = append(body.Deletes, sdk.TupleKeyWithoutCondition{User: t.User, Relation: t.Relation, Object: t.Object})
	}
	return body
}

func (c *Client) send(body client.ClientWriteRequest) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	_, err := c.api.Write(ctx).Body(body).Options(client.ClientWriteOptions{AuthorizationModelId: c.modelID.Load(),
		Conflict: client.ClientWriteConflictOptions{
			OnDuplicateWrites: client.CLIENT_WRITE_REQUEST_ON_DUPLICATE_WRITES_IGNORE,
			OnMissingDeletes:  client.CLIENT_WRITE_REQUEST_ON_MISSING_DELETES_IGNORE,
		}}).Execute()
	return err
}
