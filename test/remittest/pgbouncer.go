package remittest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// PgBouncer runs that pooler in front of a database until the test ends, and gives the URL through it.
func PgBouncer(t testing.TB, database, mode string) string {
	t.Helper()
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	program := Installed(t, "pgbouncer")
	address, err := url.Parse(database)
	Must(t, err)
	listen := FreeAddress(t)
	_, port, _ := net.SplitHostPort(listen)
	password, _ := address.User.Password()
	settings := fmt.Sprintf(`[databases]
* = host=%s port=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = %s
default_pool_size = 26
`, address.Hostname(), address.Port(), address.User.Username(), password, port, mode)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n" // It refuses to run as root.
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	Must(t, os.WriteFile(file, []byte(settings), 0o600))
	pooler := exec.CommandContext(t.Context(), program, file)
	Must(t, pooler.Start())
	t.Cleanup(func() { _ = pooler.Wait() })
	Eventually(t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", listen)
		return err == nil && conn.Close() == nil
	})
	address.Host = listen
	return address.String()
}
