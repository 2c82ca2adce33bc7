package hook

import (
	"context"
	"strings"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/display"
)

// A host's prompt has room for this many lines of each sort, of this many characters.
const (
	maxLines      = 3
	maxLineLength = 300
)

// summary says in a line what a person is asked.
func summary(approval task.ApprovalView) string {
	if approval.Kind != task.Plan {
		return approval.Permissions[0].Summary
	}
	var planned []string
	for _, line := range approval.Outline[:min(len(approval.Outline), maxLines)] {
		planned = append(planned, line.Text)
	}
	return "Your request seems to ask for this: " + strings.Join(planned, " ")
}

func shown(line string) string { return display.Prose(display.Clip(line, maxLineLength)) }

// notify tells the person at this machine of a question, and reports whether it could.
func (e *exchange) notify(ctx context.Context, turn *broker.Mediation, approvalID string) bool {
	approval, found := turn.Approval(ctx, approvalID)
	return found && e.Notify(ctx, shown(summary(approval)), e.link(approvalID))
}

// question words a call for the host's own prompt, which shows the call itself.
func (e *exchange) question(ctx context.Context, turn *broker.Mediation, approvalID string) string {
	approval, found := turn.Approval(ctx, approvalID)
	if !found {
		return "Remit: this call is outside your request."
	}
	lines := []string{shown("Remit: " + summary(approval))}
	for _, origin := range approval.Origins {
		if origin.Tool != "" && len(lines) <= maxLines {
			lines = append(lines, shown(display.Visible(origin.Value)+": "+origin.Summary))
		}
	}
	for _, read := range approval.Read[max(0, len(approval.Read)-maxLines):] {
		lines = append(lines, shown("It could send out what it read unasked: "+read))
	}
	return strings.Join(append(lines, "To see more, or allow it for the whole task: "+e.link(approval.ID)), "\n")
}

func (e *exchange) link(approvalID string) string {
	return e.baseURL + "/console/approvals/" + approvalID
}
