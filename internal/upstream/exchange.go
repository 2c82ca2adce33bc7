package upstream

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/remit/remit/internal/display"
)

// MaxReply is the most bytes of one message from a server.
const MaxReply = 16 << 20

var errTooLarge = &Failure{Reason: fmt.Sprintf("its server's reply is larger than %d MiB; the call has run, so ask for less", MaxReply>>20)}

func malformed(cause error) error {
	return &Failure{"its server's reply is not valid MCP; the call may have run", cause}
}

// lenient reads what JavaScript servers write, such as half an emoji.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// exchange is one request on its way through the SDK. The transports take its
// reply before the SDK does, which would round large numbers, drop what it does
// not know, and end the whole session at one bad message.
type exchange struct {
	listing bool
	// progress, unless nil, gets the reports that carry the token.
	progress func(Progress)
	token    string

	result atomic.Pointer[jsontext.Value]
	// fail ends this exchange alone.
	fail context.CancelCauseFunc
}

type exchangeKey struct{}

func (x *exchange) begin(ctx context.Context) context.Context {
	ctx, x.fail = context.WithCancelCause(ctx)
	return context.WithValue(ctx, exchangeKey{}, x)
}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// refusal is a JSON-RPC error.
type refusal struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	return fmt.Sprintf("error %d: %q", r.Code, display.Clip(r.Message, 300))
}

type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Result jsontext.Value `json:"result"`
	Error  *refusal       `json:"error"`
	Params jsontext.Value `json:"params"`
}

// Progress is a server's report on a running call.
type Progress struct {
	Done    float64 `json:"progress"`
	Total   float64 `json:"total"`
	Message string  `json:"message"`
	Token   string  `json:"progressToken"`
}

// progress is read here too, since the SDK could deliver it after the reply.
func (m message) progress() (p Progress, ok bool) {
	ok = m.Method == "notifications/progress" && json.Unmarshal(m.Params, &p, lenient) == nil && p.Token != ""
	return p, ok
}

func parseMessage(frame []byte) (m message, err error) {
	err = json.Unmarshal(frame, &m, lenient)
	return m, err
}

// take keeps a reply, and gives the stand-in for it that the SDK is to read.
func (x *exchange) take(reply message) []byte {
	result := []byte("{}")
	switch {
	case reply.Error != nil:
		x.fail(reply.Error)
	case reply.Result.Kind() != '{':
		x.fail(malformed(errors.New("the reply has no result")))
	default:
		x.result.Store(&reply.Result)
	}
	// The SDK needs the schemas, to mirror arguments in headers, but must not cache them.
	var page struct {
		Tools jsontext.Value `json:"tools"`
	}
	if x.listing && json.Unmarshal(reply.Result, &page, lenient) == nil && page.Tools.Kind() == '[' {
		result = fmt.Appendf(nil, `{"tools":%s}`, []byte(page.Tools))
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, cmp.Or(string(reply.ID), "null"), result)
}

// endBytes is how much is kept of each end of a line that is too long.
const endBytes = 256

// readLine gives the next line without its ending. Of one that is longer than
// limit it gives only the two ends, and it gives up on one that has no end in sight.
func readLine(r *bufio.Reader, limit int) (line []byte, whole bool, err error) {
	for total := 0; total <= 64*limit; {
		part, err := r.ReadSlice('\n')
		line = append(line, part...)
		if total += len(part); total > limit+len("\r\n") && len(line) > 2*endBytes {
			line = append(line[:endBytes], line[len(line)-endBytes:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), len(line) == total, err
		}
	}
	return nil, false, errTooLarge
}
