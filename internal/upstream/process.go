package upstream

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/display"
)

// exitLimit is how long a server has to exit once its input is closed.
const exitLimit = time.Second

// process is a server on stdio: an [mcp.Transport] and its [mcp.Connection].
type process struct {
	cmd    *exec.Cmd
	log    *slog.Logger
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Reader
	// outbox lets a caller leave while a server that has stopped reading blocks a write.
	outbox chan []byte
	// waiting holds the *exchange of each request id and progress token.
	waiting sync.Map
	// exited closes when the process has gone and its error output is read.
	exited   chan struct{}
	lastSaid atomic.Value
	stopping sync.Once
}

func start(server endpoint, log *slog.Logger) (*process, error) {
	env, secrets, err := server.environment()
	if err != nil {
		return nil, err
	}
	if err := server.prepareFolder(); err != nil {
		return nil, cannotStart(err)
	}
	p := &process{cmd: exec.Command(server.Command[0], server.Command[1:]...), log: log,
		outbox: make(chan []byte), exited: make(chan struct{})}
	said, stderr := io.Pipe()
	p.cmd.Env, p.cmd.Dir, p.cmd.Stderr, p.cmd.WaitDelay = env, server.workDir, stderr, exitLimit
	if err := p.launch(); err != nil {
		return nil, cannotStart(err)
	}
	go p.send()
	go func() {
		_ = p.cmd.Wait() // The obituary has the status.
		_ = stderr.Close()
		// A grandchild may hold the pipe open; what was written can still be read.
		_ = p.stdout.SetReadDeadline(time.Now().Add(exitLimit))
	}()
	go func() {
		p.relay(bufio.NewReader(said), secrets)
		_, _ = io.Copy(io.Discard, said)
		close(p.exited)
	}()
	return p, nil
}

// launch makes its own output pipe, since Wait would close cmd's before the last reply is read.
func (p *process) launch() error {
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.cmd.Stdout, p.stdout, p.lines = theirs, stdout, bufio.NewReaderSize(stdout, 64<<10)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // So that the server which npx starts is killed with it.
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
	}
	return err
}

// relay logs the server's error output, less the credentials that it was given.
func (p *process) relay(said *bufio.Reader, secrets []string) {
	for {
		line, whole, err := readLine(said, 1<<20)
		text := strings.TrimSpace(string(line))
		for _, secret := range secrets {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
		if text != "" && whole {
			p.lastSaid.Store(display.Clip(text, 500))
			p.log.Debug("upstream output", "line", p.lastSaid.Load())
		}
		if err != nil {
			return
		}
	}
}

func (p *process) send() {
	for {
		select {
		case line := <-p.outbox:
			if _, err := p.stdin.Write(line); err != nil {
				p.stop(exitLimit)
			}
		case <-p.exited:
			return
		}
	}
}

// Connect implements [mcp.Transport].
func (p *process) Connect(context.Context) (mcp.Connection, error) { return p, nil }

// SessionID implements [mcp.Connection].
func (*process) SessionID() string { return "" }

// Write implements [mcp.Connection].
func (p *process) Write(ctx context.Context, msg jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() && exchangeOf(ctx) != nil {
		p.await(ctx, fmt.Sprint(req.ID.Raw()))
		if token := exchangeOf(ctx).token; token != "" {
			p.await(ctx, progressToken(token))
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case p.outbox <- append(line, '\n'):
		return nil
	case <-p.exited:
		return io.ErrClosedPipe
	case <-ctx.Done():
		return ctx.Err()
	}
}

type progressToken string

func (p *process) await(ctx context.Context, key any) {
	p.waiting.Store(key, exchangeOf(ctx))
	context.AfterFunc(ctx, func() { p.waiting.Delete(key) })
}

// replyID finds the id of a reply that cannot be parsed: SDKs write it first or last.
var replyID = regexp.MustCompile(`^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+)\s*,` +
	`|[,{]\s*"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$`)

// Read implements [mcp.Connection]. It skips lines that are not messages, as
// many servers print a banner.
func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, whole, err := readLine(p.lines, MaxReply)
		if err != nil {
			return nil, err
		}
		if line = p.screen(line, whole); line != nil {
			if msg, err := jsonrpc.DecodeMessage(line); err == nil {
				return msg, nil
			}
		}
	}
}

// screen gives what the SDK is to read of a line, or nil.
func (p *process) screen(line []byte, whole bool) []byte {
	m, err := parseMessage(line)
	if whole && err == nil {
		if x, found := p.waiting.Load(string(m.ID)); found && m.Method == "" {
			return x.(*exchange).take(m)
		}
		if report, ok := m.progress(); ok {
			if x, found := p.waiting.Load(progressToken(report.Token)); found {
				x.(*exchange).progress(report)
			}
			return nil
		}
		return line
	}
	fault := malformed(err)
	if !whole {
		fault = errTooLarge
	}
	if id := replyID.FindSubmatch(line); id != nil {
		if x, found := p.waiting.Load(string(id[1]) + string(id[2])); found {
			x.(*exchange).fail(fault)
		}
	}
	return nil
}

// Close implements [mcp.Connection].
func (p *process) Close() error {
	p.stop(exitLimit)
	return nil
}

// stop closes the server's input, and after a time kills it with its children.
func (p *process) stop(patience time.Duration) {
	p.stopping.Do(func() {
		_ = p.stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(patience):
		}
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
		<-p.exited
		_ = p.stdout.Close()
	})
}

// obituary stops the server and says, for the operator, how it ended.
func (p *process) obituary() string {
	p.stop(exitLimit)
	if said := p.lastSaid.Load(); said != nil {
		return fmt.Sprintf(" (%s after writing %q)", p.cmd.ProcessState, said)
	}
	return fmt.Sprintf(" (%s)", p.cmd.ProcessState)
}
