package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"time"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/config"
)

type tasksCommands struct {
	Create   createTask   `cmd:"" help:"Plan a task from a prompt."`
	Child    childTask    `cmd:"" help:"Start a child task, which can do nothing that its parent cannot."`
	List     listTasks    `cmd:"" help:"List tasks, newest first."`
	Show     showTask     `cmd:"" help:"Show a task and its permissions."`
	Message  messageTask  `cmd:"" help:"Plan the user's next message."`
	Check    checkCall    `cmd:"" help:"Check a call as the task's agent would. It counts against the budget."`
	Complete completeTask `cmd:"" help:"End a task whose work is done."`
	Revoke   revokeTask   `cmd:"" help:"End a task at once, or all of a user's or an agent's."`
	Audit    auditTask    `cmd:"" help:"Read a task's audit log."`
	Record   recordTask   `cmd:"" help:"Print a task that ran in shadow mode as a line for remit eval."`
}

// overseers are the roles that look after tasks, the widest first.
var overseers = []auth.Role{auth.Admin, auth.Orchestrator, auth.Approver}

// taskFlags describe a new task.
type taskFlags struct {
	User    string         `short:"u" help:"Whose task it is (default: your login name)."`
	Agent   string         `help:"The agent that will do it."`
	Mode    task.Mode      `enum:"interactive,autonomous" default:"interactive" help:"interactive asks the user; autonomous never does."`
	TTL     canon.Duration `placeholder:"15m" help:"How long the permissions last."`
	Context string         `placeholder:"FILE" help:"A YAML or JSON file of trusted facts, or - for standard input."`
	Plan    string         `placeholder:"FILE" help:"A saved plan to use in place of the model's, or - for standard input."`
}

func (f taskFlags) request(prompt string) (task.Request, error) {
	if err := oneDash(prompt, f.Context, f.Plan); err != nil {
		return task.Request{}, err
	}
	prompt, err := readText("the prompt", prompt)
	if err != nil {
		return task.Request{}, err
	}
	req := task.Request{Prompt: prompt, User: cmp.Or(f.User, config.LocalUser()), Agent: f.Agent, Mode: f.Mode, TTL: f.TTL}
	err = decodeFile(f.Context, &req.Context)
	if err == nil {
		req.Permissions, err = readPlan(f.Plan)
	}
	return req, err
}

// readPlan reads a saved plan, and gives nil for an empty path. A plan is a list of
// permissions, alone or under the key permissions.
func readPlan(path string) ([]grants.Proposed, error) {
	if path == "" {
		return nil, nil
	}
	doc, err := openDocument(path)
	if err != nil {
		return nil, err
	}
	var saved struct {
		Permissions []grants.Proposed `json:"permissions"`
		// A plan may be saved with the rest of a task.
		Rest map[string]jsontext.Value `json:",embed"`
	}
	var into any = &saved
	if doc.JSON.Kind() == '[' {
		into = &saved.Permissions
	}
	if err := doc.Decode(into); err != nil {
		return nil, err
	}
	if saved.Permissions == nil {
		return nil, fmt.Errorf("%s: a saved plan is a list of permissions, alone or under the key permissions", doc.Name)
	}
	return saved.Permissions, nil
}

// decodeFile reads a YAML or JSON file, unless its path is empty.
func decodeFile(path string, into any) error {
	if path == "" {
		return nil
	}
	doc, err := openDocument(path)
	if err != nil {
		return err
	}
	inPlan := func(place jsontext.Pointer) bool { return jsontext.Pointer("/permissions").Contains(place) }
	if err := doc.RequireValues(inPlan); err != nil {
		return err
	}
	return doc.Decode(into)
}

type createTask struct {
	remote
	taskFlags
	Prompt string `arg:"" help:"What the user asked for, or - to read it from standard input."`
}

func (c createTask) Run(ctx context.Context, g *globals) error {
	req, err := c.request(c.Prompt)
	if err != nil {
		return err
	}
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	created, err := api.Create(ctx, req, "")
	return show(g, created, err, terminal.Created)
}

