package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	rt "github.com/remit/remit/test/remittest"
)

// TestAHookRunsBeforeTheSlowPackagesAreInitialised holds the hook's speed without a clock.
func TestAHookRunsBeforeTheSlowPackagesAreInitialised(t *testing.T) {
	hook := exec.Command("remit", "hook", "claude")
	hook.Env = append(os.Environ(), "GODEBUG=inittrace=1", "HOME="+t.TempDir())
	hook.Stdin = strings.NewReader(`{"hook_event_name": "Stop"}`)
	trace, err := hook.CombinedOutput()
	rt.Must(t, err)
	allocations := 0
	for line := range strings.Lines(string(trace)) {
		var name, at, clock string
		var size, count int
		_, err := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes, %d allocs", &name, &at, &clock, &size, &count)
		rt.Must(t, err)
		allocations += count
		if name == "net" || strings.Contains(name, "openfga/v1") || strings.Contains(name, "jsonschema") {
			t.Errorf("%s was initialised first", name)
		}
	}
	if allocations == 0 || allocations > 5000 {
		t.Errorf("the packages before the hook made %d allocations:\n%s", allocations, trace)
	}
}

// BenchmarkHook times the hook before an allowed read as a host runs it: a shell, the built program and a real service.
func BenchmarkHook(b *testing.B) {
	program, home, project := filepath.Join(b.TempDir(), "remit"), b.TempDir(), b.TempDir()
	build := exec.Command("go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	rt.Must(b, build.Run())
	config := filepath.Join(home, "remit.yaml")
	settings := "listen: 127.0.0.1:0\nnats: {listen: '127.0.0.1:0'}\nhooks: {idle: 1m}\nrate_limits: {checks: 0}\n"
	rt.Must(b, os.WriteFile(config, []byte(settings), 0o600))
	run := func(args, input string) string {
		shell := exec.Command("sh", "-c", program+" "+args+" --config "+config+" || exit 2")
		shell.Env, shell.Stdin = []string{"HOME=" + home}, strings.NewReader(input)
		output, err := shell.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	defer run("service stop", "")
	event := fmt.Sprintf(`{"session_id": "s", "cwd": %q, "hook_event_name": `, project)
	run("hook claude", event+`"UserPromptSubmit", "prompt": "Read the notes"}`)
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		answer := run("hook claude", event+fmt.Sprintf(`"PreToolUse", "tool_name": "Read", "tool_input": {"file_path": "%s/%d.md"}}`, project, len(times)))
		times = append(times, time.Since(began))
		if !strings.Contains(answer, `"allow"`) {
			b.Fatal(answer)
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}
