package upstream

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
)

var (
	// Everyday variables describe the account and the machine. They are no secret, even when a catalog names them.
	Everyday = strings.Fields("PATH HOME USER LOGNAME SHELL TERM TZ TMPDIR LANG LANGUAGE LC_ALL LC_CTYPE")
	// homeFolders say where the account keeps its files, besides HOME.
	homeFolders = strings.Fields("XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME")
	// networkSettings name proxies and certificate authorities.
	networkSettings = strings.Fields(`HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY NODE_USE_ENV_PROXY NPM_CONFIG_PROXY NPM_CONFIG_HTTPS_PROXY
		SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA DENO_CERT
		NPM_CONFIG_CAFILE PIP_CERT UV_NATIVE_TLS UV_SYSTEM_CERTS`)
	// packageSettings say where a launcher gets its packages, and where it keeps them.
	packageSettings = strings.Fields(`NPM_CONFIG_REGISTRY NPM_CONFIG_USERCONFIG NPM_CONFIG_CACHE YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY
		COREPACK_NPM_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_CONFIG_FILE UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL
		UV_CONFIG_FILE UV_CACHE_DIR UV_PYTHON_INSTALL_DIR UV_PYTHON_INSTALL_MIRROR GOPROXY GOPRIVATE`)
	// packageFiles holds the place below HOME that each setting has by default.
	packageFiles = map[string]string{
		"NPM_CONFIG_USERCONFIG": ".npmrc", "NPM_CONFIG_CACHE": ".npm", "PIP_CONFIG_FILE": ".config/pip/pip.conf",
		"UV_CONFIG_FILE": ".config/uv/uv.toml", "UV_CACHE_DIR": ".cache/uv", "UV_PYTHON_INSTALL_DIR": ".local/share/uv/python",
	}
)

// environment gives a command's variables. Of two with one name, the later counts.
func (e *expander) environment() ([]string, error) {
	env := e.inherited()
	for _, entry := range e.server.Env {
		name, value, err := e.entry(entry)
		source, _ := catalog.EnvSource(entry)
		switch {
		case err == nil:
			env = append(env, name+"="+value)
		case source != name || e.server.namesUser:
			// A server that is left without its user's credential might use another's.
			return nil, err
		}
	}
	return env, nil
}

// inherited gives the variables that a command gets without its catalog naming them. Letter case
// is ignored, because programs differ on that of a proxy's variable or of npm's.
func (e *expander) inherited() (env []string) {
	if e.server.namesUser {
		env = sharedPackageFiles()
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		switch upper := strings.ToUpper(name); {
		case slices.Contains(Everyday, name), slices.Contains(homeFolders, name) && !e.server.namesUser:
			env = append(env, entry)
		case slices.Contains(networkSettings, upper):
			e.secrets.add(passwordIn(value))
			env = append(env, entry)
		case slices.Contains(packageSettings, upper):
			env = append(env, name+"="+withoutLogins(value))
		}
	}
	if e.server.namesUser {
		// Servers cache tokens below HOME, where the next user's process would find them.
		env = append(env, "HOME="+e.server.private)
	}
	return env
}

// sharedPackageFiles lets a command with a home of its own use the account's registries and downloads.
func sharedPackageFiles() (env []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	for name, place := range packageFiles {
		path := filepath.Join(home, place)
		if _, err := os.Stat(path); err == nil && os.Getenv(strings.ToLower(name)) == "" {
			env = append(env, name+"="+path)
		}
	}
	return env
}

// withoutLogins takes the user and the password out of each URL in a setting. A registry's token
// may allow publishing, so no server gets it unasked. The address stays, because a launcher without
// it would install a package of the same name from the public registry.
func withoutLogins(setting string) string { return login.ReplaceAllString(setting, "://") }

var login = regexp.MustCompile(`://[^/\s]*@`)
