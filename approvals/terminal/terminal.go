// Package terminal is the channel to a person at a terminal. It puts the API's replies into plain sentences for a terminal.
// Whatever a user, an agent or a model wrote comes out as visible text.
package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/display"
)

// lines gathers output. Only it can break a line, so nobody's text can forge one.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, line(format, args...)) }

func (l lines) String() string { return strings.Join(l, "\n") }

func line(format string, args ...any) string { return display.Prose(fmt.Sprintf(format, args...)) }

func clock(t time.Time) string { return t.Local().Format("Jan 2 15:04:05") }

// Status says where a task stands.
func Status(t task.View) string {
	switch t.Status {
	case task.PendingApproval:
		return line("Task %s waits for %s to approve its plan (approval %s).", t.ID, t.User, t.ApprovalID)
	case task.Active:
		return line("Task %s is active until %s.", t.ID, clock(t.ExpiresAt))
	default:
		return line("Task %s is %s: %s.", t.ID, t.Status, t.Reason)
	}
}

// Task describes a task and its plan.
func Task(t task.View) string {
	out := lines{Status(t)}
	if t.ParentID == "" {
		out.add("%s asked (%s): %s", t.User, t.Mode, t.Prompt)
	} else {
		out.add("It is a child of %s (%s), and can do only what that task can too.", t.ParentID, t.Mode)
		out.add("%s wrote, not %s: %s", task.WordAuthor(t.Author), t.User, t.Prompt)
	}
	if t.Descendants > 0 {
		out.add("Tasks started under it: %d", t.Descendants)
	}
	if t.Shadow {
		out.add("SHADOW MODE: this plan is not enforced.")
	}
	if t.Switched {
		out.add("Shadow mode was switched during this task. Its audit log shows what applied to each call.")
	}
	if t.EndsAtNextCall {
		out.add("Its next call ends it, since only shadow mode had granted its plan.")
	}
	if t.Status == task.Active && t.ApprovalID != "" {
		out.add("More permissions wait for approval %s.", t.ApprovalID)
	}
	out.plan(t.Permissions, t.Refused, t.Spent)
	for _, m := range t.Marks {
		out.add("  Looked around: %s", cmp.Or(strings.TrimSpace(m.Tool+" "+targets(m.Targets)), "more than can be listed"))
	}
	return out.String()
}

// Created describes a new task, with its tokens.
func Created(c task.Created) string {
	out := lines{Task(c.View)}
	out.add("The agent's token:    %s", c.Token)
	if c.EnforcerToken != "" {
		out.add("The enforcer's token: %s", c.EnforcerToken)
	}
	return out.String()
}

// TaskLine describes a task in a list.
func TaskLine(t task.View) string {
	if t.Shadow {
		t.Status += " (shadow)"
	}
	if t.ParentID != "" {
		t.User = "child of " + t.ParentID
	}
	return line("%s  %-16s  %-15s  %s: %s", t.ID, t.Status, clock(t.CreatedAt), t.User, display.Clip(t.Prompt, 70))
}

// Plan lists permissions, and what was refused.
func Plan(permissions []grants.PermissionView, refused []grants.Refusal) string {
	var out lines
	out.plan(permissions, refused, nil)
	return out.String()
}

func (l *lines) plan(permissions []grants.PermissionView, refused []grants.Refusal, spent map[string]int) {
	if len(permissions) == 0 {
		l.add("  It has no permissions.")
	}
	for _, entry := range grants.Outline(permissions) {
		if len(entry.Permissions) > 1 {
			l.add("  %s [read] %s", foldedID(entry), entry.Text)
			continue
		}
		p := permissions[slices.IndexFunc(permissions, func(p grants.PermissionView) bool { return p.ID == entry.Permissions[0] })]
		l.permission(p, spent[p.ID])
	}
	for _, r := range refused {
		l.add("  Refused %s: %s.", r.Tool, r.Reason)
	}
}

// foldedID is what a person types to keep all the permissions of a folded line.
func foldedID(entry grants.Line) string {
	return fmt.Sprintf("%s+%d", entry.Permissions[0], len(entry.Permissions)-1)
}

func (l *lines) permission(p grants.PermissionView, spent int) {
	l.add("  %s [%s] %s: %s", p.ID, effect(p.Effect), p.Tool, p.Summary)
	if p.Serves != "" {
		l.add("       For: “%s”", p.Serves)
	}
	if p.NeedsPerson != "" {
		l.add("       Take care: %s.", p.NeedsPerson)
	}
	l.warnings(p)
	if spent > 0 {
		l.add("       Used: %d of %d.", spent, p.MaxCalls)
	}
}

func (l *lines) warnings(p grants.PermissionView) {
	for _, warning := range p.Warnings {
		l.add("       %s", warning.Text)
	}
}

func effect(e catalog.Effect) string {
	if e == catalog.Destructive {
		return "DESTRUCTIVE"
	}
	return string(e)
}

