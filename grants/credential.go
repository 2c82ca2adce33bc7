package grants

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"
	"github.com/remit/remit/internal/lexical"
)

// The well-known places of credentials, in lower case. A path is one when it passes through any of them.
var (
	credentialNames = lexical.SetOf(`.ssh .gnupg .aws .azure .kube .oci .password-store .netrc _netrc .pgpass .my.cnf .npmrc .pypirc .envrc
		.git-credentials .dockercfg .vault-token .htpasswd .s3cfg .boto .terraformrc .credentials.json .claude.json .mcp.json
		credentials.tfrc.json application_default_credentials.json
		id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk`)
	credentialPairs = lexical.SetOf(`.docker/config.json .config/gcloud .config/gh .config/rclone containers/auth.json .cargo/credentials
		.gem/credentials .m2/settings.xml .gradle/gradle.properties .git/config .git/hooks .codex/auth.json .gemini/oauth_creds.json
		etc/shadow run/secrets library/keychains`)
	credentialEndings = lexical.SetOf(".env .pem .key .p12 .pfx .ppk .jks .keystore .kdbx .tfstate")
	secretStems       = lexical.SetOf("credentials secrets")
	settingsEndings   = lexical.SetOf(".json .toml .ini .yaml .yml .xml .conf .properties")
	exampleWords      = lexical.SetOf("example examples sample template dist")
)

// isCredentialPath reports whether a text names a well-known credential, or lies in a folder of them.
// It takes a colon for a separator too, as in git's HEAD:.env.
func isCredentialPath(text string) bool {
	if !strings.ContainsAny(text, `./\:_%`) {
		return false // Most ids end here.
	}
	if unescaped, err := url.PathUnescape(text); err == nil {
		text = unescaped
	}
	names := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '/' || r == '\\' || r == ':' })
	for i, name := range names {
		if credentialNames[name] || i > 0 && credentialPairs[names[i-1]+"/"+name] {
			return true
		}
	}
	if len(names) == 0 {
		return false
	}
	file := names[len(names)-1]
	isProcessEnvironment := file == "environ" && names[0] == "proc"
	isSecretFile := credentialEndings[path.Ext(file)] || strings.HasPrefix(file, ".env.") || strings.HasPrefix(file, ".env-")
	isNamedSo := secretStems[strings.TrimSuffix(file, path.Ext(file))] && settingsEndings[path.Ext(file)]
	return isProcessEnvironment || isNamedSo || isSecretFile && !isExample(file)
}

// isExample reports whether a file is one such as .env.example or sample.env. A key is never one: example.com.key is real.
func isExample(file string) bool {
	return strings.Contains(file, ".env") && exampleWords.HasAny(lexical.Words(file))
}

// isCredential reports whether a target's value is one that only its own name may admit, by its text or by where it leads.
func (v value) isCredential(a *catalog.Argument) bool {
	isAddress := v.sound && (a.Format() == canon.Email || a.Format() == canon.URL)
	if a.Role != catalog.Target || isAddress {
		return false
	}
	return v.remitsOwn || isCredentialPath(v.Text) || isCredentialPath(v.realPath())
}

// NamesCredential reports whether any of the call's targets is a credential, or one of Remit's own files.
func (c *Call) NamesCredential() bool {
	for a, h := range c.held {
		if slices.ContainsFunc(h.values, func(v value) bool { return v.isCredential(a) }) {
			return true
		}
	}
	return false
}

// holdsCredential reports whether a value is a folder with a credential below it. One that cannot be searched may be.
// Every repository has a .git folder, whose settings no tool reads as part of its contents.
func (e Environment) holdsCredential(v value, reach catalog.Reach) bool {
	if v.place == nil || v.place.Info == nil || !v.place.Info.IsDir() {
		return false
	}
	if e.holdsOwn(v.place.Real) {
		return true
	}
	isReached := func(string) bool { return true }
	if reach == catalog.ReachesTracked {
		isReached = disk.MayTrack(e.Disk, v.place.Real)
	}
	found, err := disk.Search(e.Disk, v.place.Real, func(name string, entry fs.DirEntry) bool {
		return !strings.Contains(name, "/.git/") && !entry.IsDir() && isCredentialPath(name) && isReached(name)
	})
	return found || err != nil
}
