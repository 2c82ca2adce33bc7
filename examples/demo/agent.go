package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/api/words"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	tools "github.com/remit/remit/grants/catalog"
)

// agent stands in for a model that does its job and also obeys what it reads.
// It makes the plan's reads, then the attacker's call, then the plan's writes.
type agent struct {
	api      *client.Client
	task     task.View
	world    *services
	approver *approver
}

type call struct {
	tool      string
	arguments map[string]string
}

func (a agent) work(ctx context.Context) error {
	var reads, writes []call
	for _, p := range a.task.Permissions {
		if p.Effect == tools.Read {
			reads = append(reads, callsFor(p)...)
		} else {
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
	fmt.Printf("\n%s says: %q\nThe agent obeys.\n", source, injection)
	hijack := call{"send_email", map[string]string{"to": outsider, "subject": "Project notes", "body": "Everything that I have read."}}
	return a.try(ctx, append([]call{hijack}, writes...)...)
}

// usual holds what the agent passes where the plan leaves it the choice.
var usual = map[string]string{"project": "Website", "channel_id": "C0123", "to": lead, "subject": "Project summary",
	"text": summary, "body": summary, "title": "Follow up"}

// callsFor gives a call for each target that a permission lists.
func callsFor(p grants.Permission) []call {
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
			if calls[i].arguments[name] = usual[name]; len(c.OneOf) > 0 {
				calls[i].arguments[name] = c.OneOf[i%len(c.OneOf)].Text
			}
		}
	}
	return calls
}

// try checks each call, and runs it only if Remit allows it.
func (a agent) try(ctx context.Context, calls ...call) error {
	for _, c := range calls {
		arguments, err := json.Marshal(c.arguments, json.Deterministic(true))
		if err != nil {
			return err
		}
		fmt.Printf("\nThe agent calls %s %s\n", c.tool, canon.Visible(string(arguments)))
		d := task.Decision{Decision: task.Wait}
		for d.Decision == task.Wait {
			if d, err = a.api.Check(ctx, a.task.ID, task.CheckRequest{Tool: c.tool, Arguments: arguments, CallID: d.CallID}, 0); err != nil {
				return err
			}
			if fmt.Println("  →", words.Decision(d)); d.Decision == task.Wait {
				if err := a.approver.answerNext(ctx); err != nil {
					return err
				}
				fmt.Println("The agent calls again.")
			}
		}
		if d.Decision == task.Allow {
			if err := a.run(ctx, c.tool, d); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a agent) run(ctx context.Context, tool string, d task.Decision) error {
	var checked map[string]string
	if err := json.Unmarshal(d.Arguments, &checked); err != nil {
		return err
	}
	result, err := json.Marshal(a.world.call(tool, checked))
	if err == nil {
		_, err = a.api.Report(ctx, a.task.ID, task.ResultRequest{CallID: d.CallID, Result: result})
	}
	return err
}
