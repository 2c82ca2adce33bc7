package upstream

import (
	"context"
	"fmt"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// replies pairs responses with their requests, for a transport on which they all come in one stream.
type replies struct {
	// waiting holds a chan outcome for each request in flight, under the [waitKey] of its id.
	waiting sync.Map
	// ended closes when the stream's last message has been handled.
	ended chan struct{}
}

// outcome is a response, or the reason why it could not be read.
type outcome struct {
	response *jsonrpc.Response
	err      error
}

func waitKey(id jsonrpc.ID) string { return fmt.Sprint(id.Raw()) }

// ask sends a request and waits for its response.
func (r *replies) ask(ctx context.Context, t transport, req *jsonrpc.Request) (*jsonrpc.Response, error) {
	done := make(chan outcome, 1)
	r.waiting.Store(waitKey(req.ID), done)
	defer r.waiting.Delete(waitKey(req.ID))
	if err := t.send(ctx, req); err != nil {
		return nil, err
	}
	var err error
	select {
	case o := <-done:
		return o.response, o.err
	case <-r.ended:
		err = errServerStopped
	case <-ctx.Done():
		err = ctx.Err()
	}
	// A response that came at the same moment is preferred, since the call has then run.
	select {
	case o := <-done:
		return o.response, o.err
	default:
		return nil, err
	}
}

// deliver gives a response to its request, and any other message to the inbox. It reports
// whether the text was a message, or at least named a request.
func (r *replies) deliver(from transport, in *inbox, text []byte) (understood bool) {
	msg, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		id := idOfUnreadable(text)
		r.finish(id, outcome{err: malformed(err)})
		return id != ""
	}
	switch msg := msg.(type) {
	case *jsonrpc.Response:
		r.finish(waitKey(msg.ID), outcome{response: msg})
	case *jsonrpc.Request:
		in.receive(from, msg)
	}
	return true
}

// finish gives a request its outcome, if the request is still waiting.
func (r *replies) finish(key string, o outcome) {
	if done, found := r.waiting.LoadAndDelete(key); found {
		done.(chan outcome) <- o
	}
}

func (r *replies) alive() bool {
	select {
	case <-r.ended:
		return false
	default:
		return true
	}
}

// idAtEitherEnd matches an id that is the first or last field of a line, apart from "jsonrpc".
var idAtEitherEnd = regexp.MustCompile(`^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+)\s*,` +
	`|[,{]\s*"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$`)

// idOfUnreadable finds which request a line answers when no JSON parser can read the line,
// or gives "". That call can then fail at once and with the right reason, instead of timing out.
func idOfUnreadable(line []byte) string {
	match := idAtEitherEnd.FindSubmatch(line)
	if match == nil {
		return ""
	}
	return string(match[1]) + string(match[2])
}
