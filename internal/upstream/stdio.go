package upstream

import (
	"bufio"
	"context"
	"log/slog"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// stdioTransport is a session with a process, with one message on each line. The SDK's reader
// is not used, because it ends the session at the first line that is too long or not JSON.
type stdioTransport struct {
	replies
	process *process
	inbox   *inbox
	// outbox feeds the goroutine that writes, so that a caller can leave while a server that
	// has stopped reading blocks the write.
	outbox chan []byte
}

func newStdioTransport(server endpoint, log *slog.Logger, in *inbox) (transport, error) {
	p, err := startProcess(server, log)
	if err != nil {
		return nil, err
	}
	t := &stdioTransport{replies: replies{ended: make(chan struct{})}, process: p, inbox: in, outbox: make(chan []byte)}
	go t.writeLines()
	go t.readLines()
	return t, nil
}

func (t *stdioTransport) roundTrip(ctx context.Context, req *jsonrpc.Request, _ http.Header) (*jsonrpc.Response, error) {
	return t.ask(ctx, t, req)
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
	case <-t.ended:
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
		case <-t.ended:
			return
		}
	}
}

func (t *stdioTransport) readLines() {
	output := bufio.NewReaderSize(t.process.stdout, 64<<10)
	for {
		line, whole, err := readLine(output, MaxReply)
		if err != nil {
			close(t.ended)
			t.close()
			return
		}
		t.handleLine(line, whole)
	}
}

// handleLine takes a line that is no message as output, because many servers print a banner or an error there.
func (t *stdioTransport) handleLine(line []byte, whole bool) {
	if !whole {
		t.finish(idOfUnreadable(line), outcome{err: errTooLarge})
	} else if !t.deliver(t, t.inbox, line) {
		t.process.output.add(line)
	}
}

func (*stdioTransport) established(string) {}

func (*stdioTransport) canExpire() bool { return false }

func (t *stdioTransport) hidden() secrets { return t.process.output.secrets }

func (t *stdioTransport) close() { t.process.stop(exitLimit) }

// retire kills the process at once, so that its replacement can have its port or its lock.
func (t *stdioTransport) retire() { t.process.stop(0) }
