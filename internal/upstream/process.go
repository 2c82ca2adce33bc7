package upstream

import (
	"bufio"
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
	stdin  io.WriteCloser
	stdout *os.File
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
	// A process group of its own lets us kill the server that a launcher such as npx starts.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p := &process{cmd: cmd, output: &output{log: log, secrets: e.secrets}, exited: make(chan struct{})}
	if err := p.launch(); err != nil {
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

// launch starts the command. It makes the output pipe itself, because Wait would close the
// one from StdoutPipe before the last reply is read.
func (p *process) launch() error {
	ourEnd, theirEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirEnd.Close()
	p.stdout = ourEnd
	p.cmd.Stdout = theirEnd
	p.stdin, err = p.cmd.StdinPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = ourEnd.Close()
	}
	return err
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
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		<-p.exited
		_ = p.stdout.Close()
	})
}
