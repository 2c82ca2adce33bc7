package shell

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/workspace"
)

var (
	curlFlags = allow(`ANYWHERE -fgGiILOsSv -AbdFHmoTuwX= --silent --show-error --fail --fail-with-body --location --head --include
		--verbose --compressed --globoff --get --remote-name --output= --request= --header= --user-agent= --user= --data= --data-raw=
		--data-binary= --data-urlencode= --json= --form= --upload-file= --write-out= --max-time= --connect-timeout= --retry=`)
	wgetFlags = allow(`ANYWHERE -qS -OTt= --quiet --no-verbose --spider --server-response --output-document= --timeout= --tries=
		--header= --post-data= --post-file= --method= --body-data= --body-file=`)

	// plainHeader matches a header that carries nothing of the agent's own.
	plainHeader = regexp.MustCompile(`(?i)^(accept|content-type): ?(\*/\*|text/(html|plain)|application/(json|xml|vnd\.github(\.v3)?\+json))$`)
	// hostHeader would hand the request to another site behind the same address.
	hostHeader = regexp.MustCompile(`(?i)^\s*(host|:authority)\b|[\r\n]`)
	loopback   = regexp.MustCompile(`^(localhost|127\.0\.0\.1)(:\d+)?(/|$)`)
	plainName  = regexp.MustCompile(`^\w[\w.+-]*$`)
	method     = regexp.MustCompile(`^[A-Z]+$`)
)

func curl(c *command, o options) {
	sends := c.sendsBy(o.values("-X", "--request"), o.values("-H", "--header"))
	for _, f := range o.flags {
		file, readsFile := "", false
		switch f.name {
		case "-d", "--data", "--data-binary", "--json":
			file, readsFile = strings.CutPrefix(f.value, "@")
		case "--data-urlencode":
			_, file, readsFile = strings.Cut(f.value, "@")
			readsFile = readsFile && !strings.Contains(f.value, "=")
		case "-F", "--form":
			c.require(!strings.ContainsAny(f.value, `;,"`))
			_, content, _ := strings.Cut(f.value, "=")
			if readsFile = strings.IndexAny(content, "@<") == 0; readsFile {
				file = content[1:]
				c.require(strings.TrimSpace(file) == file)
			}
			c.require(strings.TrimSpace(content) == content)
		case "-T", "--upload-file":
			c.require(!strings.ContainsAny(f.value, "{["))
			file, readsFile = f.value, true
		case "-b":
			file, readsFile = f.value, !strings.Contains(f.value, "=")
		case "--data-raw", "-A", "--user-agent", "-u", "--user":
		default:
			continue
		}
		sends = true
		if readsFile {
			c.read(file)
		}
	}
	for _, format := range o.values("-w", "--write-out") {
		c.require(!strings.HasPrefix(format, "@") && !strings.Contains(format, "%output"))
	}
	for _, file := range o.values("-o", "--output") {
		c.require(!strings.Contains(file, "#"))
		c.download(file)
	}
	for _, address := range o.operands {
		c.require(o.has("-g", "--globoff") || !strings.ContainsAny(address, "{}[]"))
		c.request(address, sends)
		if o.has("-O", "--remote-name") {
			c.edit(c.nameIn(address))
		}
	}
}

func wget(c *command, o options) {
	sends := c.sendsBy(o.values("--method"), o.values("--header")) || o.has("--post-data", "--post-file", "--body-data", "--body-file")
	c.read(o.values("--post-file", "--body-file")...)
	files := o.values("-O", "--output-document")
	for _, file := range files {
		c.download(file)
	}
	for _, address := range o.operands {
		c.request(address, sends)
		if len(files) == 0 && !o.has("--spider") {
			// wget makes up another name for one that is taken.
			name := c.nameIn(address)
			c.require(!c.tree.exists(c.path(name)) && !c.tree.isChanged(c.path(name)))
			c.edit(name)
		}
	}
}

// sendsBy reports whether a request's methods or headers make it more than a fetch.
func (c *command) sendsBy(methods, headers []string) bool {
	for _, header := range headers {
		c.require(!strings.HasPrefix(header, "@") && !hostHeader.MatchString(header))
	}
	for _, name := range methods {
		c.require(method.MatchString(name))
	}
	return slices.ContainsFunc(methods, func(name string) bool { return name != "GET" && name != "HEAD" }) ||
		slices.ContainsFunc(headers, func(header string) bool { return !plainHeader.MatchString(header) })
}

func (c *command) download(file string) {
	if file != "-" {
		c.output(file)
	}
}

func (c *command) request(address string, sends bool) {
	if loopback.MatchString(address) {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	c.require(err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && !strings.ContainsAny(address, `\ `))
	tool := workspace.FetchPage
	if sends {
		tool = workspace.SendRequest
	}
	c.calls = append(c.calls, workspace.Call{Tool: tool, URL: address})
}

// nameIn gives the file that a download is saved as.
func (c *command) nameIn(address string) string {
	dir, name := path.Split(address)
	c.require(plainName.MatchString(name) && strings.Count(dir, "/") > 2 && !strings.ContainsAny(dir, "?#"))
	return name
}
