package upstream

import (
	"context"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// MaxReply is the most bytes of one message from a server.
const MaxReply = 16 << 20

// sendLimit bounds the sending of a message that nobody waits for.
const sendLimit = 5 * time.Second

// transport carries one session's JSON-RPC messages, over stdio or HTTP. It gives the
// server's own requests and notifications to an [inbox].
type transport interface {
	// roundTrip sends a request and waits for the server's response. A response that is
	// malformed or too large fails this request and no other. Stdio ignores the header.
	roundTrip(ctx context.Context, req *jsonrpc.Request, header http.Header) (*jsonrpc.Response, error)
	// send sends a message that gets no response.
	send(ctx context.Context, msg jsonrpc.Message) error
	// established tells the transport which protocol revision the handshake chose.
	established(revision string)
	// canExpire reports whether the server could forget the session without telling us.
	canExpire() bool
	// alive is false once no further request can succeed.
	alive() bool
	// hidden gives the secrets that the server was given.
	hidden() secrets
	// close ends the session, and returns when its resources are released.
	close()
	// retire ends a session that is being replaced, without waiting on the server.
	retire()
}

// sendInBackground is for messages whose loss fails no call, so it reports no error.
func sendInBackground(t transport, msg jsonrpc.Message) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), sendLimit)
		defer cancel()
		_ = t.send(ctx, msg)
	}()
}
