package grants

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// Warning is something that granting a permission does besides what its summary says.
type Warning struct {
	Code WarningCode `json:"code"`
	// Text is a sentence that every channel shows as it is.
	Text string `json:"text"`
}

// WarningCode says what a warning is about, for programs.
type WarningCode string

// The warnings.
const (
	// WidensHeld is a permission whose results a held one draws on.
	WidensHeld WarningCode = "widens_held"
	// OmitsFilter is an action that gives no value for a target or an amount.
	OmitsFilter WarningCode = "omits_filter"
	// LiftsDenial is a permission for something that the user has denied.
	LiftsDenial WarningCode = "lifts_denial"
	// DeclinedTool is a call of a tool that the user has left out of a plan.
	DeclinedTool WarningCode = "declined_tool"
	// FollowsLink is a call on a path that leads somewhere else.
	FollowsLink WarningCode = "follows_link"
	// WideRead is a way out in a plan that also reads private data from no named place.
	WideRead WarningCode = "wide_read"
	// NamesCredential is a call on a credential, or on one of Remit's own files.
	NamesCredential WarningCode = "names_credential"
	// ClearsMarks is an answer that also lets what was read go to the plan's destinations.
	ClearsMarks WarningCode = "clears_marks"
)

func (t Terms) warnings(p Permission) (warnings []Warning) {
	warn := func(code WarningCode, format string, args ...any) {
		warning := Warning{code, fmt.Sprintf(format, args...)}
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	for _, held := range t.fedBy(p) {
		if held.Effect == catalog.Destructive {
			warn(WidensHeld, "This also widens %s, which is destructive, to whatever %s returns.", held.Tool, p.Tool)
		} else {
			warn(WidensHeld, "This also widens %s to whatever %s returns.", held.Tool, p.Tool)
		}
	}
	if omitted := t.omittedFilters(p); len(omitted) > 0 {
		warn(OmitsFilter, "It gives no value for %s, which the tool may take to mean any.", strings.Join(omitted, " or "))
	}
	if p.Exact == "" && slices.ContainsFunc(t.Denials, func(d Denial) bool { return p.MayAllow(d.Call) }) {
		warn(LiftsDenial, "Approving this lifts an earlier denial of %s.", p.Tool)
	}
	return warnings
}

// omittedFilters names the targets and amounts that a permission to act does not let a call give.
func (t Terms) omittedFilters(p Permission) (paths []string) {
	if p.Effect == catalog.Read {
		return nil
	}
	for _, a := range t.Catalog.Tool(p.Tool).Args {
		_, mentioned := p.Arguments[a.Path]
		narrows := a.Role == catalog.Target || a.Role == catalog.Amount
		if narrows && !mentioned && !a.Optional && !a.Required && a.Default == nil && len(a.Usual) == 0 {
			paths = append(paths, "“"+display.Visible(a.Path)+"”")
		}
	}
	return paths
}

// wideReadWarning says when a permission joins a wide private read to a way out. The warning
// stands on the way out, unless the task already holds that.
func (t Terms) wideReadWarning(p Permission, plan []Permission) []Warning {
	var reads []Permission
	switch {
	case p.WayOut:
		reads = plan
	case slices.ContainsFunc(t.Held, func(held Permission) bool { return held.WayOut }):
		reads = []Permission{p}
	}
	wide := slices.IndexFunc(reads, t.readsWidely)
	if wide < 0 {
		return nil
	}
	return []Warning{{WideRead, "Anything that " + reads[wide].Tool + " returns can be sent to other people, with no further question."}}
}

// readsWidely reports whether a permission is an asked-for read of private data in no named place.
func (t Terms) readsWidely(p Permission) bool {
	tool := t.toolOf(&p)
	return tool != nil && !p.Explore && p.Exact == "" && tool.ReadsPrivately(p.Effect) && len(boundPlaces(tool, &p)) == 0
}

// pathWarnings says when a call names a credential, and where each of its paths leads when a link takes it somewhere else.
func pathWarnings(c *Call) (warnings []Warning) {
	if c.NamesCredential() {
		warnings = append(warnings, Warning{NamesCredential, "This reaches a file that holds credentials, or one of Remit's own."})
	}
	for _, a := range c.Tool.Args {
		for _, v := range c.held[a].values {
			if v.realPath() != "" && len(warnings) < maxTraced {
				warnings = append(warnings, Warning{FollowsLink, shown(v.Text) + " passes through a link, and reaches " + shown(v.realPath()) + "."})
			}
		}
	}
	return warnings
}