type listTasks struct {
	remote
	Status string `help:"Only tasks with this status, such as active."`
	User   string `short:"u" help:"Only this user's tasks."`
	Agent  string `help:"Only this agent's tasks."`
	Parent string `placeholder:"ID" help:"Only this task's children."`
	Search string `placeholder:"WORDS" help:"Only tasks with these words in their prompt or follow-ups."`
	Target string `placeholder:"VALUE" help:"Only tasks that acted on this address, URL, path or id, or tried to."`
	Limit  int    `default:"50" help:"At most this many; 0 for all."`
}

func (c listTasks) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, overseers...)
	if err != nil {
		return err
	}
	q := task.Query{Status: c.Status, User: c.User, Agent: c.Agent, ParentID: c.Parent, Search: c.Search, Target: c.Target}
	return showList(g, api.Tasks(ctx, q), c.Limit, "There are no tasks.", terminal.TaskLine)
}

// oneTask holds the arguments of a command about an existing task.
type oneTask struct {
	remote
	ID string `arg:"" help:"The task's id."`
}

type showTask struct {
	oneTask
	Wait time.Duration `placeholder:"30s" help:"Wait this long for the verdict on its plan."`
}

func (c showTask) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, overseers...)
	if err != nil {
		return err
	}
	view, err := api.Task(ctx, c.ID, c.Wait)
	return show(g, view, err, terminal.Task)
}

type messageTask struct {
	oneTask
	Prompt string `arg:"" help:"What the user said next, or - to read it from standard input."`
	Plan   string `placeholder:"FILE" help:"A saved plan to use in place of the model's, or - for standard input."`
}

func (c messageTask) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	if err := oneDash(c.Prompt, c.Plan); err != nil {
		return err
	}
	prompt, err := readText("the prompt", c.Prompt)
	if err != nil {
		return err
	}
	plan, err := readPlan(c.Plan)
	if err != nil {
		return err
	}
	view, err := api.AddPlannedMessage(ctx, c.ID, prompt, plan)
	return show(g, view, err, terminal.Task)
}

type checkCall struct {
	oneTask
	Tool      string        `arg:"" help:"The tool's name."`
	Arguments string        `arg:"" default:"{}" help:"The call's arguments, as JSON, or - to read them from standard input."`
	Wait      time.Duration `placeholder:"30s" help:"Wait this long for a verdict."`
}

func (c checkCall) Run(ctx context.Context, g *globals) error {
	arguments, err := readText("the arguments", c.Arguments)
	if err != nil {
		return err
	}
	if _, err := canon.Parse([]byte(arguments)); err != nil {
		return fmt.Errorf("the arguments: %w", err)
	}
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	d, err := api.Check(ctx, c.ID, task.CheckRequest{Tool: c.Tool, Arguments: jsontext.Value(arguments)}, c.Wait)
	if err := show(g, d, err, terminal.Decision); err != nil || d.Decision == task.Allow {
		return err
	}
	return exitStatus(2)
}

type completeTask struct{ oneTask }

func (c completeTask) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	view, err := api.Complete(ctx, c.ID)
	return show(g, view, err, terminal.Status)
}

type revokeTask struct {
	remote
	ID    string `arg:"" optional:"" help:"The task's id."`
	User  string `short:"u" help:"Revoke every live task of this user."`
	Agent string `help:"Revoke every live task of this agent."`
}

func (c revokeTask) Run(ctx context.Context, g *globals) error {
	whose := task.Revocation{User: c.User, Agent: c.Agent}
	if (c.ID == "") == (whose == task.Revocation{}) {
		return errors.New("give either a task's id, or --user, --agent or both")
	}
	api, err := c.connect(g, overseers...)
	if err != nil {
		return err
	}
	if c.ID == "" {
		ended, err := api.RevokeAll(ctx, whose)
		return show(g, ended, err, revoked)
	}
	view, err := api.Revoke(ctx, c.ID)
	return show(g, view, err, terminal.Status)
}

type auditTask struct {
	oneTask
	Descendants bool `help:"Add the entries of its child tasks, and theirs."`
}

func (c auditTask) Run(ctx context.Context, g *globals) error {
	api, err := c.connect(g, overseers...)
	if err != nil {
		return err
	}
	if c.Descendants {
		return showList(g, api.FamilyAudit(ctx, c.ID), 0, "", func(e task.Entry) string { return e.TaskID + "  " + terminal.Entry(e) })
	}
	return showList(g, api.Audit(ctx, c.ID), 0, "", terminal.Entry)
}
