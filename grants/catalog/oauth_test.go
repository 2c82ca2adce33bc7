package catalog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
)

func TestOAuthSettingsThatCannotWorkAreRefused(t *testing.T) {
	const url = "url: 'https://mcp.example', "
	for upstream, want := range map[string]string{
		"command: [server], oauth: {}":                          "this is for a url",
		url + "token_env: T, oauth: {}":                         "gives a token already",
		url + "headers: [authorization=$T], oauth: {}":          "gives a token already",
		url + "shared: true, oauth: {}":                         "cannot be shared",
		url + "oauth: {client_credentials: true, client_id: a}": "needs client_id and client_secret_env",
		url + "oauth: {client_secret_env: S}":                   "needs client_id",
		url + "oauth: {client_id: '{user}'}":                    "one client serves all users",
		url + "oauth: {client_id: a, register: true}":           "registered already",
		url + "oauth: {issuer: 'http://id.example'}":            "must be an https URL",
		url + "oauth: {callback_port: 65536}":                   "must be a port",
		url + "oauth: {scopes: [read write]}":                   "each scope by itself",
		url + "oauth: {parameters: {redirect_uri: x}}":          "sets this parameter itself",

		url + "oauth: {client_credentials: true, client_id: a, client_secret_env: S}": "lists no tools",
	} {
		if _, err := catalog.FromText("c.yaml", []byte("upstream: {"+upstream+"}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", upstream, err, want)
		}
	}
}

func TestAnAccountIsNamedAfterItsFileAlone(t *testing.T) {
	var paths []string
	for _, name := range []string{"mcp.notes.yaml", "MCP.Notes.yml"} {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		text := "upstream: {url: 'https://mcp.example', oauth: {client_id: a, client_secret_env: SECRET}}"
		if err := os.WriteFile(paths[len(paths)-1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cat, err := catalog.Load(paths[0])
	if err != nil || cat.Accounts()[0].Account() != "mcp.notes" || !cat.Files[0].Upstream.Reads("SECRET") {
		t.Errorf("%+v, %v", cat, err)
	}
	if _, err := catalog.Load(paths...); err == nil || !strings.Contains(err.Error(), "rename one") {
		t.Errorf("two accounts of one name: %v", err)
	}
}
