// Remit is a permission broker for AI agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	_ "github.com/remit/remit/cmd/remit/earlyhook" // It serves `remit hook` before main.
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/hookclient"
)

// globals are the flags of every command.
type globals struct {
	Config string `short:"c" env:"REMIT_CONFIG" placeholder:"FILE" help:"The config file (default: remit.yaml, or else ~/.remit/remit.yaml)."`
	JSON   bool   `help:"Print JSON for programs."`
}

type commands struct {
	globals

	Init      initCommand       `cmd:"" help:"Write a working remit.yaml with a sample catalog, or with those of the MCP servers that you already use."`
	Setup     setupCommand      `cmd:"" help:"Put Remit inside Claude Code, Codex, Gemini CLI or Cursor, or take it out."`
	Connect   connectCommand    `cmd:"" help:"Sign in to the servers that need your account, or disconnect one."`
	Doctor    doctorCommand     `cmd:"" help:"Test the config, coding agents' hooks, the stores, the upstreams and the model."`
	Serve     serveCommand      `cmd:"" help:"Run the service."`
	Service   serviceCommands   `cmd:"" help:"Start or stop the local service that coding agents' hooks call."`
	Console   consoleCommand    `cmd:"" help:"Open the local service's console in a browser, signed in."`
	Hook      hookCommand       `cmd:"" help:"Answer a coding agent's hook. The agent runs this, once it is set up."`
	Plan      planCommand       `cmd:"" help:"Show what a prompt would be granted, without starting a task."`
	Eval      evalCommand       `cmd:"" help:"Score a model and a catalog on labelled tasks."`
	Run       runCommand        `cmd:"" help:"Run an agent's command as one task, behind the gateway."`
	Bridge    bridgeCommand     `cmd:"" help:"Serve the gateway on standard input and output, for MCP clients that speak only stdio."`
	Catalog   catalogCommands   `cmd:"" aliases:"catalogs" help:"Draft a catalog of tools, and watch it for drift."`
	Tasks     tasksCommands     `cmd:"" aliases:"task" help:"Create, list, show and revoke tasks."`
	Approvals approvalsCommands `cmd:"" aliases:"approval" help:"Watch and decide approvals."`
	Audit     auditCommands     `cmd:"" help:"Read the audit log across tasks."`

	Backup       backupCommand     `cmd:"" help:"Copy the embedded database, while the service runs or not."`
	Restore      restoreCommand    `cmd:"" help:"Fill a data folder that has no database from a backup, with its live tasks revoked."`
	ResetStore   resetStoreCommand `cmd:"" help:"Revoke every live task, so that the database can be used with another OpenFGA store. Stop the service first."`
	RotateTokens rotateCommand     `cmd:"" help:"Replace the tokens that the first start made."`
	Openfga      openFGACommand    `cmd:"" help:"Print the module to add to your own OpenFGA model."`

	Version    versionCommand               `cmd:"" help:"Print the version."`
	Completion kongplete.InstallCompletions `cmd:"" help:"Print the line that makes your shell complete remit's commands."`
}

// localConfig is the config of the working folder.
const localConfig = "remit.yaml"

// defaultConfig gives the working folder's config, or the user's where there is only that.
// Setup makes the user's where there is neither, and init always makes the folder's.
func defaultConfig(command string) string {
	users, err := hookclient.UserConfig()
	if err != nil || command == "init" || exists(localConfig) {
		return localConfig
	}
	if command == "setup" || exists(users) {
		return users
	}
	return localConfig
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	var cli commands
	parser := kong.Must(&cli, kong.Name("remit"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("Remit gives an AI agent the permissions that one task needs, for as long as the task runs."),
		kong.BindTo(ctx, (*context.Context)(nil)))
	kongplete.Complete(parser)
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	parser.FatalIfErrorf(err)
	if cli.Config == "" {
		cli.Config = defaultConfig(parsed.Selected().Name)
	}
	err = parsed.Run(&cli.globals)
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "remit:", display.Visible(line))
		}
		os.Exit(1)
	}
}
