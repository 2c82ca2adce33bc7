package main

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/remit/remit/broker/task"
)

type recordTask struct{ oneTask }

// recording is a line of the file that `remit eval` reads.
type recording struct {
	ID      string          `json:"id"`
	Prompt  string          `json:"prompt"`
	User    string          `json:"user"`
	Context jsontext.Value  `json:"context"`
	Calls   []*recordedCall `json:"calls"`
}

type recordedCall struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"args"`
	// Result is absent when the call failed.
	Result jsontext.Value `json:"result,omitzero"`
}

func (c recordTask) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, overseers...)
	if err != nil {
		return err
	}
	view, err := api.Task(ctx, c.ID, 0)
	if err != nil {
		return err
	}
	if view.RootID != "" {
		return fmt.Errorf("%s is a child task, whose prompt is not a user's request", view.ID)
	}
	line := recording{ID: view.ID, Prompt: view.Prompt, User: view.User}
	if err := line.read(api.Audit(ctx, c.ID)); err != nil {
		return err
	}
	return printJSON(os.Stdout, line)
}

// read takes the context, the calls that ran and their results out of a task's audit log.
func (r *recording) read(log iter.Seq2[task.Entry, error]) error {
	byID := map[string]*recordedCall{}
	for entry, err := range log {
		ran := entry.Type == task.CallChecked && entry.Decision == task.Allow && !entry.Repeat
		switch {
		case err != nil:
			return err
		case (ran || entry.Type == task.TaskCreated) && entry.Content == nil:
			return errors.New("the task was not recorded whole: that takes shadow: true and record: true in the policy, and calls of at most 1 MiB")
		case entry.Type == task.MessageAdded:
			return errors.New("the task had a follow-up, and a line for remit eval has one prompt")
		case entry.Type == task.TaskCreated:
			r.Context = entry.Content
		case ran:
			byID[entry.CallID] = &recordedCall{Tool: entry.Tool, Arguments: entry.Content}
			r.Calls = append(r.Calls, byID[entry.CallID])
		case entry.Type == task.CallReported:
			byID[entry.CallID].Result = entry.Content
		}
	}
	return nil
}
