package upstream

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// exitLimit is how long a server has to exit once its input is closed.
const exitLimit = time.Second

// process is a running command. The SDK's CommandTransport is not used, because it cannot
// kill the command's children.
type process struct {
	cmd    *exec.Cmd
	output *output
	// watchdog is nil on a machine with no shell.
	watchdog *watchdog
	stdin    io.WriteCloser
	stdout   *os.File
	// exited closes when the process has gone and its error output has been read.
	exited   chan struct{}
	stopping sync.Once
}

func startProcess(server endpoint, log *slog.Logger) (*process, error) {
	e := &expander{server: server}
	cmd, err := e.command()
	if err != nil {
		return nil, err
	}
	if err := server.prepareFolder(); err != nil {
		return nil, cannotStart(err)
	}
	errorOutput, stderr := io.Pipe()
	cmd.Stderr = stderr
	cmd.WaitDelay = exitLimit
	p := &process{cmd: cmd, output: &output{log: log, secrets: e.secrets}, exited: make(chan struct{})}
	if err := p.launch(log); err != nil {
		return nil, e.secrets.hideIn(cannotStart(err))
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the status.
		_ = stderr.Close()
		// A grandchild may hold the output open. The deadline leaves time to read what was written.
		_ = p.stdout.SetReadDeadline(time.Now().Add(exitLimit))
	}()
	go func() {
		p.readErrorOutput(bufio.NewReader(errorOutput))
		_, _ = io.Copy(io.Discard, errorOutput)
		close(p.exited)
	}()
	return p, nil
}

// command gives the endpoint's command, with paths that do not depend on the folder that it runs in.
func (e *expander) command() (*exec.Cmd, error) {
	words, err := e.words(e.server.Command)
	if err != nil {
		return nil, err
	}
	if e.server.workDir != e.server.catalogDir {
		words = AbsoluteCommand(words, e.server.catalogDir)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = e.server.workDir
	cmd.Env, err = e.environment()
	return cmd, err
}

// launch starts the command. It makes the pipes itself, because the watchdog needs the input's
// other end, and Wait would close the output before the last reply is read.
func (p *process) launch(log *slog.Logger) error {
	input, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	stdout, output, err := os.Pipe()
	if err != nil {
		_ = stdin.Close()
		return err
	}
	defer output.Close()
	p.stdin, p.stdout = stdin, stdout
	p.cmd.Stdin, p.cmd.Stdout = input, output
	// A process group of its own lets us kill the server that a launcher such as npx starts.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if dog, err := startWatchdog(input); err == nil {
		p.watchdog = dog
		p.cmd.SysProcAttr.Pgid = dog.cmd.Process.Pid
	} else if os.Getpid() != 1 { // The end of a container's first process ends all the others.
		log.Warn("the server has no watchdog, and may outlive Remit", "error", err)
	}
	if err := p.cmd.Start(); err != nil {
		if p.watchdog != nil {
			p.watchdog.release()
		}
		return errors.Join(err, stdin.Close(), stdout.Close())
	}
	return nil
}

func (p *process) readErrorOutput(stderr *bufio.Reader) {
	for {
		line, whole, err := readLine(stderr, 1<<20)
		if whole {
			p.output.add(line)
		}
		if err != nil {
			return
		}
	}
}

// stop closes the server's input and gives it the grace period to exit. It then kills the
// server's process group.
func (p *process) stop(grace time.Duration) {
	p.stopping.Do(func() {
		_ = p.stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
		if p.watchdog != nil {
			p.watchdog.release()
		}
		_ = syscall.Kill(-cmp.Or(p.cmd.SysProcAttr.Pgid, p.cmd.Process.Pid), syscall.SIGKILL)
		_ = p.cmd.Process.Kill() // It may have left the group.
		<-p.exited
		_ = p.stdout.Close()
	})
}
