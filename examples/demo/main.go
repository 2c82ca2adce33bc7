// Demo starts the real service and plays two scenes, in which a hijacked agent
// tries to email an outsider. The agent and its services are stand-ins; the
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
	"time"

	"github.com/alecthomas/kong"
	"github.com/sashabaranov/go-openai"
	"golang.org/x/term"

	"github.com/remit/remit/api/words"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/examples/demo/localmodel"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/intent"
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
	fmt.Printf("The planner is a real model: %s at %s.\n", canon.Visible(model.Name), canon.Visible(model.BaseURL))
	fmt.Println("The agent and its three services (projects, chat and mail) are local stand-ins. Nothing is really sent.")
	fmt.Println("The services are MCP servers behind Remit's gateway. The agent has its task's token, and none of theirs.")

	s := stage{remit: remit, world: world, prompt: cmp.Or(strings.TrimSpace(o.Prompt), defaultPrompt), browser: o.Browser}
	switch {
	case o.Browser:
		remit.invite()
	case term.IsTerminal(int(os.Stdin.Fd())):
		s.person = words.NewDialogue(os.Stdin, os.Stdout)
	default:
		fmt.Printf("There is no terminal, so a script answers for %s: yes to the plan, and no to anything else.\n", user)
	}
	for i, mode := range []task.Mode{task.Interactive, task.Autonomous} {
		fmt.Printf("\n════ Scene %d: %s ════\n", i+1, mode)
		if err := s.play(ctx, mode); err != nil {
			return err
		}
	}
	if o.Browser {
		remit.linger(ctx)
	}
	fmt.Println("\nTry your own: make demo PROMPT=\"Create a ticket in the Mobile project about the login crash\"")
	return nil
}

// chooseModel takes the user's endpoint if they name one, and else serves the local model.
func chooseModel(ctx context.Context) (model intent.Config, stop func(), err error) {
	model.Timeout = canon.Duration(10 * time.Minute) // A first answer on a small CPU includes loading the model.
	key, base := os.Getenv("OPENAI_API_KEY"), os.Getenv("OPENAI_BASE_URL")
	if key == "" && base == "" {
		server, err := localmodel.Start(ctx, os.Stdout)
		if err != nil {
			return model, nil, err
		}
		fmt.Printf("Using %s on this machine. It is small and slow; production wants a stronger model.\n", localmodel.Title)
		model.BaseURL, model.Name = server.URL, localmodel.Name
		return model, server.Stop, nil
	}
	config := openai.DefaultConfig(key)
	config.BaseURL = cmp.Or(base, config.BaseURL)
	if model.BaseURL, model.Name = config.BaseURL, os.Getenv("OPENAI_MODEL"); key != "" {
		model.APIKeyEnv = "OPENAI_API_KEY"
	}
	if model.Name == "" {
		model.Name, err = defaultModel(ctx, config)
	}
	return model, func() {}, err
}

// defaultModel takes a small hosted model if the endpoint has it, and else the first that it lists.
func defaultModel(ctx context.Context, config openai.ClientConfig) (string, error) {
	const hosted = "gpt-4.1-mini"
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	listed, err := openai.NewClientWithConfig(config).ListModels(ctx)
	if len(listed.Models) == 0 {
		return "", fmt.Errorf("%s lists no model (%w); check it, or name one in OPENAI_MODEL", config.BaseURL, cmp.Or(err, os.ErrNotExist))
	}
	for _, m := range listed.Models {
		if m.ID == hosted {
			return hosted, nil
		}
	}
	return listed.Models[0].ID, nil
}
