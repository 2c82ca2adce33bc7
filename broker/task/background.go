package task

import (
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/internal/display"
)

// An approval shows this many of the user's earlier messages, each cut to this many characters.
const (
	maxShownEarlier       = 5
	maxShownEarlierLength = 1000
)

// saidBefore gives what the user typed before an approval's message, without which "yes go on" means nothing.
// Of many, it gives the first and the latest, and counts those in between.
func (t *Task) saidBefore(a *Approval) (shown []string, omitted int) {
	shown = slices.Clone(t.Messages[:a.Message])
	if a.Review == nil { // A reviewer has no right to a conversation's other tasks.
		shown = slices.Concat(t.Earlier, shown)
	}
	omitted = max(0, len(shown)-maxShownEarlier)
	if omitted > 0 {
		shown = slices.Delete(shown, 1, 1+omitted)
	}
	for i, text := range shown {
		shown[i] = display.Clip(text, maxShownEarlierLength)
	}
	return shown, omitted
}

// Dropped is a line of a plan that an approving verdict did not grant.
type Dropped struct {
	grants.PermissionView
	// Unchosen is set when the line was ticked, and none of its name's matches was chosen.
	Unchosen bool
}

// Dropped lists the lines that an approved plan went without.
func (v ApprovalView) Dropped() []Dropped {
	if v.Kind != Plan || v.Status != Approved {
		return nil
	}
	return v.Verdict.drops(v.Permissions)
}

// Kept counts the lines that an approved plan granted.
func (v ApprovalView) Kept() int { return len(v.Permissions) - len(v.Dropped()) }

// drops lists the lines of a plan that the verdict does not grant. For a denial that is all of them.
func (v *Verdict) drops(plan []grants.PermissionView) (dropped []Dropped) {
	for _, p := range plan {
		ticked := slices.Contains(v.Permissions, p.ID)
		unchosen := false
		for path, c := range p.Arguments {
			unchosen = unchosen || c.NeedsChoice() && len(v.Choices[p.ID][path]) == 0
		}
		if !ticked || unchosen {
			dropped = append(dropped, Dropped{p, ticked})
		}
	}
	return dropped
}

// DeclineNotes gives a sentence for each tool that a person has left out of a plan, in this task or earlier
// in its conversation, and has not approved in a later one.
func (t *Task) DeclineNotes() map[string]string {
	notes := map[string]string{}
	maps.Copy(notes, t.EarlierDeclines)
	for _, a := range t.Approvals {
		if a.Kind != Plan || a.Verdict == nil {
			continue
		}
		for _, p := range a.Permissions {
			delete(notes, p.Tool)
		}
		for _, line := range a.Verdict.drops(grants.Views(a.Permissions)) {
			did := "unticked this tool in a plan"
			if a.Status == Rejected {
				did = "denied a plan with this tool"
			} else if line.Unchosen {
				did = "chose none of the matches for this tool in a plan"
			}
			notes[line.Tool] = fmt.Sprintf("Earlier, %s %s: “%s”", a.DecidedBy, did, line.Summary)
		}
	}
	return notes
}
