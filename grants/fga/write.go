package fga

import (
	"context"
	"errors"
	"fmt"

	sdk "github.com/openfga/go-sdk"
	"github.com/openfga/go-sdk/client"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/group"
)

// change is the tuples that one caller wants written or deleted, and the error that it gets back.
// Changes that arrive together are sent to OpenFGA in the same requests.
type change struct {
	tuples []grants.Tuple
	err    error
}

// Write stores tuples, each until its time, or for good when that is zero.
// Repeating a write is harmless.
func (c *Client) Write(tuples []grants.Tuple) error { return submit(&c.writes, "write", tuples) }

// Delete removes tuples, whether or not they are stored.
func (c *Client) Delete(tuples []grants.Tuple) error { return submit(&c.deletes, "delete", tuples) }

// submit puts tuples on a queue, and waits until they have been sent.
func submit(queue *group.Queue[*change], verb string, tuples []grants.Tuple) error {
	if len(tuples) == 0 {
		return nil
	}
	submitted := &change{tuples: tuples}
	queueErr := queue.Do(submitted)
	if err := errors.Join(queueErr, submitted.err); err != nil {
		return fmt.Errorf("%s tuples: %w", verb, err)
	}
	return nil
}

// sendTogether sends several changes in as few requests as it can, and sets each one's error.
func (c *Client) sendTogether(changes []*change, request func([]grants.Tuple) client.ClientWriteRequest) {
	err := c.sendInPages(distinctTuples(changes), request)
	_, invalid := errors.AsType[sdk.FgaApiValidationError](err)
	for _, one := range changes {
		if invalid && len(changes) > 1 {
			// Each change is sent again by itself, so that one caller's bad tuple does not fail the others.
			c.sendTogether([]*change{one}, request)
		} else {
			one.err = err
		}
	}
}

// sendInPages learns how many tuples the server takes at once. A hosted one may take fewer than 100.
func (c *Client) sendInPages(tuples []grants.Tuple, request func([]grants.Tuple) client.ClientWriteRequest) error {
	for len(tuples) > 0 {
		size := min(len(tuples), int(c.writeSize.Load()))
		err := c.send(request(tuples[:size]))
		switch {
		case err == nil:
			tuples = tuples[size:]
		case size > 1 && refusedWith(err, sdk.ERRORCODE_EXCEEDED_ENTITY_LIMIT):
			c.writeSize.Store(int64(size / 2))
		default:
			return err
		}
	}
	return nil
}

func refusedWith(err error, code sdk.ErrorCode) bool {
	refusal, ok := errors.AsType[sdk.FgaApiValidationError](err)
	return ok && refusal.ResponseCode() == code
}

var errTooOld = errors.New("this OpenFGA is older than 1.10, which Remit needs in order to repeat a write safely")

// checkVersion deletes a tuple that is never written, which only an older server refuses.
func (c *Client) checkVersion() error {
	err := c.send(deleteRequest([]grants.Tuple{probeTuple}))
	if refusedWith(err, sdk.ERRORCODE_WRITE_FAILED_DUE_TO_INVALID_INPUT) {
		return errTooOld
	}
	return err
}

// distinctTuples gives each of the changes' tuples once, because OpenFGA refuses a request that repeats one.
func distinctTuples(changes []*change) (tuples []grants.Tuple) {
	seen := map[tupleID]bool{}
	for _, one := range changes {
		for _, t := range one.tuples {
			if !seen[idOf(t)] {
				seen[idOf(t)] = true
				tuples = append(tuples, t)
			}
		}
	}
	return tuples
}

func writeRequest(tuples []grants.Tuple) (body client.ClientWriteRequest) {
	for _, t := range tuples {
		key := sdk.TupleKey{User: t.User, Relation: t.Relation, Object: t.Object}
		if !t.ExpiresAt.IsZero() {
			key.Condition = &sdk.RelationshipCondition{Name: expiryCondition, Context: &map[string]any{"expires_at": timestamp(t.ExpiresAt)}}
		}
		body.Writes = append(body.Writes, key)
	}
	return body
}

func deleteRequest(tuples []grants.Tuple) (body client.ClientWriteRequest) {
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