// Approval describes all that a verdict would grant.
func Approval(a task.ApprovalView) string {
	var out lines
	if a.Kind == task.Plan {
		out.add("Approval %s: a plan for task %s, to last %s.", a.ID, a.TaskID, time.Duration(a.TTL))
		out.request(a)
		out.plan(a.Permissions, a.Refused, nil)
	} else {
		out.add("Approval %s: the agent of task %s wants to call %s [%s].", a.ID, a.TaskID, a.Tool, effect(a.Effect))
		out.request(a)
		if a.Child != nil {
			out.add("%s wrote this for a child task, not %s: %s", task.WordAuthor(a.Child.Author), a.User, a.Child.Prompt)
		}
		if a.Child != nil && a.Child.WidensRoot() {
			out.add("A yes also holds for the main task, %s.", a.Child.RootID)
		}
		if a.Review != nil {
			out.add("It is held because %s.", a.Why)
		} else {
			out.add("You are asked because %s.", a.Why)
		}
		if len(a.Read) > 0 {
			out.add("Without being asked to, it has read:")
		}
		for _, read := range a.Read {
			out.add("  - %s", read)
		}
		out.add("The exact call:")
		out.fields(a.Fields())
		for _, o := range a.Origins {
			out.add("%s: %s", display.Visible(o.Value), o.Summary)
		}
		out.add("Approving once: %s", a.Permissions[0].Summary)
		out.warnings(a.Permissions[0])
		if a.Wider != nil {
			out.add("Approving for the task: %s", a.Wider.Summary)
			out.warnings(*a.Wider)
		}
		for _, offer := range a.Offers {
			out.add("Approving for the %s:", offer.Scope)
			for _, p := range offer.Permissions {
				out.add("  - %s", p.Summary)
				out.warnings(p)
			}
		}
	}
	if a.Review != nil && a.Status == task.Pending {
		out = append(out, reviewOutcome(a))
	}
	if a.Status == task.Pending {
		out.add("With no answer by %s, it is denied.", clock(a.Deadline))
	} else {
		out = append(out, Outcome(a))
	}
	return out.String()
}

// fields puts a bar before each line of a longer text, so that none can pass for Remit's own.
func (l *lines) fields(fields []grants.Field) {
	for _, f := range fields {
		switch {
		case strings.Contains(f.Text, "\n"):
			l.add("    %s:", f.Name)
			for text := range strings.SplitSeq(f.Text, "\n") {
				l.add("      | %s", text)
			}
		case f.Verbatim:
			l.add(`    %s: "%s"`, f.Name, f.Text)
		default:
			l.add("    %s: %s", f.Name, f.Text)
		}
	}
}

// request gives the user's words, from the first to the latest.
func (l *lines) request(a task.ApprovalView) {
	for i, text := range a.Earlier {
		l.add("%s said earlier: %s", a.User, text)
		if i == 0 && a.EarlierOmitted > 0 {
			l.add("Messages left out here: %d", a.EarlierOmitted)
		}
	}
	l.add("%s asked: %s", a.User, a.Prompt)
}

// Outcome says how an approval was settled.
func Outcome(a task.ApprovalView) string {
	switch {
	case a.Review != nil && (a.Status == task.Pending || a.Status == task.Approved):
		return reviewOutcome(a)
	case a.Verdict == nil:
		return line("Approval %s is %s: %s.", a.ID, a.Status, a.Reason)
	case a.Status == task.Rejected:
		return line("%s denied %s.%s", a.DecidedBy, a.ID, aside(a.Reason))
	case a.Verdict.Scope == task.ScopeOnce:
		return line("%s approved one call of %s.", a.DecidedBy, a.Tool)
	case a.Kind == task.Escalation:
		return line("%s approved %s for the rest of the task, with the scope %s.", a.DecidedBy, a.Tool, a.Verdict.Scope)
	default:
		return line("%s approved %d of the plan's %d permissions.", a.DecidedBy, a.Kept(), len(a.Permissions))
	}
}

// reviewOutcome says who has agreed to a review, and whom a waiting one needs.
func reviewOutcome(a task.ApprovalView) string {
	agreed := cmp.Or(strings.Join(a.Review.Agreed, " and "), "nobody")
	if a.Status == task.Approved {
		return line("%s approved one call of %s.", agreed, a.Tool)
	}
	return line("The review needs %s. So far %s agreed.", a.Review, agreed)
}

func aside(reason string) string {
	if reason == "" {
		return ""
	}
	return " Reason: " + reason
}

var answers = map[task.Answer]string{task.Allow: "Allowed", task.Deny: "Denied", task.Wait: "Pending"}

// Decision says how a check came out.
func Decision(d task.Decision) string {
	if d.Decision == task.Wait && d.ApprovalID != "" {
		return line("Pending: %s (%s).", d.Reason, d.ApprovalID)
	}
	return line("%s: %s.", answers[d.Decision], d.Reason)
}

// Entry describes one row of the audit log.
func Entry(e task.Entry) string {
	parts := []string{clock(e.At), fmt.Sprintf("%-18s", e.Type)}
	for _, part := range []string{string(e.Decision), e.Status, e.Tool, targets(e.Targets), e.ApprovalID} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if e.Would != "" {
		parts = append(parts, "would be "+strings.ToLower(answers[e.Would]))
	}
	if e.Actor != "" {
		parts = append(parts, "by "+e.Actor)
	}
	if e.Reason != "" {
		parts = append(parts, "("+e.Reason+")")
	}
	return line("%s", strings.TrimSpace(strings.Join(parts, " ")))
}

func targets(byPath map[string][]canon.Scalar) string {
	var parts []string
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, v := range byPath[path] {
			parts = append(parts, fmt.Sprintf("%s=%q", path, v.Text))
		}
	}
	return strings.Join(parts, " ")
}
