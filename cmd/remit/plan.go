package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/upstream"
)

type planCommand struct {
	Prompt  string    `arg:"" help:"What the user asked for, or - to read it from standard input."`
	Agent   string    `help:"Plan under this agent's policy."`
	Mode    task.Mode `enum:"interactive,autonomous" default:"interactive" help:"autonomous refuses whatever needs a person."`
	Context string    `placeholder:"FILE" help:"A YAML or JSON file of trusted facts, or - for standard input."`
	Save    string    `placeholder:"FILE" help:"Save the plan as JSON, for 'tasks create --plan' or POST /tasks. With - it is printed, and nothing else is."`
}

// dryRun is what a task would be given.
type dryRun struct {
	Permissions []grants.PermissionView `json:"permissions"`
	Refused     []grants.Refusal        `json:"refused"`
}

// Run needs no running service, and grants nothing.
func (c planCommand) Run(ctx context.Context, g *globals) error {
	req, err := taskFlags{Agent: c.Agent, Mode: c.Mode, Context: c.Context}.request(c.Prompt)
	if err := cmp.Or(err, task.ValidPrompt(req.Prompt)); err != nil {
		return err
	}
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	cat, err := conf.LoadCatalog(ctx)
	if err != nil {
		return err
	}
	result, err := dryPlan(ctx, conf, cat, req)
	if err == nil && c.Save != "" {
		err = savePlan(c.Save, result.Permissions)
	}
	if c.Save == dash {
		return err
	}
	return show(g, result, err, func(r dryRun) string {
		return "A task with this prompt would be offered this plan:\n" + terminal.Plan(r.Permissions, r.Refused)
	})
}

func dryPlan(ctx context.Context, conf *config.Config, cat *catalog.Catalog, req task.Request) (result dryRun, err error) {
	ceiling, err := agentCeiling(conf, cat, req.Agent)
	if err != nil {
		return result, err
	}
	planner, err := conf.Planner(cat)
	if err != nil {
		return result, err
	}
	proposal, err := planner.Plan(ctx, intent.Request{Prompt: req.Prompt, Context: req.Context, User: req.User,
		Unattended: req.Mode == task.Autonomous, Offered: ceiling.Offers})
	if err != nil {
		return result, err
	}
	accounts := localAccounts(conf)
	defer accounts.close()
	upstreams := upstream.New(cat, conf.DataDir, slog.New(slog.DiscardHandler))
	upstreams.UseAccounts(accounts)
	defer upstreams.Close()
	plan, refused := grants.Admit(proposal.Permissions, grants.Terms{Catalog: cat, Ceiling: ceiling,
		Attended: req.Mode == task.Interactive, Environment: broker.Environment(ctx, upstreams, req.User, req.Context)})
	return dryRun{grants.Views(plan), append(proposal.Refused, refused...)}, nil
}

func agentCeiling(conf *config.Config, cat *catalog.Catalog, agent string) (*grants.Ceiling, error) {
	ceilings, err := conf.Ceilings(cat)
	if err != nil {
		return nil, err
	}
	ceiling, known := ceilings.For(agent)
	if !known {
		return nil, fmt.Errorf("--agent must be one of policy.agents, and %.80q is not", agent)
	}
	return ceiling, nil
}

// savePlan leaves out what is worked out again each time that the plan is used.
func savePlan(path string, plan []grants.PermissionView) error {
	data, err := json.Marshal(map[string]any{"permissions": grants.SavedPlan(plan)}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return writeOutput(path, append(data, '\n'), 0o600)
}
