package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/v2"
	"io"
	"net/http"

	"github.com/remit/remit/broker/task"
)

// EventStream is an open connection to GET /events.
type EventStream struct {
	// LastID is the id of the last event that Next gave. Pass it to [Client.Events] to resume.
	LastID string

	body  io.Closer
	lines *bufio.Reader
}

// Events opens a stream of the caller's events after lastID, or from now when that is
// empty. No event that happens after it returns is missed.
func (c *Client) Events(ctx context.Context, lastID string) (*EventStream, error) {
	reply, err := c.send(ctx, http.MethodGet, "/events", nil, header("Last-Event-ID", lastID)) //nolint:bodyclose // EventStream.Close closes the body.
	if err != nil {
		return nil, err
	}
	return &EventStream{lastID, reply.Body, bufio.NewReader(reply.Body)}, nil
}

// Next waits for the next event.
func (s *EventStream) Next() (event task.CloudEvent, err error) {
	id := s.LastID
	for {
		line, err := s.lines.ReadBytes('\n')
		if err != nil {
			return event, err
		}
		field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": "))
		switch string(field) {
		case "id":
			id = string(value)
		case "data":
			s.LastID = id
			err := json.Unmarshal(value, &event)
			return event, err
		}
	}
}

// Close ends the stream.
func (s *EventStream) Close() error { return s.body.Close() }
