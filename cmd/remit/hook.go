package main

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/ondemand"
)

// hookCommand is here for the help. Package earlyhook serves it before the arguments are parsed.
type hookCommand struct {
	Host string `arg:"" enum:"claude,codex,gemini,cursor" help:"claude, codex, gemini or cursor."`
}

func (c hookCommand) Run(g *globals) error {
	return exitStatus(hookclient.Main([]string{"hook", c.Host, "--config", g.Config}))
}

type serviceCommands struct {
	Start  startService  `cmd:"" help:"Start the service in the background, unless it runs. Hooks do this by themselves."`
	Stop   stopService   `cmd:"" help:"Stop the service. The next prompt or call starts it again."`
	Status serviceStatus `cmd:"" help:"Say whether the service runs, and where."`
}

type startService struct {
	Renew bool `default:"true" negatable:"" help:"Replace a service that has an older config or program, or another key for the model."`
}

func (c startService) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	if err := ondemand.Start(ctx, conf, c.Renew); err != nil {
		return err
	}
	return showService(g, conf)
}

type stopService struct{}

func (stopService) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	if _, err := ondemand.Stop(ctx, conf); err != nil {
		return err
	}
	return showService(g, conf)
}

type serviceStatus struct{}

func (serviceStatus) Run(g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	return showService(g, conf)
}

// serviceState has more than Running only for a service that was started on demand.
type serviceState struct {
	Running bool   `json:"running"`
	PID     int    `json:"pid,omitzero"`
	URL     string `json:"url,omitempty"`
	Log     string `json:"log,omitempty"`
}

func showService(g *globals, conf *config.Config) error {
	state := serviceState{Running: conf.HookFolder().IsServed()}
	if card, found := conf.HookFolder().Card(); found && state.Running {
		state.PID, state.URL, state.Log = card.PID, conf.URL(), ondemand.LogFile(conf)
	}
	return show(g, state, nil, func(s serviceState) string {
		switch {
		case !s.Running:
			return "The local service is not running."
		case s.PID == 0:
			return "The local service is running, and was started by hand."
		default:
			return fmt.Sprintf("The local service is running at %s, as process %d. Its log is %s.", s.URL, s.PID, s.Log)
		}
	})
}
