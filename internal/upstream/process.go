package upstream

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/remit/remit/internal/display"
)

// exitLimit is how long a server has to exit once its input is closed.
const exitLimit = time.Second

// process is a running command. The SDK's CommandTransport is not used, because it cannot
// kill the command's children.
type process struct {
	cmd    *exec.Cmd
	log    *slog.Logger
	stdin  io.WriteCloser
	stdout *os.File
	// exited closes when the process has gone and its error output has been read.
	exited chan struct{}
	// lastErrorLine may be read once exited has closed.
	lastErrorLine string
	stopping      sync.Once
}

func startProcess(server endpoint, log *slog.Logger) (*process, error) {
	env, secrets, err := server.environment()
	if err != nil {
		return nil, err
	}
	if err := server.prepareFolder(); err != nil {
		return nil, cannotStart(err)
	}
	errorOutput, stderr := io.Pipe()
	cmd := exec.Command(server.Command[0], server.Command[1:]...)
	cmd.Env = env
	cmd.Dir = server.workDir
	cmd.Stderr = stderr
	cmd.WaitDelay = exitLimit
	// A process group of its own lets us kill the server that a launcher such as npx starts.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p := &process{cmd: cmd, log: log, exited: make(chan struct{})}
	if err := p.launch(); err != nil {
		return nil, cannotStart(err)
	}
	go func() {
		_ = cmd.Wait() // describeExit reports the status.
		_ = stderr.Close()
		// A grandchild may hold the output open. The deadline leaves time to read what was written.
		_ = p.stdout.SetReadDeadline(time.Now().Add(exitLimit))
	}()
	go func() {
		p.logErrorOutput(bufio.NewReader(errorOutput), secrets)
		_, _ = io.Copy(io.Discard, errorOutput)
		close(p.exited)
	}()
	return p, nil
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

// logErrorOutput logs the server's error output, without the credentials that it was given.
func (p *process) logErrorOutput(output *bufio.Reader, secrets []string) {
	for {
		line, whole, err := readLine(output, 1<<20)
		text := strings.TrimSpace(string(line))
		for _, secret := range secrets {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
		if text != "" && whole {
			p.lastErrorLine = display.Clip(text, 500)
			p.log.Debug("upstream output", "line", p.lastErrorLine)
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

// describeExit tells the operator how a stopped server ended.
func (p *process) describeExit() string {
	if p.lastErrorLine == "" {
		return p.cmd.ProcessState.String()
	}
	return fmt.Sprintf("%s after writing %q", p.cmd.ProcessState, p.lastErrorLine)
}
