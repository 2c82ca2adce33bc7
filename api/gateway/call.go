package gateway

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/upstream"
)

func (g *Gateway) call(ctx context.Context, c *caller, req *mcp.CallToolRequest) (mcp.Result, error) {
	check := task.CheckRequest{Tool: req.Params.Name, Arguments: c.message.arguments}
	if check.Arguments == nil {
		check.Arguments = req.Params.Arguments
	}
	callID, isText := req.Params.Meta[MetaCallID].(string)
	if !isText && req.Params.Meta[MetaCallID] != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: MetaCallID + " must be a string"}
	}
	check.CallID = callID
	wait, err := c.waitOf(req)
	if err != nil {
		return nil, err
	}
	stop := c.keepAlive(ctx, req, wait)
	checked, err := c.Check(c.ctx, check, wait, g.runner(c.User, check.Tool))
	stop()
	s := g.snapshotOf(checked.Rules)
	d := checked.Decision
	tool := s.rules.Catalog.Tool(check.Tool)
	switch {
	case tool == nil:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %.128q", check.Tool)}
	case err != nil:
		return newReply(req, d, g.notRun(check.Tool, err)), nil
	case d.Decision != task.Allow:
		return newReply(req, d, refusal(d)), nil
	case d.Repeat:
		return newReply(req, d, g.results.recall(c.ctx, resultKey{c.TaskID, d.CallID})), nil
	}
	keep := func(*upstream.Result) {}
	if check.CallID != "" {
		keep = g.results.expect(resultKey{c.TaskID, d.CallID})
	}
	result := s.execute(ctx, c, req, tool, d)
	reply := newReply(req, d, result)
	note := g.report(c, tool, d, result)
	if note != "" {
		reply.Meta[MetaNote] = note
	}
	keep(result)
	return reply, nil
}

// runner tells the broker how to reach a tool's server, so that a refused call starts no
// server and a server that is down costs no budget.
func (g *Gateway) runner(user, name string) broker.Runner {
	return broker.Runner{
		Ready: func(rules *broker.Rules) bool {
			tool := rules.Catalog.Tool(name)
			return tool != nil && g.snapshotOf(rules).upstreams.Connected(user, tool)
		},
		Prepare: func(ctx context.Context, rules *broker.Rules) error {
			if err := g.snapshotOf(rules).upstreams.Connect(ctx, user, rules.Catalog.Tool(name)); err != nil {
				return unavailable{err}
			}
			return nil
		},
	}
}

// unavailable marks an error as an upstream's, whose text may be shown to an agent.
type unavailable struct{ error }

func (g *Gateway) notRun(tool string, err error) *upstream.Result {
	if down, ok := errors.AsType[unavailable](err); ok {
		return upstream.ErrorResult(fmt.Sprintf("Remit could not run %s: %v. The call has not run, and has used none of the task's budget.", tool, down))
	}
	return upstream.ErrorResult(fmt.Sprintf("Remit could not check this call: %s. It has not run.", status.Logged(g.log, err).Detail))
}

// taskLifetime tells the pool of upstreams when a task no longer needs its connection.
type taskLifetime struct{ *broker.Mediation }

// Ended implements [upstream.Task].
func (l taskLifetime) Ended(ctx context.Context) bool {
	err := l.Live(ctx)
	return fault.Is(err, fault.Forbidden) || fault.Is(err, fault.NotFound)
}

// execute runs the call. Progress goes through a queue, so that an agent which
// reads slowly cannot hold up a server that others share.
func (s *snapshot) execute(ctx context.Context, c *caller, req *mcp.CallToolRequest, tool *catalog.Tool, d task.Decision) *upstream.Result {
	s.upstreams.Keep(c.User, tool, c.TaskID, taskLifetime{c.Mediation})
	run := func(progress func(upstream.Progress)) *upstream.Result {
		result, err := s.upstreams.Call(c.ctx, c.User, tool, d.Arguments, progress)
		if err != nil {
			return upstream.ErrorResult(fmt.Sprintf("%s failed: %v.", tool.Name, err))
		}
		return result
	}
	if !c.message.wantsProgress() {
		return run(nil)
	}
	reports := make(chan upstream.Progress, 64)
	done := make(chan *upstream.Result, 1)
	go func() {
		done <- run(func(p upstream.Progress) {
			select {
			case reports <- p:
			default:
			}
		})
	}()
	var result *upstream.Result
	for result == nil || len(reports) > 0 {
		select {
		case p := <-reports:
			if c.heldProgress == 0 || p.Done > c.heldProgress {
				c.notify(ctx, req, mcp.ProgressNotificationParams{Progress: p.Done, Total: p.Total, Message: p.Message})
			}
		case result = <-done:
		}
	}
	return result
}

// report gives the result to the broker, which takes its yields. The note tells the agent why a
// result that should have yielded something did not.
func (g *Gateway) report(c *caller, tool *catalog.Tool, d task.Decision, result *upstream.Result) (note string) {
	creates := slices.ContainsFunc(tool.Args, func(a *catalog.Argument) bool { return a.Creates })
	if len(tool.Yields) == 0 && !creates && !c.Traces {
		return ""
	}
	root := result.Root()
	if root == nil && creates && !result.IsError {
		root = jsontext.Value("null") // An empty result still says that the name was created.
	}
	if root == nil {
		return ""
	}
	receipt, err := c.Report(context.WithoutCancel(c.ctx), d.CallID, root)
	if err != nil && len(tool.Yields) > 0 {
		return "the result yields nothing: " + status.Logged(g.log, err).Detail
	}
	return receipt.Note
}
