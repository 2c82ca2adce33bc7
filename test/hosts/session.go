package hosts

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/test/hosts/scripted"
	"github.com/remit/remit/test/intenttest"
	rt "github.com/remit/remit/test/remittest"
)

// runLimit ends a program that hangs.
const runLimit = 90 * time.Second

// Session is one conversation with a host.
type Session struct {
	Host
	// Home holds Folder, which is the workspace.
	Home, Folder string
	// Model is the agent's, and Planner is Remit's.
	Model   *scripted.Model
	Planner *intenttest.Server
	// Wait is how long a call waits for a person. By default it is stopped at once.
	Wait time.Duration

	t       *testing.T
	program string
	remit   string
	resume  bool
}

// Start prepares a host that Remit does not yet guard.
func Start(t *testing.T, host Host) *Session {
	root, err := filepath.EvalSymlinks(t.TempDir())
	rt.Must(t, err)
	s := &Session{Host: host, Home: root + "/home", Folder: root + "/home/app", Model: scripted.New(t), Planner: intenttest.New(t),
		t: t, program: rt.Program(t, "hosts/node_modules/.bin/"+host.Name), remit: rt.Program(t, "remit")}
	rt.Must(t, os.MkdirAll(s.Folder, 0o700))
	rt.Must(t, os.MkdirAll(s.temporary(), 0o700))
	for name, text := range host.settings(s.Model.URL) {
		s.Save(filepath.Join(s.Home, name), text)
	}
	return s
}

func (s *Session) temporary() string { return filepath.Join(filepath.Dir(s.Home), "tmp") }

// Config is the path of Remit's config.
func (s *Session) Config() string { return filepath.Join(s.Home, ".remit", "remit.yaml") }

// Guard runs `remit setup`.
func (s *Session) Guard() {
	config := fmt.Sprintf(`listen: %s
nats: {listen: "127.0.0.1:0"}
model: {base_url: %q, name: scripted}
hooks: {wait: %s}
`, rt.FreeAddress(s.t), s.Planner.URL, max(s.Wait, time.Millisecond))
	s.Save(s.Config(), config)
	s.t.Cleanup(func() {
		s.Save(s.Config(), config) // A test may have broken it.
		s.Remit("service", "stop")
	})
	s.Remit("setup", s.Name, "--yes")
}

// Save writes a file, and the folders above it.
func (s *Session) Save(file, text string) {
	rt.Must(s.t, os.MkdirAll(filepath.Dir(file), 0o700))
	rt.Must(s.t, os.WriteFile(file, []byte(text), 0o600))
}

// Remit runs a command of Remit's, which must succeed, and gives its output.
func (s *Session) Remit(args ...string) string {
	s.t.Helper()
	output, err := s.run(s.remit, append(args, "--config", s.Config())...)
	if err != nil {
		s.t.Errorf("remit %v: %v\n%s", args, err, output)
	}
	return output
}

// Turn is what came of one prompt.
type Turn struct {
	// Results are as [scripted.Model.Results] gives them.
	Results []string
	// Output is all that the host printed, and Err is set if it failed.
	Output string
	Err    error
}

// Say gives the host the conversation's next prompt, for which the model makes these calls.
func (s *Session) Say(prompt string, calls ...scripted.Call) Turn {
	s.Model.Script(calls...)
	output, err := s.run(s.program, s.arguments(prompt, s.Home, s.resume)...)
	s.resume = true
	return Turn{Results: s.Model.Results(), Output: output, Err: err}
}

// run passes on nothing of the environment but PATH, so that no real account is in reach.
func (s *Session) run(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = s.Folder, time.Second
	path := filepath.Dir(s.remit) + ":" + filepath.Dir(s.program) + ":" + os.Getenv("PATH")
	cmd.Env = append(s.variables(s.Model.URL), "HOME="+s.Home, "TMPDIR="+s.temporary(), "PATH="+path)
	output, err := cmd.CombinedOutput()
	return string(output), err
}
