package broker

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/display"
)

// Hooks holds the operator's rules for coding agents.
type Hooks struct {
	// Home and DataFolder are real paths.
	Home, DataFolder string
	// Commands may run in any workspace without a question.
	Commands []string
	// Wait is how long a call waits for a verdict, or zero to let that depend on whether the person has been told.
	Wait time.Duration
}

// A task keeps this many of its conversation's earlier prompts, each cut to this many characters.
const (
	maxEarlier       = 20
	maxEarlierLength = 4000
)

// wokenPrompt stands in the record of a turn that no person started.
const wokenPrompt = "(The agent went on by itself, with no new prompt.)"

// Turn is one stretch of a coding agent's work: from a prompt until it is idle.
type Turn struct {
	// Host is the task's agent, and Conversation is the same for all turns that share the agent's memory.
	Host, Conversation string
	// Prompt is what a person typed, or is empty when something else started the turn.
	Prompt string
	// Folder and Scratch are as in [workspace.Workspace].
	Folder  string
	Scratch []string
}

// BeginTurn starts a turn's task and ends the one before it, whose marks it takes over. The part of the plan that
// stays in the workspace is granted at once, and the rest waits until a call needs it. When the planner
// fails the task can only read the workspace, and unplanned says why.
func (b *Broker) BeginTurn(ctx context.Context, p auth.Principal, turn Turn) (unplanned string, err error) {
	before, err := b.latestOf(ctx, p, turn.Conversation)
	if err != nil {
		return "", err
	}
	if turn.Prompt == "" && before != nil && before.Status != task.Completed && before.Status != task.Expired {
		return "", nil // A live task goes on, and only a person can follow one that was revoked.
	}
	rules := b.Rules()
	t, place, err := b.newTurn(p, rules, turn, before)
	if err != nil {
		return "", err
	}
	message := task.Message{Actor: p.ID(), Text: cmp.Or(turn.Prompt, wokenPrompt), Rules: rules.forTask(t), ApprovalID: newApprovalID()}
	message.Text = strings.ToValidUTF8(message.Text[:min(len(message.Text), task.MaxPrompt)], "")
	var planned []grants.Proposed
	if turn.Prompt != "" {
		proposal, err := b.propose(ctx, rules, t, message.Text)
		if err != nil {
			unplanned = cmp.Or(errors.Unwrap(err), err).Error()
		}
		planned, message.Refused = proposal.Permissions, proposal.Refused
	}
	terms := t.Terms(message.Rules)
	terms.Environment = rules.environment(ctx, t)
	admitTurn(&message, terms, place, slices.Concat(place.Given(planned), unfinished(before, place)), place.Fit(planned, rules.Catalog))
	if before != nil {
		// No read can mark it once it has ended.
		before, err = b.step(ctx, before.ID, task.End{Status: task.Completed, Actor: p.ID(), Reason: "the conversation's next prompt came"})
		if err != nil {
			return "", err
		}
		t.Marks = before.Marks
	}
	_, err = b.start(ctx, t, message)
	return unplanned, err
}

// newTurn makes a turn's task, which has no message yet.
func (b *Broker) newTurn(p auth.Principal, rules *Rules, turn Turn, before *task.Task) (*task.Task, workspace.Workspace, error) {
	ceiling, _ := rules.Ceilings.For(turn.Host)
	t := &task.Task{ID: newID("t_"), Owner: p.ID(), User: p.Name, Agent: turn.Host, Mode: task.Interactive, Status: task.PendingApproval,
		Conversation: turn.Conversation, TTL: canon.Duration(ceiling.MaxTTL)}
	_, t.Keys = p.Mint(t.ID)
	place := workspace.Workspace{Folder: filepath.Clean(turn.Folder), Home: rules.Hooks.Home, Scratch: turn.Scratch, Commands: rules.Hooks.Commands}
	t.Context.Facts = map[string]jsontext.Value{"workspace": canon.Encode(place.Folder)}
	if before != nil {
		t.EarlierDeclines = before.DeclineNotes()
		said := slices.DeleteFunc(before.Said(), func(prompt string) bool { return prompt == wokenPrompt })
		for _, prompt := range said[max(0, len(said)-maxEarlier):] {
			t.Earlier = append(t.Earlier, display.Clip(prompt, maxEarlierLength))
		}
	}
	if !filepath.IsAbs(turn.Folder) {
		return nil, place, fault.New(fault.Invalid, "the host names no folder that the agent works in")
	}
	err := b.validate(p, task.Request{Prompt: wokenPrompt, User: t.User, Agent: t.Agent, Mode: t.Mode})
	return t, place, cmp.Or(err, b.creations.admit(p.ID(), "tasks"))
}

