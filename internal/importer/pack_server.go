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

// ServedBy fits the pack to a server that the operator named, which is nil for a saved listing.
// Without an operand, the pack takes the one in the server's command. The command also gets the
// variables that the pack sets, since the pack's entries count on them.
func (p *Pack) ServedBy(u *catalog.Upstream, operand string) error {
	if u != nil && len(u.Command) > 0 {
		u.Env = append(p.settings(), u.Env...)
		if operand == "" && p.Takes != nil {
			operand = p.Takes.in(u.Command)
		}
	}
	if operand == "" {
		return nil
	}
	_, err := p.workOn(operand)
	return err
}

// settings gives the variables that the pack sets to a text of its own.
func (p *Pack) settings() []string {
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

// in finds the operand in a command, or gives "". A command that ends in several folders has none.
func (o *Operand) in(command []string) string {
	for i, word := range command {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(o.Flags, flag):
		case joined:
			return value
		case i+1 < len(command):
			return command[i+1]
		}
	}
	last := len(command) - 1
	if len(o.Flags) == 0 && last > 0 && isFolder(command[last]) && !isFolder(command[last-1]) {
		return command[last]
	}
	return ""
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
