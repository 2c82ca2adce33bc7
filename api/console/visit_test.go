package console

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

func FuzzAReturnAddressStaysInTheConsole(f *testing.F) {
	for _, next := range []string{"/console/tasks?q=a", "//evil.example/console/", "/console/../tasks", `/console/%2e%2e/\x`, "javascript:1"} {
		f.Add(next)
	}
	f.Fuzz(func(t *testing.T, next string) {
		to := inside(next)
		if u, err := url.Parse(to); err != nil || !strings.HasPrefix(to, Path) || !strings.HasPrefix(path.Clean(u.Path)+"/", Path) || strings.ContainsAny(to, "\\\r\n") {
			t.Fatalf("%q leads to %q", next, to)
		}
	})
}

func FuzzAFormKeepsOnlyWhatIsTicked(f *testing.F) {
	f.Add("answer=approve+task&keep=p1&choice%2Fp1%2Fchannel=C%2531&reason=%ff%0d%0a")
	f.Fuzz(func(t *testing.T, body string) {
		form, _ := url.ParseQuery(body)
		if verdict, err := readVerdict(form); err == nil && (verdict.Permissions == nil || len(verdict.Permissions) != len(form["keep"])) {
			t.Fatalf("%q keeps %#v", body, verdict.Permissions)
		}
	})
}