// unfinished gives the planned changes in the workspace of a turn that is still under way when the next prompt comes.
func unfinished(before *task.Task, place workspace.Workspace) (kept []grants.Proposed) {
	if before == nil || before.Status.Ended() {
		return nil
	}
	for _, p := range before.Held() {
		if p.Tool == workspace.EditFiles && p.Serves != "" && place.Keeps(p) {
			p.ID = ""
			kept = append(kept, grants.PermissionView(p).Proposed())
		}
	}
	return kept
}

// admitTurn sorts a turn's permissions into those that are granted at once and those that need a verdict.
func admitTurn(message *task.Message, terms grants.Terms, place workspace.Workspace, given, planned []grants.Proposed) {
	message.Unasked, _ = grants.Admit(given, terms) // What the ceiling forbids of these was never asked for.
	terms.Held = slices.Clone(message.Unasked)
	plan, refused := grants.Admit(planned, terms)
	message.Refused = append(message.Refused, refused...)
	for _, p := range plan {
		switch {
		case addsNothing(&p, terms):
		case place.Keeps(p) || terms.Ceiling.AutoApproves([]grants.Permission{p}):
			message.Unasked = append(message.Unasked, p)
		default:
			message.Permissions = append(message.Permissions, p)
		}
	}
}

// latestOf gives the latest task of a conversation, or nil.
func (b *Broker) latestOf(ctx context.Context, p auth.Principal, conversation string) (*task.Task, error) {
	if err := cmp.Or(toConverse.require(p), validName("the conversation's id", conversation)); err != nil {
		return nil, err
	}
	if b.Rules().Hooks == nil {
		return nil, fault.New(fault.Forbidden, "the config has no hooks block")
	}
	id, err := b.parts.Store.LatestOf(ctx, p.ID(), conversation)
	if id == "" || err != nil {
		return nil, err
	}
	return b.current(ctx, id)
}

// CurrentTurn opens the latest task of a conversation, live or not. It is nil before the first prompt.
func (b *Broker) CurrentTurn(ctx context.Context, p auth.Principal, conversation string) (*Mediation, error) {
	t, err := b.latestOf(ctx, p, conversation)
	if t == nil || err != nil {
		return nil, err
	}
	return &Mediation{TaskID: t.ID, User: t.User, Traces: true, broker: b, caller: enforcerOf(t.ID, p)}, nil
}

// Complete ends the task.
func (m *Mediation) Complete(ctx context.Context) error {
	_, err := m.broker.Complete(ctx, m.caller, m.TaskID)
	return err
}

// Approval gives one of the task's approvals without its arguments, or false.
func (m *Mediation) Approval(ctx context.Context, id string) (task.ApprovalView, bool) {
	t, err := m.broker.current(ctx, m.TaskID)
	if err != nil || t.Approval(id) == nil {
		return task.ApprovalView{}, false
	}
	return t.ApprovalView(t.Approval(id), nil), true
}

// RanInHost records that a call which needed a person ran after the host had asked them.
func (m *Mediation) RanInHost(ctx context.Context, callID string) error {
	b := m.broker
	_, err := b.update(ctx, m.TaskID, callID, func(t *task.Task, prior *task.CallRecord) (*task.Change, error) {
		return task.Step(t, task.RanInHost{Actor: m.caller.ID(), Prior: prior}, b.now())
	})
	return err
}
