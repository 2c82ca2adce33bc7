package remittest

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Program gives the path of a program that the Makefile builds into bin, and
// skips the test when it is not there.
func Program(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(here, "../../../bin", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("run `make bin/%s` first", name)
	}
	return path
}

// Need skips the test when something that it needs is missing, or fails it if REMIT_TEST_ALL is set.
func Need(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("REMIT_TEST_ALL") != "" {
		t.Fatalf("REMIT_TEST_ALL is set, and this needs %s: %v", what, err)
	} else if err != nil {
		t.Skipf("this needs %s: %v", what, err)
	}
}

// Installed gives the path of a program on the PATH, which the test needs.
func Installed(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, name+" on the PATH", err)
	return path
}

// StartOpenFGA runs the stock server on loopback and on SQLite, and gives its URL.
func StartOpenFGA(t testing.TB) string {
	t.Helper()
	binary, address := Program(t, "openfga"), FreeAddress(t)
	store := []string{"--datastore-engine", "sqlite", "--datastore-uri", "file:" + filepath.Join(t.TempDir(), "openfga.db")}
	if out, err := exec.Command(binary, append([]string{"migrate"}, store...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	run := exec.Command(binary, "run", "--http-addr", address, "--grpc-addr", FreeAddress(t), "--log-level", "error",
		"--metrics-enabled=false", "--playground-enabled=false")
	run.Args = append(run.Args, store...)
	Spawn(t, run).Await(t, func() bool {
		reply, err := http.Get("http://" + address + "/healthz")
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
	return "http://" + address
}
