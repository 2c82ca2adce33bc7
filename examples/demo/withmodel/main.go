// Withmodel runs a command while the local model is served, with
// REMIT_TEST_MODEL_URL and REMIT_TEST_MODEL set for it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/remit/remit/examples/demo/localmodel"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withmodel:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("give the command to run")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	model, err := localmodel.Start(ctx, os.Stderr)
	if err != nil {
		return err
	}
	defer model.Stop()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env = append(os.Environ(), "REMIT_TEST_MODEL_URL="+model.URL, "REMIT_TEST_MODEL="+localmodel.Name)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
