package grants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

const (
	exploreNote = "This is looking around: nothing private that it finds goes to others without your yes."
	// maxUnfolded is the most reads of one service that keep their own lines.
	maxUnfolded = 2
	anyPlace    = "anything"
	// publicPlace stands for a read that returns nothing private, which a folded line does not dwell on.
	publicPlace = "what is not private"
)

// Line is one line of a plan as a person reads it.
type Line struct {
	// Text is one permission's summary, or says where a service's reads may look.
	Text string `json:"text"`
	// Permissions holds the ids of those that the line stands for.
	Permissions []string `json:"permissions"`
}

// Outline lays a plan out to be read at a glance. What destroys or sends comes first, and
// each service's reads fold into one line. A read that needs attention keeps its own.
func Outline(plan []PermissionView) (lines []Line) {
	plan = slices.Clone(plan)
	slices.SortStableFunc(plan, func(a, b PermissionView) int { return cmp.Compare(a.rank(), b.rank()) })
	reads := map[string][]PermissionView{}
	for _, p := range plan {
		if p.folds() {
			reads[p.Service] = append(reads[p.Service], p)
		}
	}
	for _, p := range plan {
		group := reads[p.Service]
		switch {
		case !p.folds() || len(group) <= maxUnfolded:
			lines = append(lines, Line{p.Summary, []string{p.ID}})
		case group[0].ID == p.ID:
			lines = append(lines, fold(group))
		}
	}
	return lines
}

// rank is lower for what a person must see sooner.
func (v PermissionView) rank() int {
	return slices.Index([]bool{v.Effect == catalog.Destructive, v.WayOut, v.Effect != catalog.Read, !v.folds(), !v.Explore, true}, true)
}

func (v PermissionView) folds() bool {
	return v.Effect == catalog.Read && len(v.Places) > 0 && !v.WayOut && v.NeedsPerson == "" && len(v.Warnings) == 0
}

// fold words one service's reads together.
func fold(reads []PermissionView) (line Line) {
	var asked []PermissionView
	explores := false
	for _, p := range reads {
		line.Permissions = append(line.Permissions, p.ID)
		explores = explores || p.Explore
		if !p.Explore && p.Places[0] != publicPlace {
			asked = append(asked, p)
		}
	}
	service := display.Visible(reads[0].Service)
	switch {
	case len(asked) == 0 && explores:
		line.Text = fmt.Sprintf("Look around in %s.", service)
	case len(asked) == 0:
		line.Text = fmt.Sprintf("Read in %s: %s.", service, publicPlace)
	case !explores:
		line.Text = fmt.Sprintf("Read in %s: %s.", service, strings.Join(placesOf(asked), "; "))
	default:
		line.Text = fmt.Sprintf("Read in %s: %s. Look around in the rest.", service, strings.Join(placesOf(asked), "; "))
	}
	return line
}

// placesOf lists where some reads may look, with no place twice and no path that another covers.
func placesOf(reads []PermissionView) (places []string) {
	skipped := coveredPaths(reads)
	for _, p := range reads {
		for _, place := range p.Places {
			if !skipped[place] {
				places = append(places, place)
			}
			skipped[place] = true
		}
	}
	if slices.Contains(places, anyPlace) {
		return []string{anyPlace}
	}
	return places
}

// coveredPaths gives the words for each path and folder of some reads that lies in another of their folders.
func coveredPaths(reads []PermissionView) set {
	var roots, files []string
	for _, p := range reads {
		for _, c := range p.Arguments {
			files = append(files, texts(c.OneOf)...)
			if len(c.Except) == 0 && len(p.Arguments) == 1 {
				roots = append(roots, c.Under...)
			}
		}
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	covered := set{}
	for _, outer := range roots {
		for _, file := range files {
			covered[quote(file)] = covered[quote(file)] || canon.Path.Under(outer, file) && !isCredentialPath(file)
		}
		for _, inner := range roots {
			covered[allUnder(inner)] = covered[allUnder(inner)] || inner != outer && canon.Path.Under(outer, inner)
		}
	}
	return covered
}

func allUnder(root string) string { return "all under " + quote(root) }

// places says where a read may look, without saying by which tool.
func (w wording) places(tool *catalog.Tool, p *Permission) (places []string) {
	if p.Effect != catalog.Read {
		return nil
	}
	bound := boundPlaces(tool, p)
	switch {
	case !tool.ReadsPrivately(p.Effect):
		return []string{publicPlace}
	case len(bound) == 0:
		return []string{anyPlace}
	}
	first := p.Arguments[bound[0].Path]
	if len(bound) > 1 || bound[0].Format() != canon.Path || len(first.Except) > 0 {
		var clauses []phrase
		for _, a := range bound {
			// In one order, so that two reads of the same places have the same words.
			c := p.Arguments[a.Path]
			c.OneOf = slices.SortedFunc(slices.Values(c.OneOf), func(x, y canon.Scalar) int { return cmp.Compare(x.Text, y.Text) })
			clauses = append(clauses, w.clause(a, &c))
		}
		return []string{join(clauses, "and").String()}
	}
	for _, root := range first.Under {
		places = append(places, allUnder(root))
	}
	first.Under = nil
	for _, way := range w.ways(bound[0], &first) {
		places = append(places, way.String())
	}
	return places
}

// boundPlaces lists the targets and searches that confine every call of a permission.
func boundPlaces(tool *catalog.Tool, p *Permission) []*catalog.Argument {
	return slices.DeleteFunc(slices.Clone(tool.Args), func(a *catalog.Argument) bool {
		c := p.Arguments[a.Path]
		selects := a.Role == catalog.Target || a.Query() != catalog.NoQuery
		return !selects || c.Width() <= NoValue || c.Any || c.Search != nil && c.Search.Confined
	})
}
