// Package hookclient is `remit hook`: it passes a hook's input to the local service, over the
// socket in the data folder, and fails closed.
//
// It runs before the program's slow packages are initialised, which holds only while it imports
// nothing that is initialised after them. So it does without net, net/http and os/exec.
package hookclient

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// Deadline is how long a hook may take. It is below the timeout that setup gives the hosts, which run the call once that passes.
	Deadline = 110 * time.Second
	// MaxInput has room for a call that writes a large file, and for its result.
	MaxInput = 32 << 20
	// stopStatus is the exit status on which every host stops a prompt or a call, given a reason.
	stopStatus = 2
)

// variables are those of the hook's environment that the service is told.
var variables = []string{"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_TMPDIR", "CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR",
	"CODEX_HOME", "GEMINI_PROJECT_DIR", "GEMINI_CLI_HOME", "CURSOR_PROJECT_DIR", "CURSOR_VERSION", "HOME", "TMPDIR"}

// Main serves one hook for the program's arguments, and gives the exit status.
func Main(args []string) int {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
	h := &hook{args: args, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return h.run(signals, time.After(Deadline))
}

// hook is one run of the command.
type hook struct {
	args           []string
	stdin          io.Reader
	stdout, stderr io.Writer
	// stopsNothing is set once the input is known to be only news. To fail then would keep the agent going.
	stopsNothing atomic.Bool
}

func (h *hook) run(signals <-chan os.Signal, deadline <-chan time.Time) (status int) {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the hook failed: %v", cause)
			}
		}()
		done <- h.relay()
	}()
	var err error
	select {
	case err = <-done:
	case received := <-signals:
		err = fmt.Errorf("the hook got a signal: %v", received)
	case <-deadline:
		err = fmt.Errorf("there was no answer in %v", Deadline)
	}
	if err == nil || h.stopsNothing.Load() {
		return 0
	}
	fmt.Fprintln(h.stderr, "Remit could not check this, so it is stopped:", oneLine(err.Error()))
	fmt.Fprintln(h.stderr, "Run `remit doctor` in a terminal to find out more.")
	return stopStatus
}

func (h *hook) relay() error {
	input, err := io.ReadAll(io.LimitReader(h.stdin, MaxInput+1))
	if err != nil {
		return err
	}
	event := eventOf(input)
	h.stopsNothing.Store(event == news)
	switch {
	case len(input) > MaxInput:
		return fmt.Errorf("the hook's input is over %d MiB", MaxInput>>20)
	case event == unnamed:
		return errors.New("the hook's input is not a JSON object with a hook_event_name")
	}
	command, err := parseCommand(h.args)
	if err != nil {
		return err
	}
	output, err := command.send(event, input)
	if err != nil {
		return err
	}
	_, err = h.stdout.Write(output)
	return err
}

// send has the service answer an event. Only an event that can be stopped starts the service.
func (c command) send(event event, input []byte) ([]byte, error) {
	folder, err := FolderOf(c.config)
	if err != nil {
		return nil, err
	}
	if event == news {
		return c.post(folder, input)
	}
	if _, err := os.Stat(c.config); err != nil {
		return nil, fmt.Errorf("its config cannot be read (%w); put it back, or run `remit setup %s`", err, c.host)
	}
	// A service is replaced only at a prompt, when this conversation has no call under way.
	if event != prompt || !folder.IsOutdated(c.config) {
		output, err := c.post(folder, input)
		if !errors.Is(err, ErrNoService) {
			return output, err
		}
	}
	if err := startService(c.config, event == prompt); err != nil {
		return nil, err
	}
	return c.post(folder, input)
}

func (c command) post(folder Folder, input []byte) ([]byte, error) {
	token, err := os.ReadFile(folder.TokenFile())
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%w: %w", ErrNoService, err)
	}
	if err != nil {
		return nil, err
	}
	return folder.Post(Request{Path: "/hooks/" + c.host, Token: string(token), Variables: variables, Body: input})
}
