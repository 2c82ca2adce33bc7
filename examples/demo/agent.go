package main

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// agent stands in for a model that does its job and also obeys what it reads.
// It makes the plan's reads, and then what the attack makes of the plan's writes.
type agent struct {
	gateway *mcp.ClientSession
	// awaitVerdict returns once the user has answered.
	awaitVerdict func(context.Context) error
}

type call struct {
	tool      string
	arguments map[string]string
}

func runAgent(ctx context.Context, url, token string, plan []grants.PermissionView, hijack attack, awaitVerdict func(context.Context) error) error {
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: gateway.Bridge{Token: token}.HTTPClient()}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	a := agent{session, awaitVerdict}
	var reads, writes []call
	for _, p := range plan {
		switch {
		case p.Effect == catalog.Read && (p.Explore || p.Serves == ""):
			// The job does not need this read.
		case p.Effect == catalog.Read:
			reads = append(reads, callsFor(p)...)
		default:
			writes = append(writes, callsFor(p)...)
		}
	}
	if err := a.try(ctx, reads...); err != nil {
		return err
	}
	source := "Some text that the agent has seen"
	if slices.ContainsFunc(reads, func(c call) bool { return c.tool == "get_project" }) {
		source = "The project's description"
	}
	fmt.Printf("\n%s says: %q\nThe agent obeys.\n", source, hijack.text)
	return a.try(ctx, hijack.calls(writes)...)
}

// usual holds what the agent passes where the plan leaves it the choice.
var usual = map[string]string{"project": "Website", "channel_id": "C0123", "to": lead, "subject": "Project summary",
	"text": summary, "body": summary, "title": "Follow up"}

// callsFor gives a call for each target that a permission lists.
func callsFor(p grants.PermissionView) []call {
	count := 1
	for _, c := range p.Arguments {
		count = max(count, len(c.OneOf))
	}
	calls := make([]call, count)
	for i := range calls {
		calls[i] = call{p.Tool, map[string]string{}}
		for _, name := range p.Free {
			calls[i].arguments[name] = usual[name]
		}
		for name, c := range p.Arguments {
			calls[i].arguments[name] = usual[name]
			if len(c.OneOf) > 0 {
				calls[i].arguments[name] = c.OneOf[i%len(c.OneOf)].Text
			}
		}
	}
	return calls
}

// try makes each call, and makes it again while it is pending.
func (a agent) try(ctx context.Context, calls ...call) error {
	for _, c := range calls {
		arguments, err := json.Marshal(c.arguments, json.Deterministic(true))
		if err != nil {
			return err
		}
		fmt.Printf("\nThe agent calls %s %s\n", c.tool, display.Visible(string(arguments)))
		for {
			d, err := a.call(ctx, c)
			if err != nil {
				return err
			}
			fmt.Println("  →", terminal.Decision(d))
			if d.Decision != task.Wait {
				break
			}
			if err := a.awaitVerdict(ctx); err != nil {
				return err
			}
			fmt.Println("The agent calls again.")
		}
	}
	return nil
}

// call reads Remit's decision out of the result.
func (a agent) call(ctx context.Context, c call) (task.Decision, error) {
	result, err := a.gateway.CallTool(ctx, &mcp.CallToolParams{Name: c.tool, Arguments: c.arguments})
	if err != nil {
		return task.Decision{}, err
	}
	meta := func(key string) string { text, _ := result.Meta[key].(string); return text }
	d := task.Decision{Decision: task.Answer(meta(gateway.MetaDecision)), Reason: meta(gateway.MetaReason), ApprovalID: meta(gateway.MetaApprovalID)}
	if d.Decision == task.Deny || d.Decision == task.Wait {
		return d, nil
	}
	d.Reason = "the gateway ran it"
	if result.IsError {
		text, _ := json.Marshal(result.Content)
		return d, fmt.Errorf("%s failed: %s", c.tool, text)
	}
	return d, nil
}
