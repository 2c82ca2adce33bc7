package upstream

import (
	"errors"
	"fmt"

	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/oauth"
)

// Failure is why a server could not serve a request.
type Failure struct {
	// Reason may be shown to an agent. Cause is for the operator alone.
	Reason string
	Cause  error
}

// Error gives the reason, unless a sign-in would cure the failure. It then says where to sign in.
func (f *Failure) Error() string {
	if needed, ok := errors.AsType[*oauth.SignInError](f.Cause); ok {
		return needed.Advice
	}
	return f.Reason
}

func (f *Failure) Unwrap() error { return f.Cause }

// Explain gives an error's text for the operator, which includes its causes.
func Explain(err error) string {
	if r, ok := err.(*redacted); ok { //nolint:errorlint // One further down hides only its own cause.
		return r.text
	}
	if f, ok := errors.AsType[*Failure](err); ok && f.Cause != nil && !NeedsSignIn(f) {
		return f.Reason + ": " + Explain(f.Cause)
	}
	return err.Error()
}

var (
	errTooLarge      = &Failure{Reason: fmt.Sprintf("its server's reply is larger than %d MiB; the call has run, so ask for less", MaxReply>>20)}
	errServerStopped = &Failure{Reason: "its server stopped before it answered; the call may or may not have run"}
)

func malformed(cause error) error {
	return &Failure{"its server's reply is not valid MCP; the call may have run", cause}
}

func unreachable(cause error) *Failure { return &Failure{"its server cannot be reached", cause} }

func cannotStart(cause error) error { return &Failure{"its server cannot be started", cause} }

// rpcError is a JSON-RPC error that the server sent. The SDK's type is not used for it,
// because the SDK reports its own transport errors with that type too.
type rpcError struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string {
	return fmt.Sprintf("error %d: %q", e.Code, display.Clip(e.Message, 300))
}
