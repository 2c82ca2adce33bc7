package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/broker/upstream"
	"github.com/remit/remit/grants/catalog"
)

// hold is how long a call waits for a person. Some clients give up after 5 s.
const hold = 2 * time.Second

// Why a call that would be allowed must be checked again.
var (
	errNotConnected = errors.New("the upstream is not connected")
	errReloaded     = errors.New("the rules were reloaded during the check")
)

func (g *Gateway) call(ctx context.Context, c *caller, req *mcp.CallToolRequest) (mcp.Result, error) {
	check := task.CheckRequest{Tool: req.Params.Name, Arguments: c.message.arguments}
	if check.Arguments == nil {
		check.Arguments = jsontext.Value(req.Params.Arguments)
	}
	var isText bool
	if check.CallID, isText = req.Params.Meta[MetaCallID].(string); !isText && req.Params.Meta[MetaCallID] != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: MetaCallID + " must be a string"}
	}
	e, d, err := g.check(c, check)
	tool := e.rules.Catalog.Tool(check.Tool)
	switch {
	case tool == nil:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %.128q", check.Tool)}
	case err != nil:
		return newReply(req, d, g.notRun(check.Tool, err)), nil
	case d.Decision != task.Allow:
		return newReply(req, d, refusal(d)), nil
	case d.Repeat:
		return newReply(req, d, g.replies.recall(c.present, replyKey{c.TaskID, d.CallID})), nil
	}
	keep := func(*upstream.Result) {}
	if check.CallID != "" {
		keep = g.replies.expect(replyKey{c.TaskID, d.CallID})
	}
	result := e.execute(ctx, c, req, tool, d)
	reply := newReply(req, d, result)
	if note := g.report(c, tool, d, result); note != "" {
		reply.Meta[MetaNote] = note
	}
	keep(result)
	return reply, nil
}

// check decides a call, and gives the edition to run it on. An allowed call was judged by
// that very edition's rules: a reload in the meantime starts the check again.
func (g *Gateway) check(c *caller, req task.CheckRequest) (*edition, task.Decision, error) {
	until := time.Now().Add(hold)
	for {
		e := g.edition()
		d, err := g.checkOn(e, c, req, until)
		if !errors.Is(err, errReloaded) {
			return e, d, err
		}
	}
}

// checkOn connects only for a call that would be allowed, and before that is
// final: a refused call starts no server, and a server that is down costs no budget.
func (g *Gateway) checkOn(e *edition, c *caller, req task.CheckRequest, until time.Time) (task.Decision, error) {
	tool := e.rules.Catalog.Tool(req.Tool)
	justConnected := false
	runnable := func() error {
		switch {
		case g.broker.Rules() != e.rules:
			return errReloaded
		case !justConnected && !e.upstreams.Connected(c.User, tool):
			return errNotConnected
		default:
			return nil
		}
	}
	d, err := c.Check(c.present, req, time.Until(until), runnable)
	if !errors.Is(err, errNotConnected) {
		return d, err
	}
	if err := e.upstreams.Connect(c.present, c.User, tool); err != nil {
		return d, unavailable{err}
	}
	justConnected = true
	return c.Check(c.present, req, time.Until(until), runnable)
}

// unavailable is an upstream's error, whose text is fit for an agent.
type unavailable struct{ error }

func (g *Gateway) notRun(tool string, err error) *upstream.Result {
	if down, ok := errors.AsType[unavailable](err); ok {
		return upstream.ErrorResult(fmt.Sprintf("Remit could not run %s: %v. The call has not run, and has used none of the task's budget.", tool, down))
	}
	return upstream.ErrorResult(fmt.Sprintf("Remit could not check this call: %s. It has not run.", problem.Logged(g.log, err).Detail))
}

// lifetime tells the pool of upstreams when a task no longer needs its connection.
type lifetime struct{ *broker.Mediation }

// Ended implements [upstream.Task].
func (l lifetime) Ended(ctx context.Context) bool {
	err := l.Live(ctx)
	return problem.Is(err, http.StatusForbidden) || problem.Is(err, http.StatusNotFound)
}

// execute runs the call. Progress goes through a queue, so that an agent which
// reads slowly cannot hold up a server that others share.
func (e *edition) execute(ctx context.Context, c *caller, req *mcp.CallToolRequest, tool *catalog.Tool, d task.Decision) *upstream.Result {
	e.upstreams.Keep(c.User, tool, c.TaskID, lifetime{c.Mediation})
	run := func(progress func(upstream.Progress)) *upstream.Result {
		result, err := e.upstreams.Call(c.present, c.User, tool, d.Arguments, progress)
		if err != nil {
			return upstream.ErrorResult(fmt.Sprintf("%s failed: %v.", tool.Name, err))
		}
		return result
	}
	if !c.message.wantsProgress() {
		return run(nil)
	}
	reports, done := make(chan upstream.Progress, 64), make(chan *upstream.Result, 1)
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
			c.allowWrite()
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // A caller that has gone misses nothing.
				ProgressToken: req.Params.GetProgressToken(), Progress: p.Done, Total: p.Total, Message: p.Message})
		case result = <-done:
		}
	}
	return result
}

// report takes the result's yields, and says why there are none when that is not plain.
func (g *Gateway) report(c *caller, tool *catalog.Tool, d task.Decision, result *upstream.Result) (note string) {
	if len(tool.Yields) == 0 && !c.Traces {
		return ""
	}
	root := result.Root()
	if root == nil {
		return ""
	}
	receipt, err := c.Report(context.WithoutCancel(c.present), d.CallID, root)
	if err != nil && len(tool.Yields) > 0 {
		return "the result yields nothing: " + problem.Logged(g.log, err).Detail
	}
	return receipt.Note
}
