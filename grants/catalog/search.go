package catalog

import "strings"

// Searches reports whether the look-up asks its server about one name, and so cannot list them all.
func (l *Lookup) Searches() bool { return strings.Contains(string(l.Arguments), "{name}") }
