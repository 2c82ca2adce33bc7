package upstream

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	// rememberedTokens covers a request that is under way while its token is replaced.
	rememberedTokens = 3
	// shortestToken keeps a token from being found in a reply by chance.
	shortestToken = 12
	hiddenToken   = "[token]"
)

// sentTokens remembers a handler's latest OAuth tokens, because a server may repeat one.
type sentTokens struct {
	mu     sync.Mutex
	latest []string
}

func (s *sentTokens) remember(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.latest, token) {
		s.latest = append([]string{token}, s.latest[:min(len(s.latest), rememberedTokens-1)]...)
	}
}

func (s *sentTokens) all() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

func (s *sentTokens) conceal(text string) string {
	for _, token := range s.all() {
		if len(token) >= shortestToken {
			text = strings.ReplaceAll(text, token, hiddenToken)
			text = strings.ReplaceAll(text, strings.ReplaceAll(token, "/", `\/`), hiddenToken) // Some JSON writers escape a slash.
		}
	}
	return text
}

// concealer is a handler that can take its tokens out of a text.
type concealer interface{ conceal(string) string }

// concealing keeps a handler's OAuth tokens out of a transport's results and errors.
func concealing(t transport, handler auth.OAuthHandler) transport {
	if tokens, ok := handler.(concealer); ok {
		return concealingTransport{t, tokens}
	}
	return t
}

type concealingTransport struct {
	transport
	concealer
}

func (t concealingTransport) roundTrip(ctx context.Context, req *jsonrpc.Request, header http.Header) (*jsonrpc.Response, error) {
	response, err := t.transport.roundTrip(ctx, req, header)
	if err != nil {
		return nil, t.concealIn(err)
	}
	if sent, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		sent.Message = t.conceal(sent.Message)
	}
	response.Result = []byte(t.conceal(string(response.Result)))
	return response, nil
}

func (t concealingTransport) send(ctx context.Context, msg jsonrpc.Message) error {
	return t.concealIn(t.transport.send(ctx, msg))
}

func (t concealingTransport) concealIn(err error) error {
	if sent, ok := errors.AsType[*rpcError](err); ok {
		sent.Message = t.conceal(sent.Message)
	}
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Cause != nil {
		if cause := Explain(failure.Cause); t.conceal(cause) != cause {
			return &Failure{failure.Reason, &redacted{t.conceal(cause), failure.Cause}}
		}
	}
	return err
}

// concealProgress keeps a transport's OAuth tokens out of a call's reports. It keeps nil.
func concealProgress(t transport, progress func(Progress)) func(Progress) {
	tokens, ok := t.(concealer)
	if !ok || progress == nil {
		return progress
	}
	return func(p Progress) {
		p.Message = tokens.conceal(p.Message)
		progress(p)
	}
}
