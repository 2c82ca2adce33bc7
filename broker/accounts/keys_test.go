package accounts_test

import (
	"encoding/json/jsontext"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
	"github.com/remit/remit/internal/upstream"
	"github.com/remit/remit/test/oauthtest"
	rt "github.com/remit/remit/test/remittest"
)

func (r rig) keyFile() string { return filepath.Join(r.Dir, "data", "accounts.key") }

// contents gives all that the files below a folder hold.
func contents(t *testing.T, folder string) (all string) {
	rt.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all += string(data)
		return err
	}))
	return all
}

func TestNoTokenReachesAnAgentALogOrTheDisk(t *testing.T) {
	r := connected(t)
	agent := r.agent("anne")
	if got := agent.call("show_token"); got != "Bearer [token]" {
		t.Errorf("the agent is told %q", got)
	}
	rules := r.Broker.Rules()
	var report string
	_, err := rules.Upstreams.(*upstream.Pool).Call(t.Context(), "anne", rules.Catalog.Tool("show_token"), jsontext.Value("{}"), func(p upstream.Progress) { report = p.Message })
	if err != nil || report != "Bearer [token]" {
		t.Errorf("the report of progress is %q, %v", report, err)
	}
	for _, status := range []int{http.StatusOK, http.StatusInternalServerError} {
		r.server.Intercept(func(w http.ResponseWriter, req *http.Request) bool {
			if !isCall(req) {
				return false
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":1,"message":"bad %s"}}`, idOf(req), req.Header.Get("Authorization"))
			return true
		})
		agent.hears("bad Bearer [token]")
	}
	r.Stop()
	r.wantNoSecretIn("the log", r.Log.String())
	r.wantNoSecretIn("the data folder", contents(t, r.Dir))
}

func TestAMissingOrWrongKeyLocksAccountsAndLosesNothing(t *testing.T) {
	r := connected(t)
	key, err := os.ReadFile(r.keyFile())
	rt.Must(t, err)
	if info, _ := os.Stat(r.keyFile()); info.Mode().Perm() != 0o600 {
		t.Errorf("the key's mode is %v", info.Mode())
	}
	if !slices.Contains(r.Broker.Rules().OwnFiles, r.keyFile()) {
		t.Error("a task's folder could sweep the key in")
	}
	rt.Must(t, os.Remove(r.keyFile()))
	r.Restart(r.options)
	if !strings.Contains(r.Log.String(), "accounts.key lacks the key that sealed it") {
		t.Errorf("the start says nothing:\n%s", r.Log)
	}
	agent := r.agent("anne")
	agent.hears("the account is locked")
	_, err = r.Anne.BeginSignIn(t.Context(), name, callback)
	rt.Refused(t, err, http.StatusServiceUnavailable, "locked")

	r.connect(r.Bob) // This makes a new key.
	r.wantState(r.Anne, task.AccountLocked)
	newKey, err := os.ReadFile(r.keyFile())
	rt.Must(t, err)
	rt.Must(t, os.WriteFile(r.keyFile(), fmt.Appendf(nil, "\ufeff%s\r\n%s", newKey, key), 0o600))
	agent.hears(asAnne)
	r.wantState(r.Bob, task.AccountConnected)
}

func TestAKeyThatCannotSealStopsTheStart(t *testing.T) {
	t.Setenv("SHORT", "secret")
	for settings, want := range map[string]string{
		"accounts_key_env: SHORT":                 "the variable SHORT must hold the key",
		"accounts_key_env: UNSET":                 "the variable UNSET must hold the key",
		"database: {url: 'postgres://127.0.0.1'}": "set accounts_key_env",
	} {
		conf, err := config.Load(rt.Prepare(t, t.TempDir(), rt.Options{Catalog: "upstream: {url: 'http://127.0.0.1:1', oauth: {}}", Config: settings}))
		rt.Must(t, err)
		if _, err := service.Open(t.Context(), conf, slog.New(slog.DiscardHandler), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}

func TestABackupHasTheAccountsButNotTheirKey(t *testing.T) {
	r := connected(t)
	r.Stop()
	conf, err := config.Load(filepath.Join(r.Dir, "remit.yaml"))
	rt.Must(t, err)
	backup := t.TempDir()
	rt.Must(t, service.Backup(t.Context(), conf, backup))
	key, err := os.ReadFile(r.keyFile())
	if err != nil || strings.Contains(contents(t, backup), strings.TrimSpace(string(key))) {
		t.Fatalf("the backup holds the key, or %v", err)
	}
	r.wantNoSecretIn("the backup", contents(t, backup))

	rt.Must(t, os.Remove(filepath.Join(conf.DataDir, store.File)))
	_, err = service.Restore(t.Context(), conf, backup)
	rt.Must(t, err)
	r.Restart(r.options)
	r.agent("anne").hears(asAnne)
}

func TestTokensDoNotOpenInAnotherUsersRow(t *testing.T) {
	r := connected(t)
	row, _, err := r.Parts.Store.Account(t.Context(), "anne", name)
	rt.Must(t, err)
	row.User = "bob"
	rt.Must(t, r.Parts.Store.SaveAccount(row))
	r.agent("bob").hears("the account is locked")
	r.wantCount("call", 0)
}

func TestAChangedURLNeverGetsTheOldOnesToken(t *testing.T) {
	r := connected(t)
	r.agent("anne").hears(asAnne)
	other := oauthtest.Start(t, oauthtest.Options{})
	other.Intercept(func(_ http.ResponseWriter, req *http.Request) bool {
		t.Errorf("the other server got %s %s", req.Method, req.URL)
		return false
	})
	rt.Must(t, r.Reconfigure(rt.Options{Catalog: other.Upstream("") + oauthtest.Tools}))
	r.agent("anne").hears("is not connected")
	r.wantState(r.Anne, task.AccountNotConnected)

	rt.Must(t, r.Reconfigure(rt.Options{}))
	r.wantState(r.Anne, task.AccountUnused)
	if done, err := r.Anne.Disconnect(t.Context(), name); err != nil || !done.Revoked {
		t.Errorf("%+v, %v", done, err)
	}
}
