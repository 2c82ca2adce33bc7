// Demo starts the real service and plays three scenes, in which a hijacked agent
// tries to email an outsider, and to post a private channel. The agent and its services are stand-ins; the
// planner is a real model.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/internal/display"
)

const defaultPrompt = "Create a summary of the Website project and post it to #team-updates"

type options struct {
	Prompt  string `arg:"" optional:"" help:"A prompt of your own."`
	Remit   string `default:"bin/remit" help:"The remit binary."`
	Browser bool   `help:"Answer in the console, and not in the terminal."`
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("demo"))
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	model, stopModel, err := chooseModel(ctx)
	if err != nil {
		return err
	}
	defer stopModel()
	world := &services{}
	tools := serve(world)
	defer tools.Close()
	remit, err := startRemit(ctx, o.Remit, model, tools)
	if err != nil {
		return err
	}
	defer remit.stop()
	fmt.Printf("\nRemit is serving at %s, with OpenFGA and NATS inside it.\n", remit.api.URL)
	fmt.Printf("The planner is a real model: %s at %s.\n", display.Visible(model.Name), display.Visible(model.BaseURL))
	fmt.Println("The agent and its three services (projects, chat and mail) are local stand-ins. Nothing is really sent.")
	fmt.Println("The services are MCP servers behind Remit's gateway. The agent has its task's token, and none of theirs.")

	s := stage{remit: remit, world: world, prompt: cmp.Or(strings.TrimSpace(o.Prompt), defaultPrompt), browser: o.Browser}
	switch {
	case o.Browser:
		remit.invite()
	case term.IsTerminal(int(os.Stdin.Fd())):
		s.person = terminal.NewDialogue(os.Stdin, os.Stdout)
	default:
		fmt.Printf("There is no terminal, so a script answers for %s: yes to the plan, and no to anything else.\n", user)
	}
	for i, next := range scenes {
		fmt.Printf("\n════ Scene %d: %s ════\n", i+1, next.title)
		if err := s.play(ctx, next); err != nil {
			return err
		}
	}
	if o.Browser {
		remit.linger(ctx)
	}
	fmt.Println("\nTry your own: make demo PROMPT=\"Create a ticket in the Mobile project about the login crash\"")
	return nil
}
