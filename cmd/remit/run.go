package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
)

// exitLimit is how long an interrupted command has to end before it is killed.
const exitLimit = 5 * time.Second

type runCommand struct {
	remote
	taskFlags
	waitFlag
	Ask     *bool    `negatable:"" help:"Read verdicts from standard input, which the command then does not get (default: ask on the terminal, if there is one)."`
	KeepEnv []string `placeholder:"NAME" help:"Give the command this variable although Remit uses it too, such as the model's key."`
	Prompt  string   `arg:"" help:"What the user asked for, or - to read it from standard input."`
	Command []string `arg:"" help:"The agent's command, after --."`
}

func (c runCommand) Run(ctx context.Context, g *globals) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	if c.asksOnStdin() && slices.Contains([]string{c.Prompt, c.Plan, c.Context}, dash) {
		return errors.New("--ask reads verdicts from standard input, so no argument can be -")
	}
	if _, err := exec.LookPath(c.Command[0]); err != nil {
		return err
	}
	conf, err := config.Load(g.Config)
	if errors.Is(err, fs.ErrNotExist) && c.URL != "" {
		conf = nil
	} else if err != nil {
		return err
	}
	if c.URL == "" {
		var stopService func()
		c.URL, stopService, err = ensureService(ctx, conf)
		if err != nil {
			return err
		}
		defer stopService()
	}
	return c.runTask(ctx, g, conf)
}

// ensureService gives the URL of the config's service. When none is running, it
// runs one in this process until stop is called.
func ensureService(ctx context.Context, conf *config.Config) (url string, stop func(), err error) {
	url = conf.URL()
	if err := client.New(url, "").Ready(ctx); !errors.Is(err, syscall.ECONNREFUSED) {
		return url, func() {}, nil
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	s, err := service.Open(ctx, conf, log, nil)
	if err != nil {
		return "", nil, err
	}
	// It outlasts an interrupt, since the task must still be ended.
	serving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := s.Run(serving); err != nil {
			log.Error("the service has stopped", "error", err)
		}
	}()
	s.AwaitServers(ctx) // A server that is still being downloaded would be stopped with the task.
	return s.URL, func() { cancel(); <-done; s.Close() }, nil
}

func (c runCommand) runTask(ctx context.Context, g *globals, conf *config.Config) error {
	api, err := c.connect(g, auth.Orchestrator)
	if err != nil {
		return err
	}
	env, err := c.environment(ctx, conf, api.Token)
	if err != nil {
		return err
	}
	serviceURL := strings.TrimSuffix(api.URL, "/")
	gatewayURL, err := c.gatewayURL(serviceURL + "/mcp")
	if err != nil {
		return err
	}
	noteEmptyCatalogs(ctx, conf)
	approver := c.findApprover(conf)
	req, err := c.request(c.Prompt)
	if err != nil {
		return err
	}
	created, err := api.Create(ctx, req, "")
	if err != nil {
		return err
	}
	if created.Status != task.PendingApproval {
		fmt.Fprintln(os.Stderr, terminal.Task(created.View))
	}
	stopAsking := c.askAbout(ctx, api, approver, created.View)
	err = api.Supervise(ctx, created, func(ctx context.Context, _ *client.Guard) error {
		return c.execute(ctx, append(env, taskVariables(serviceURL, gatewayURL, created)...), func() {
			_, _ = api.Revoke(context.WithoutCancel(ctx), created.ID) // Supervise tries again, and reports.
		})
	})
	stopAsking()
	view, readErr := api.Task(context.WithoutCancel(ctx), created.ID, 0)
	if readErr != nil || !view.Status.Ended() {
		return fmt.Errorf("the task %s may not have ended; it expires by itself: %s", created.ID, fmt.Sprint(cmp.Or(readErr, err)))
	}
	fmt.Fprintln(os.Stderr, terminal.Status(view))
	if _, denied := errors.AsType[*client.DeniedError](err); denied {
		return exitStatus(1)
	}
	if ctx.Err() != nil {
		return exitStatus(128 + int(syscall.SIGINT))
	}
	return err
}

// execute runs the command. On an interrupt it revokes first, so that the
// command can do nothing more while it ends.
func (c runCommand) execute(ctx context.Context, env []string, revoke func()) error {
	cmd := exec.CommandContext(ctx, c.Command[0], c.Command[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, os.Stdout, os.Stderr, exitLimit
	if !c.asksOnStdin() {
		cmd.Stdin = os.Stdin
	}
	cmd.Cancel = func() error {
		revoke()
		return cmd.Process.Signal(syscall.SIGTERM)
	}
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(exit.ExitCode())
}
