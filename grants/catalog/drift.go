package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Drift is a way in which a server differs from its catalog.
type Drift string

// The ways. Added is a tool that the catalog lacks. Extended is a tool with no
// pin and with optional arguments that the catalog lacks, which no call can send.
const (
	Added    Drift = "new"
	Extended Drift = "extended"
	Changed  Drift = "changed"
	Gone     Drift = "gone"
	Broken   Drift = "broken"
)

// Change is how one tool has drifted.
type Change struct {
	// Tool is the upstream's name for it.
	Tool  string `json:"tool"`
	Drift Drift  `json:"drift"`
	// Detail quotes the server, so it is for the operator and never for an agent.
	Detail string `json:"detail"`
}

// Blocks gives the reason that the tool cannot be called, or "".
func (c Change) Blocks() string {
	return map[Drift]string{
		Changed: "its server has changed this tool, and the operator has not accepted the change",
		Gone:    "its server no longer lists this tool",
		Broken:  "its server lists this tool with a bad schema or definition",
	}[c.Drift]
}

// Compare gives the differences between the catalog and its server's listing.
func (f *File) Compare(l *Listing) []Change {
	var changes []Change
	known := map[string]bool{"": true}
	for _, name := range f.Ignore {
		known[name] = true
	}
	for _, t := range f.Tools {
		known[t.UpstreamName] = true
		if drift, detail := t.compare(l.Tool(t.UpstreamName)); drift != "" {
			changes = append(changes, Change{t.UpstreamName, drift, detail})
		}
	}
	for _, t := range l.Tools {
		if !known[t.Name] {
			known[t.Name] = true
			changes = append(changes, Change{t.Name, Added, "the catalog does not have it"})
		}
	}
	return changes
}

func (t *Tool) compare(listed *Listed) (Drift, string) {
	switch {
	case listed == nil:
		return Gone, "the server does not list it"
	case listed.Fault != nil:
		return Broken, listed.Fault.Error()
	case t.isPinnedTo(listed):
		return "", ""
	}
	schema, err := CompileSchema(listed.InputSchema)
	if err != nil {
		return Broken, "inputSchema: " + err.Error()
	}
	notes, breaking := t.compareArguments(schema)
	switch {
	case t.Pin != "" && notes == nil:
		return Changed, "its description, hints or schemas differ from those that were accepted"
	case t.Pin != "" || breaking:
		return Changed, strings.Join(notes, "; ")
	case notes != nil:
		return Extended, strings.Join(notes, "; ")
	default:
		return "", ""
	}
}

// compareArguments also tells whether a call that fits the catalog could mean
// something else to the server.
func (t *Tool) compareArguments(theirs Schema) (notes []string, breaking bool) {
	ours, listed := t.schema.Properties(), theirs.Properties()
	for _, name := range listed {
		var was, is Argument
		t.schema.Property(name).Describe(&was)
		theirs.Property(name).Describe(&is)
		switch {
		case !slices.Contains(ours, name) && t.Shape.Fields[name] == nil:
			notes, breaking = append(notes, fmt.Sprintf("the argument %.80q is new", name)), breaking || theirs.Requires(name)
		case len(was.Types) > 0 && len(is.Types) > 0 && (was.List && !is.List || !sharesType(was.Types, is.Types)):
			notes, breaking = append(notes, fmt.Sprintf("the argument %.80q has another type", name)), true
		}
	}
	for _, name := range ours {
		if len(listed) > 0 && !slices.Contains(listed, name) {
			notes, breaking = append(notes, fmt.Sprintf("the argument %.80q is gone", name)), true
		}
	}
	return notes, breaking
}

func sharesType(a, b []string) bool {
	numeric := func(name string) bool { return name == "integer" || name == "number" }
	return slices.ContainsFunc(a, func(name string) bool {
		return slices.Contains(b, name) || numeric(name) && slices.ContainsFunc(b, numeric)
	})
}
