package remittest

import (
	"net"
	"os/exec"
	"regexp"
	"testing"

	"github.com/remit/remit/api/client"
)

// Process is a server that a test has started. It is killed when the test ends.
type Process struct {
	Cmd *exec.Cmd
	// Log holds all that it has printed.
	Log *Log
	// URL is set by [Serve].
	URL string

	exited chan struct{}
}

// Spawn starts a command.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, Log: &Log{}, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = p.Log, p.Log
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Cmd.ProcessState says how it ended.
		close(p.exited)
	}()
	t.Cleanup(p.Kill)
	return p
}

var serving = regexp.MustCompile(`msg=serving url=(\S+) `)

// Serve starts a command that runs a Remit, and waits until it serves.
func Serve(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := Spawn(t, cmd)
	p.Await(t, func() bool { return serving.MatchString(p.Log.String()) })
	p.URL = serving.FindStringSubmatch(p.Log.String())[1]
	return p
}

// Await waits until the process is ready, and ends the test if it exits first.
func (p *Process) Await(t testing.TB, ready func() bool) {
	t.Helper()
	Eventually(t, p.Cmd.Path+" is ready", func() bool {
		select {
		case <-p.exited:
			t.Fatalf("%s has exited:\n%s", p.Cmd.Path, p.Log)
		default:
		}
		return ready()
	})
}

// Client calls the process as a principal.
func (p *Process) Client(name string) *client.Client { return client.New(p.URL, Token(name)) }

// Wait returns once the process has exited.
func (p *Process) Wait() { <-p.exited }

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill() // It may have exited.
	p.Wait()
}

// FreeAddress gives an address on loopback that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
