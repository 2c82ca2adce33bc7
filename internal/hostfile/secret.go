package hostfile

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// What a secret is cannot be known, so these rules err towards calling a text one. That
// costs little: the text stays in the host's file, and the server gets it all the same.
var (
	secretName = regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|credential|cookie|session|signature|bearer|dsn|licen[cs]e|(^|[^a-z])(pat|pw|pin|p)$`)
	// plainValue is a switch, a small number, a word or two, or a host on this machine.
	plainValue = regexp.MustCompile(`^(\d{1,6}|[a-z]{1,16}([_,-][a-z]{1,16}){0,3}|[A-Z]{1,8}|True|False|127\.0\.0\.1|)$`)
	// opaque is a UUID, or a long run of letters and digits such as tokens have.
	opaque = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[A-Za-z0-9]{16,}`)
	word   = regexp.MustCompile(`^[A-Z]?[a-z]+([A-Z][a-z]{2,})*$`)
	// tokenPrefix starts the tokens of well-known services.
	tokenPrefix = regexp.MustCompile(`(^|[^A-Za-z0-9])([sp]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|lin_api_|ntn_|sbp_|AKIA|eyJ)`)
	// setting is a name that a value follows, in a flag, a header, JSON or a connection string.
	setting = regexp.MustCompile(`([\w.-]+)["']?\s*[=:]\s*["']?[^\s"']|(--[\w-]+)\s+\S`)
	// password stands in a URL or a connection string before the host.
	password = regexp.MustCompile(`://[^/\s]*@|^[^/\s@]+:[^\s]+@`)
	// userAndPassword splits a login at its first colon that is not inside a reference.
	userAndPassword = regexp.MustCompile(`^((?:\$\{[^}]*\}|\$[^{:]|[^:$])*):(.*)$`)
	// urlPart is a URL's user and password, a segment of its path, or a parameter.
	urlPart = regexp.MustCompile(`^[a-zA-Z]+://([^/]*@)?[^/?#]*|[/?&#][^/?&#=]*(=[^&#]*)?`)
)

// holdsSecret reports whether some part of a text looks like one.
func holdsSecret(text string) bool {
	if isPath(text) {
		return false
	}
	isToken := func(run string) bool { return !word.MatchString(run) }
	isSecretSetting := func(match []string) bool { return secretName.MatchString(match[1] + match[2]) }
	return password.MatchString(text) || tokenPrefix.MatchString(text) ||
		slices.ContainsFunc(opaque.FindAllString(text, -1), isToken) ||
		slices.ContainsFunc(setting.FindAllStringSubmatch(text, -1), isSecretSetting)
}

// isPath reports whether a text is one absolute path that starts in a folder of this machine.
func isPath(text string) bool {
	names := strings.Split(text, "/")
	if len(names) < 2 || names[0] != "" || strings.ContainsAny(text, "=?@;") {
		return false
	}
	_, err := os.Stat("/" + names[1])
	return err == nil
}

// isHarmless reports whether the value of a variable or a header is plainly no secret.
func isHarmless(name, value string) bool {
	if isPath(value) {
		return true
	}
	address, err := url.Parse(value)
	isPlace := strings.HasPrefix(value, "/") || err == nil && address.Host != "" && strings.Trim(address.Path, "/") == "" && address.RawQuery == ""
	return !secretName.MatchString(name) && !holdsSecret(value) && (isPlace || plainValue.MatchString(value))
}

// keep notes a secret, and gives the variable that stands for it. That is named after the server and the secret's place.
func (t *translation) keep(place, secret string) (variable string) {
	prefix := variableName(t.Name) + "_"
	first := prefix + strings.TrimPrefix(variableName(place), prefix)
	variable = first
	for n := 2; t.Secrets[variable] != ""; n++ {
		variable = first + "_" + strconv.Itoa(n)
	}
	t.Secrets[variable] = secret
	return variable
}

// variableFor gives one variable that holds the whole of a text.
func (t *translation) variableFor(place, text string) string {
	if p := t.pieces(text); len(p) == 3 && p[0].text+p[1].text+p[2].text == "" {
		return p[1].variable
	}
	return t.keep(place, t.expand(text))
}

// rewrite writes a text as a catalog does. A text with no variable is secret as a whole if isSecret says so.
func (t *translation) rewrite(place, text string, isSecret func(string) bool) string {
	pieces := t.pieces(text)
	var out strings.Builder
	for _, p := range pieces {
		standsAlone := len(pieces) == 1 || p.variable != ""
		secret := p.text != "" && (standsAlone && isSecret(p.text) || holdsSecret(p.text))
		switch {
		case secret:
			out.WriteString(reference(t.keep(place, cmp.Or(os.Getenv(p.variable), p.text))))
		case p.variable == "":
			out.WriteString(literal(p.text))
		case !p.hasDefault:
			out.WriteString(reference(p.variable))
		default:
			out.WriteString(reference(p.variable + ":-" + p.text))
		}
	}
	return out.String()
}

// value writes the value of a variable or a header.
func (t *translation) value(name, text string) string {
	return t.rewrite(name, text, func(value string) bool { return !isHarmless(name, value) })
}

// header keeps the scheme of a credential in sight, so that its variable holds only the token.
func (t *translation) header(name, text string) string {
	for _, scheme := range []string{"Bearer ", "Basic "} {
		if token, found := strings.CutPrefix(text, scheme); found {
			return scheme + t.value("token", token)
		}
	}
	return t.value(name, text)
}

// argument writes the word at a position of a command.
func (t *translation) argument(text, before string, position int) string {
	place := fmt.Sprint("arg", position)
	if flag, value, assigned := strings.Cut(text, "="); assigned && isFlag(flag) && !holdsSecret(flag) {
		return literal(flag) + "=" + t.argument(value, flag, position)
	}
	followsFlag := isFlag(before) && !isFlag(text) && !strings.Contains(before, "=")
	if !followsFlag || !secretName.MatchString(before) || position == 0 {
		return t.rewrite(place, text, holdsSecret)
	}
	return t.rewrite(before, text, func(value string) bool {
		isPackageOrPort := before == "-p" && (strings.HasPrefix(value, "@") || strings.Trim(value, "0123456789:") == "")
		return !isPackageOrPort && !isHarmless(before, value)
	})
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// url keeps a URL's host in sight, and the parts of its path and query that are no secret.
func (t *translation) url(address string) string {
	if !strings.Contains(address, "://") || strings.HasPrefix(address, "$") {
		return t.rewrite("url", address, holdsSecret)
	}
	return urlPart.ReplaceAllStringFunc(address, func(part string) string {
		scheme, authority, isStart := strings.Cut(part, "://")
		if isStart && !strings.ContainsAny(scheme, "/?&#") {
			return scheme + "://" + t.authority(authority)
		}
		if name, value, isParameter := strings.Cut(part[1:], "="); isParameter && part[0] != '/' {
			return part[:1] + name + "=" + t.value(name, value)
		}
		return part[:1] + t.rewrite("path", part[1:], holdsSecret)
	})
}

func (t *translation) authority(text string) string {
	hostStart := strings.LastIndex(text, "@") + 1
	host := t.rewrite("host", text[hostStart:], func(string) bool { return false })
	if hostStart == 0 {
		return host
	}
	login := userAndPassword.FindStringSubmatch(text[:hostStart-1])
	if login == nil {
		return t.value("token", unescape(text[:hostStart-1])) + "@" + host
	}
	return t.value("user", unescape(login[1])) + ":" + t.value("password", unescape(login[2])) + "@" + host
}

// unescape gives what a part of a URL stands for. A text that is not escaped properly stands for itself.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
