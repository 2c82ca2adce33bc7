package hookclient

import (
	"bytes"
	"encoding/json/v2"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"
)

const (
	aCall = `{"tool_input":{"hook_event_name":"Stop"},"hook_event_name":"PreToolUse"}`
	aStop = `{"hook_event_name":"Stop"}`
)

// TestMain refuses to be `remit service start`, which a hook runs when its server has gone. That would run the tests again, without end.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "service" {
		os.Exit(1)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve answers on the socket of the user's config, whose path is too long to connect to.
func serve(t *testing.T, handler http.HandlerFunc) Folder {
	t.Setenv("HOME", filepath.Join(t.TempDir(), strings.Repeat("h", 120)))
	t.Setenv("REMIT_CONFIG", "")
	config, _ := UserConfig()
	folder, _ := FolderOf(config)
	must(t, os.MkdirAll(string(folder), 0o700))
	must(t, os.WriteFile(config, nil, 0o600))
	must(t, os.WriteFile(folder.TokenFile(), []byte("secret\n"), 0o600))
	must(t, folder.WithAddress(func(address string) error {
		listener, err := net.Listen("unix", address)
		if err == nil {
			server := &http.Server{Handler: handler}
			go server.Serve(listener) //nolint:errcheck // It ends when it is closed.
			t.Cleanup(func() { server.Close() })
		}
		return err
	}))
	return folder
}

func run(stdin io.Reader, signals <-chan os.Signal, deadline <-chan time.Time) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = (&hook{args: []string{"hook", "claude"}, stdin: stdin, stdout: &out, stderr: &errs}).run(signals, deadline)
	return status, out.String(), errs.String()
}

func TestTheHookPassesItsInputOnAndPrintsTheAnswer(t *testing.T) {
	t.Setenv("CLAUDE_PROJECT_DIR", "/a b&c=\r\né")
	t.Setenv("OPENAI_API_KEY", "key")
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent, _ := url.ParseQuery(r.Header.Get("Remit-Variables"))
		if string(body) != aCall || r.URL.Path != "/hooks/claude" || r.Header.Get("Authorization") != "Bearer secret" ||
			sent.Get("CLAUDE_PROJECT_DIR") != "/a b&c=\r\né" || sent.Has("OPENAI_API_KEY") {
			t.Errorf("%s %v %s", r.URL, r.Header, body)
		}
		_, _ = io.WriteString(w, "answer")
	})
	if status, stdout, stderr := run(strings.NewReader(aCall), nil, nil); status != 0 || stdout != "answer" || stderr != "" {
		t.Errorf("%d %q %q", status, stdout, stderr)
	}
}

func TestEveryFaultStopsACallAndNoneKeepsTheAgentGoing(t *testing.T) {
	var signals chan os.Signal
	var deadline chan time.Time
	for reason, handler := range map[string]http.HandlerFunc{
		`mend \u001bit`: func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"detail":"mend\n\u001bit"}`, http.StatusBadRequest)
		},
		"404": http.NotFound,
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			_, _ = io.WriteString(w, `{"decision":`)
		},
		"signal":    func(_ http.ResponseWriter, r *http.Request) { signals <- syscall.SIGTERM; <-r.Context().Done() },
		"no answer": func(_ http.ResponseWriter, r *http.Request) { deadline <- time.Time{}; <-r.Context().Done() },
	} {
		t.Run(reason, func(t *testing.T) {
			signals, deadline = make(chan os.Signal), make(chan time.Time)
			serve(t, handler)
			if status, stdout, stderr := run(strings.NewReader(aCall), signals, deadline); status != 2 || stdout != "" || !strings.Contains(stderr, reason) {
				t.Errorf("a call: %d %q %q", status, stdout, stderr)
			}
			if status, stdout, stderr := run(strings.NewReader(aStop), signals, deadline); status != 0 || stdout+stderr != "" {
				t.Errorf("a stop: %d %q %q", status, stdout, stderr)
			}
		})
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestInputThatCannotBeReadStopsTheCall(t *testing.T) {
	huge := `,"x":"` + strings.Repeat("x", MaxInput) + `"}`
	for reason, stdin := range map[string]io.Reader{
		"broken": panicking{}, "timeout": iotest.ErrReader(iotest.ErrTimeout), "not a JSON object": strings.NewReader("[]"),
		"over 32 MiB": strings.NewReader(`{"hook_event_name":"BeforeTool"` + huge),
	} {
		if status, _, stderr := run(stdin, nil, nil); status != 2 || !strings.Contains(stderr, reason) {
			t.Errorf("%s: %d %q", reason, status, stderr)
		}
	}
	if status, _, _ := run(strings.NewReader(`{"hook_event_name":"PostToolUse"`+huge), nil, nil); status != 0 {
		t.Errorf("a huge result gave status %d", status)
	}
}

func TestNothingIsSentToAFolderThatOthersCanWriteTo(t *testing.T) {
	folder := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the input was sent") })
	must(t, os.Chmod(string(folder), 0o777))
	if status, _, stderr := run(strings.NewReader(aCall), nil, nil); status != 2 || !strings.Contains(stderr, "another user can write") {
		t.Errorf("%d %q", status, stderr)
	}
}

func TestAServiceIsOutdatedByANewerProgram(t *testing.T) {
	folder := Folder(t.TempDir())
	for _, c := range []struct {
		path     string
		later    int64
		outdated bool
	}{{"", 0, false}, {"", 1, true}, {"/other", -1, true}, {"/other", 1, false}} {
		card := NewCard("config", "")
		card.Program.Path += c.path
		card.Program.Modified += c.later
		text, _ := json.Marshal(card)
		must(t, os.WriteFile(folder.CardFile(), text, 0o600))
		if folder.IsOutdated("config") != c.outdated {
			t.Errorf("%+v", c)
		}
	}
}

func FuzzOnlyAWholeReplyIsAnAnswer(f *testing.F) {
	f.Add([]byte("HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\n{}"))
	f.Add([]byte(aCall))
	f.Fuzz(func(t *testing.T, text []byte) {
		eventOf(text)
		if body, err := bodyOf(text); err == nil && !bytes.HasSuffix(text, append([]byte("\r\n\r\n"), body...)) {
			t.Errorf("%q", body)
		}
	})
}
