package importer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// Operand is the folder or file that a pack's server works on, which the operator gives as NAME:PATH.
type Operand struct {
	// What is "folder" or "file". Relative paths in calls are resolved against a folder.
	What string `json:"what"`
	// Flags holds the spellings of the flag that takes the path. With none, the path ends the command.
	Flags    []string `json:"flags"`
	Optional bool     `json:"optional"`
}

// Server gives the pack's upstream. Operand is for a pack that takes one.
func (p *Pack) Server(operand string) (*catalog.Upstream, error) {
	u := *p.Upstream
	if err := nameClient(&u); err != nil {
		return nil, err
	}
	switch {
	case operand == "" && p.Takes != nil && !p.Takes.Optional:
		return nil, fmt.Errorf("this pack needs a %s: write NAME:%s", p.Takes.What, strings.ToUpper(p.Takes.What))
	case operand == "":
		return &u, nil
	}
	path, err := p.workOn(operand)
	if err != nil {
		return nil, err
	}
	flag := p.Takes.Flags[:min(1, len(p.Takes.Flags))]
	u.Command = slices.Concat(u.Command, flag, []string{path})
	return &u, nil
}

// nameClient fills in the id of the operator's OAuth client, which a pack gives as ${VARIABLE}.
// The id is no secret, so it is saved with the catalog.
func nameClient(u *catalog.Upstream) error {
	if u.OAuth == nil || u.OAuth.ClientID == "" {
		return nil
	}
	oauth := *u.OAuth
	variable := strings.Trim(oauth.ClientID, "${}")
	oauth.ClientID = os.Getenv(variable)
	if oauth.ClientID == "" {
		return fmt.Errorf("%s takes only a client that you have registered with it: set %s and %s", u.URL, variable, oauth.ClientSecretEnv)
	}
	u.OAuth = &oauth
	return nil
}

// DraftFor drafts the listing of the operator's own server, which becomes the draft's upstream.
// See [Pack.ServedBy] for how the pack is fitted to it.
func (p *Pack) DraftFor(server *catalog.Upstream, listing *catalog.Listing) (*Draft, error) {
	if err := p.ServedBy(server, ""); err != nil {
		return nil, err
	}
	d, err := New(listing, p)
	if err != nil {
		return nil, err
	}
	d.Upstream = server
	return d, nil
}

// ServedBy fits the pack to a server that the operator named, which is nil for a saved listing.
// Tools that the pack does not know are then drafted and marked. Without an operand, the pack takes
// the one in the server's command. The command also gets the variables that the pack sets, since
// the pack's entries count on them.
func (p *Pack) ServedBy(u *catalog.Upstream, operand string) error {
	p.operatorsOwn = true
	if u != nil && p.PublicIf != nil && !p.PublicIf.fit(u.Command) {
		p.withdrawPublic()
	}
	if u != nil && len(u.Command) > 0 {
		u.Env = append(p.settings(), u.Env...)
		if operand == "" && p.Takes != nil {
			operand = p.Takes.in(u)
		}
	}
	if operand == "" {
		return nil
	}
	_, err := p.workOn(operand)
	return err
}

// withdrawPublic makes the public tools private, for a server that may be signed in to something.
func (p *Pack) withdrawPublic() {
	p.Audience = catalog.Others
	p.audienceNote = fmt.Sprintf("no tool is public, as the server does not run with %s", p.PublicIf)
	for _, t := range p.tools {
		if t.Audience == catalog.Public {
			t.Audience, t.SendsText = "", nil
		}
	}
}

// Flags is a condition on a server's command.
type Flags struct {
	With    []string `json:"with"`
	Without []string `json:"without"`
}

// String words the condition.
func (f *Flags) String() string {
	return strings.Join(f.With, " and ") + " and without " + strings.Join(f.Without, ", ")
}

func (f *Flags) fit(command []string) bool {
	has := func(flag string) bool {
		return slices.ContainsFunc(command, func(word string) bool { return strings.HasPrefix(word+"=", flag+"=") })
	}
	lacks := func(flag string) bool { return !has(flag) }
	return !slices.ContainsFunc(f.With, lacks) && !slices.ContainsFunc(f.Without, has)
}

// settings gives the variables that the pack sets to a text of its own.
func (p *Pack) settings() []string {
	if p.Upstream == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Upstream.Env), func(entry string) bool {
		_, passedOn := catalog.EnvSource(entry)
		return passedOn
	})
}

// workOn gives the operand's absolute path, and makes a folder the root of relative paths.
func (p *Pack) workOn(operand string) (string, error) {
	if p.Takes == nil {
		return "", errors.New("this pack takes no folder or file")
	}
	path, err := filepath.Abs(operand)
	if err == nil && p.Takes.What == "folder" {
		p.Kinds = map[string]*catalog.Kind{string(canon.Path): {Root: path}}
	}
	return path, err
}

// in finds the operand in a server's command, or gives "". A command that ends in several folders has none.
func (o *Operand) in(u *catalog.Upstream) string {
	for i, word := range u.Command {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(o.Flags, flag):
		case joined:
			return pathFor(u, value)
		case i+1 < len(u.Command):
			return pathFor(u, u.Command[i+1])
		}
	}
	last := len(u.Command) - 1
	if len(o.Flags) > 0 || last == 0 || isFolder(pathFor(u, u.Command[last-1])) {
		return ""
	}
	if folder := pathFor(u, u.Command[last]); isFolder(folder) {
		return folder
	}
	return ""
}

// pathFor gives the path that a word of a server's command names, or "" if it has yet to be expanded.
func pathFor(u *catalog.Upstream, word string) string {
	switch {
	case strings.Contains(word, "${") || strings.HasPrefix(word, "~"):
		return ""
	case filepath.IsAbs(word):
		return word
	default:
		return filepath.Join(u.Dir, word)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
