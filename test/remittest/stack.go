package remittest

import (
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/nats-io/nats-server/v2/server"
)

// deploy/stack.sh sets these for the command that it runs.
const (
	postgresVariable = "REMIT_TEST_POSTGRES"
	openFGAVariable  = "REMIT_TEST_OPENFGA"
	// OpenFGAKey names the variable with that server's preshared key.
	OpenFGAKey = "OPENFGA_TOKEN"
)

func fromStack(t testing.TB, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skip("run this with `make test-stack`")
	}
	return os.Getenv(variable)
}

// Postgres makes an empty database for a test, and gives its URL.
func Postgres(t testing.TB) string {
	t.Helper()
	admin, name := fromStack(t, postgresVariable), "test_"+strings.ToLower(rand.Text())
	SQL(t, admin, "CREATE DATABASE "+name)
	t.Cleanup(func() { SQL(t, admin, "DROP DATABASE "+name+" WITH (FORCE)") })
	address, err := url.Parse(admin)
	Must(t, err)
	address.Path = name
	return address.String()
}

// SQL runs statements on a PostgreSQL database.
func SQL(t testing.TB, database, statements string) {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), database)
	Must(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), statements)
	Must(t, err)
}

// Store is an empty store of the stack's OpenFGA.
type Store struct {
	URL, ID string
	t       testing.TB
}

// OpenFGA makes a store for a test.
func OpenFGA(t testing.TB) Store {
	t.Helper()
	s := Store{URL: fromStack(t, openFGAVariable), t: t}
	s.ID = s.Send(http.MethodPost, "", `{"name": "test"}`)["id"].(string)
	return s
}

// Config is the store's line of remit.yaml.
func (s Store) Config() string {
	return fmt.Sprintf("openfga: {url: %q, store_id: %s, token_env: %s}\n", s.URL, s.ID, OpenFGAKey)
}

// Send calls the store's API as its operator would.
func (s Store) Send(method, path, body string) (reply map[string]any) {
	s.t.Helper()
	req, err := http.NewRequest(method, strings.TrimSuffix(s.URL+"/stores/"+s.ID, "/")+path, strings.NewReader(body))
	Must(s.t, err)
	req.Header.Set("Authorization", "Bearer "+os.Getenv(OpenFGAKey))
	res, err := http.DefaultClient.Do(req)
	Must(s.t, err)
	defer res.Body.Close()
	data, _ := io.ReadAll(res.Body)
	if res.StatusCode >= http.StatusMultipleChoices || json.Unmarshal(data, &reply) != nil {
		s.t.Fatalf("OpenFGA answered %s: %s", res.Status, data)
	}
	return reply
}

// stackParts puts a whole test suite on the stack: REMIT_TEST_PARTS may hold
// postgres, openfga or both.
func stackParts(t testing.TB) (conf string) {
	parts := os.Getenv("REMIT_TEST_PARTS")
	if strings.Contains(parts, "postgres") {
		conf += fmt.Sprintf("database: {url: %q}\n", Postgres(t))
	}
	if strings.Contains(parts, "openfga") {
		conf += OpenFGA(t).Config()
	}
	return conf
}

// NATS runs a server of its own for a test, on loopback, with JetStream in dir.
func NATS(t testing.TB, options *server.Options, dir string) *server.Server {
	t.Helper()
	if options.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	options.Host, options.JetStream, options.StoreDir, options.NoSigs = "127.0.0.1", true, dir, true
	s, err := server.NewServer(options)
	Must(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	Eventually(t, "NATS is ready", func() bool { return s.ReadyForConnections(time.Second) })
	return s
}
