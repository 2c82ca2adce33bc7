package importer

import (
	"regexp"
	"strconv"
	"strings"
)

// maxServerName leaves room for a tool's name after a prefix, within the 64 characters that some models take.
const maxServerName = 24

// Some models take no dot in a tool's name, and a catalog is named by its file up to the first dot.
var notInAName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func plainName(server string) string {
	name := strings.Trim(notInAName.ReplaceAllString(server, "_"), "_-")
	if name == "" {
		return "server"
	}
	return name
}

// PrefixFor gives the prefix that sets a server's tools apart from others of the same names.
func PrefixFor(server string) string {
	name := plainName(server)
	if len(name) > maxServerName { // Names that a registry gives differ at their ends.
		name = strings.TrimLeft(name[len(name)-maxServerName:], "_-")
	}
	return name + "_"
}

// FileNames gives each server a name for its catalog's file, without an extension. No two differ only in letter case.
func FileNames(servers []string) (names []string) {
	taken := map[string]bool{}
	for _, server := range servers {
		first := plainName(server)
		first = first[:min(len(first), 100)]
		name := first
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = first + "_" + strconv.Itoa(n)
		}
		taken[strings.ToLower(name)] = true
		names = append(names, name)
	}
	return names
}

// SettleNames gives a prefix to each draft that shares a tool's name with another, or with a tool
// that is taken already. The drafts are given by the names of their files.
func SettleNames(drafts map[string]*Draft, isTaken func(tool string) bool) {
	for settled := false; !settled; {
		settled = true
		users := map[string]int{}
		for _, d := range drafts {
			for _, t := range d.tools {
				users[d.Prefix+t.Name]++
			}
		}
		for file, d := range drafts {
			for _, t := range d.tools {
				if d.Prefix == "" && (users[t.Name] > 1 || isTaken(t.Name)) {
					d.Prefix, settled = PrefixFor(file), false
				}
			}
		}
	}
}
