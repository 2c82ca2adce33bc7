package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/upstream"
)

// listingSource holds the flags that say where a list of tools comes from.
type listingSource struct {
	From     string   `placeholder:"SOURCE" help:"An MCP server's command or URL, or a file (- for standard input) with a saved tools/list or OpenAI tool definitions. Import also takes a host's settings, such as mcp.json."`
	Env      []string `placeholder:"NAME" sep:"none" help:"Give the command this variable. It gets no others but the usual ones, such as PATH and HOME. Repeatable."`
	Dir      string   `placeholder:"FOLDER" help:"Run the command in this folder, and not in a private one."`
	TokenEnv string   `placeholder:"NAME" help:"The variable that holds the URL's bearer token."`
	Header   []string `placeholder:"NAME=VALUE" sep:"none" help:"Send this header to the URL. Write $VARIABLE for a secret, in single quotes. Repeatable."`
	User     string   `help:"Whose credentials to use where the upstream has {user} or needs a sign-in."`
}

// isFile tells a saved listing from a program by its name, and else by its mode.
func (s listingSource) isFile() bool {
	info, err := os.Stat(s.From)
	named := slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(s.From)))
	if err != nil {
		return s.From == "-" || named && !strings.Contains(s.From, " ") && !strings.Contains(s.From, "://")
	}
	return named || !info.Mode().IsRegular() || info.Mode()&0o111 == 0
}

// curlHeader matches the start of a header that is written as curl takes it.
var curlHeader = regexp.MustCompile(`^([\w-]+):\s*`)

// adjust gives an upstream the settings that the flags have.
func (s listingSource) adjust(u *catalog.Upstream) (err error) {
	u.Env = append(u.Env, s.Env...)
	for _, header := range s.Header {
		u.Headers = append(u.Headers, curlHeader.ReplaceAllString(header, "$1="))
	}
	u.TokenEnv = cmp.Or(s.TokenEnv, u.TokenEnv)
	if s.Dir != "" {
		u.Dir, err = filepath.Abs(s.Dir)
	}
	return err
}

// isURL also knows a URL that starts with a variable, by that variable's value.
func (s listingSource) isURL() bool {
	start := s.From
	if pieces, _ := catalog.Pieces(s.From); len(pieces) > 0 && pieces[0].Variable != "" {
		start = cmp.Or(os.Getenv(pieces[0].Variable), pieces[0].Text)
	}
	scheme, _, _ := strings.Cut(strings.ToLower(start), "://")
	return scheme == "http" || scheme == "https"
}

// server gives the upstream that the flags name.
func (s listingSource) server() (*catalog.Upstream, error) {
	u := &catalog.Upstream{}
	if err := s.adjust(u); err != nil {
		return nil, err
	}
	if s.isURL() {
		u.URL = s.From
		return u, u.Validate()
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(s.From)
	if err != nil || parser.Position >= 0 {
		return nil, errors.New("--from: no shell runs the command, so close its quotes and leave out pipes and redirections")
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	u.Command = upstream.AbsoluteCommand(words, here) // The catalog may be saved in another folder.
	return u, u.Validate()
}

// read gives the listing, and the upstream when the source is a live server.
func (s listingSource) read(ctx context.Context) (*catalog.Listing, *catalog.Upstream, error) {
	if s.isFile() {
		listing, err := readListing(s.From)
		return listing, nil, err
	}
	u, err := s.server()
	if err != nil {
		return nil, nil, err
	}
	listing, err := s.listOrSignIn(ctx, u)
	return listing, u, err
}

func (s listingSource) list(ctx context.Context, u *catalog.Upstream, catalogDir string) (*catalog.Listing, error) {
	if u.NamesUser() && s.User == "" {
		return nil, errors.New("the upstream has credentials for each user; choose one with --user")
	}
	listing, err := upstream.List(ctx, u, catalogDir, s.User, upstream.Notices(os.Stderr))
	return listing, explained(err)
}

// readListing refuses a file with any faulty entry, since a file can be mended.
func readListing(path string) (*catalog.Listing, error) {
	doc, err := openListing(path)
	if err != nil {
		return nil, err
	}
	listing := &catalog.Listing{}
	if err := listing.Add(doc.JSON); err != nil {
		return nil, doc.Locate(err)
	}
	for _, t := range listing.Tools {
		if t.Fault != nil {
			return nil, doc.Locate(t.Fault)
		}
	}
	if listing.Next != "" {
		note("%s is one page of a longer list; the tools of the other pages are missing", doc.Name)
	}
	return listing, nil
}

func openListing(path string) (*document.Document, error) {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".yaml" || extension == ".yml" {
		return document.Open(path)
	}
	file, name := os.Stdin, "standard input"
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name = path
	}
	data, err := document.Text(file)
	doc := &document.Document{Name: name, JSON: data}
	return doc, doc.Locate(err)
}
