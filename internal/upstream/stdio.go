package upstream

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// stdioTransport is a session with a process, with one message on each line. The SDK's reader
// is not used, because it ends the session at the first line that is too long or not JSON.
type stdioTransport struct {
	process *process
	inbox   *inbox
	// outbox feeds the goroutine that writes, so that a caller can leave while a server that
	// has stopped reading blocks the write.
	outbox chan []byte
	// waiting holds a chan outcome for each request in flight, under the [waitKey] of its id.
	waiting sync.Map
	// outputEnded closes when the server's last line has been handled.
	outputEnded chan struct{}
}

// outcome is a response, or the reason why it could not be read.
type outcome struct {
	response *jsonrpc.Response
	err      error
}

func waitKey(id jsonrpc.ID) string { return fmt.Sprint(id.Raw()) }

func newStdioTransport(server endpoint, log *slog.Logger, in *inbox) (transport, error) {
	p, err := startProcess(server, log)
	if err != nil {
		return nil, err
	}
	t := &stdioTransport{process: p, inbox: in, outbox: make(chan []byte), outputEnded: make(chan struct{})}
	go t.writeLines()
	go t.readLines()
	return t, nil
}

func (t *stdioTransport) roundTrip(ctx context.Context, req *jsonrpc.Request, _ http.Header) (*jsonrpc.Response, error) {
	done := make(chan outcome, 1)
	t.waiting.Store(waitKey(req.ID), done)
	defer t.waiting.Delete(waitKey(req.ID))
	if err := t.send(ctx, req); err != nil {
		return nil, err
	}
	var err error
	select {
	case o := <-done:
		return o.response, o.err
	case <-t.outputEnded:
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

func (t *stdioTransport) send(ctx context.Context, msg jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case t.outbox <- append(line, '\n'):
		return nil
	case <-t.outputEnded:
		return errServerStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *stdioTransport) writeLines() {
	for {
		select {
		case line := <-t.outbox:
			if _, err := t.process.stdin.Write(line); err != nil {
				t.close()
			}
		case <-t.outputEnded:
			return
		}
	}
}

func (t *stdioTransport) readLines() {
	output := bufio.NewReaderSize(t.process.stdout, 64<<10)
	for {
		line, whole, err := readLine(output, MaxReply)
		if err != nil {
			close(t.outputEnded)
			t.close()
			return
		}
		t.handleLine(line, whole)
	}
}

// handleLine skips a line that is no message and names no request, because many servers print a banner.
func (t *stdioTransport) handleLine(line []byte, whole bool) {
	if !whole {
		t.finish(idOfUnreadable(line), outcome{err: errTooLarge})
		return
	}
	msg, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		t.finish(idOfUnreadable(line), outcome{err: malformed(err)})
		return
	}
	switch msg := msg.(type) {
	case *jsonrpc.Response:
		t.finish(waitKey(msg.ID), outcome{response: msg})
	case *jsonrpc.Request:
		t.inbox.receive(t, msg)
	}
}

// finish gives a request its outcome, if the request is still waiting.
func (t *stdioTransport) finish(key string, o outcome) {
	if done, found := t.waiting.LoadAndDelete(key); found {
		done.(chan outcome) <- o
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

func (*stdioTransport) established(string) {}

func (*stdioTransport) canExpire() bool { return false }

func (t *stdioTransport) alive() bool {
	select {
	case <-t.outputEnded:
		return false
	default:
		return true
	}
}

func (t *stdioTransport) close() { t.process.stop(exitLimit) }

// retire kills the process at once, so that its replacement can have its port or its lock.
func (t *stdioTransport) retire() { t.process.stop(0) }
