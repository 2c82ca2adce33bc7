// Package envoy is an ext_authz service for MCP traffic. It lets a tools/call
// through only when the task's check allows it. It denies every request that it
// cannot read exactly as the server behind the proxy would.
//
// It sees no results, so nothing is yielded, and it cannot filter a tools/list.
package envoy

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"log/slog"
	"net/http"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	rpc "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
)

// Path is where the handler belongs, on a server that speaks HTTP/2.
const Path = authv3.Authorization_Check_FullMethodName

type service struct {
	authv3.UnimplementedAuthorizationServer
	broker *broker.Broker
	log    *slog.Logger
}

// New gives the gRPC service. Each request that it judges carries its own token.
func New(b *broker.Broker, log *slog.Logger) http.Handler {
	server := grpc.NewServer(grpc.MaxRecvMsgSize(2 * gateway.MaxRequest))
	authv3.RegisterAuthorizationServer(server, service{broker: b, log: log})
	return server
}

// Check reports every error as a denial, because a proxy may be set to let requests through
// when the service fails.
func (s service) Check(ctx context.Context, req *authv3.CheckRequest) (*authv3.CheckResponse, error) {
	refusal, err := s.judge(ctx, req.GetAttributes())
	switch {
	case err != nil:
		p := status.Logged(s.log, err)
		return denied(p.Status, "application/problem+json", p), nil
	case refusal != nil:
		return denied(http.StatusOK, "application/json", refusal), nil
	}
	// The Authorization header is removed, so that the server behind the proxy never gets the task's token.
	return &authv3.CheckResponse{Status: &rpc.Status{Code: int32(codes.OK)},
		HttpResponse: &authv3.CheckResponse_OkResponse{OkResponse: &authv3.OkHttpResponse{HeadersToRemove: []string{"authorization"}}}}, nil
}

// reply is a JSON-RPC response.
type reply struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Result  json.Marshaler `json:"result"`
}

// judge gives the reply to a refused call, or an error for a request that cannot be checked.
// It gives neither for a request that may pass.
func (s service) judge(ctx context.Context, attributes *authv3.AttributeContext) (*reply, error) {
	r := newRequest(attributes.GetRequest().GetHttp())
	mediation, err := s.broker.Mediate(ctx, auth.Bearer(r.header.Get("Authorization")))
	if err != nil {
		return nil, err
	}
	m, err := r.message()
	switch {
	case err != nil:
		return nil, err
	case m.call == nil:
		return nil, mediation.Live(ctx)
	}
	check := task.CheckRequest{Tool: attributes.GetContextExtensions()["prefix"] + m.call.Name, Arguments: m.call.Arguments}
	checked, err := mediation.Check(ctx, check, 0, broker.Runner{Verbatim: true})
	d := checked.Decision
	if err != nil || d.Decision == task.Allow {
		return nil, err
	}
	return &reply{"2.0", m.ID, gateway.Refusal(d, r.header.Get("Mcp-Protocol-Version"))}, nil
}

func denied(code int, contentType string, body any) *authv3.CheckResponse {
	text, _ := json.Marshal(body, jsontext.AllowInvalidUTF8(true)) // If encoding fails, the response is still a denial.
	return &authv3.CheckResponse{Status: &rpc.Status{Code: int32(codes.PermissionDenied)},
		HttpResponse: &authv3.CheckResponse_DeniedResponse{DeniedResponse: &authv3.DeniedHttpResponse{
			Status: &typev3.HttpStatus{Code: typev3.StatusCode(code)}, Body: string(text),
			Headers: []*corev3.HeaderValueOption{{Header: &corev3.HeaderValue{Key: "content-type", Value: contentType}}},
		}}}
}
