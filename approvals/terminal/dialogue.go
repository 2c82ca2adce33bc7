package terminal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/grants"

	"github.com/remit/remit/broker/task"
)

// Dialogue asks a person for verdicts, a line at a time.
type Dialogue struct {
	in  *bufio.Reader
	out io.Writer
}

// NewDialogue reads from in only while a question is open.
func NewDialogue(in io.Reader, out io.Writer) *Dialogue { return &Dialogue{bufio.NewReader(in), out} }

// Say prints a line that is already safe to show.
func (d *Dialogue) Say(text string) { fmt.Fprintln(d.out, text) }

// Ask shows an approval and reads a verdict. An answer that is not clear is
// asked for again. After an error the dialogue must not be used.
func (d *Dialogue) Ask(ctx context.Context, a task.ApprovalView) (task.Verdict, error) {
	d.Say(Approval(a))
	question := "Approve? y for all, ids such as p1 p2 for some, or n and your reason: "
	if a.Kind == task.Escalation {
		question = "Approve? y for once, "
		for _, scope := range widerScopes(a) {
			question += scope[:1] + " for the " + scope + ", "
		}
		question += "or n and your reason: "
	}
	for {
		answer, err := d.read(ctx, question)
		if err != nil {
			return task.Verdict{}, err
		}
		if verdict, understood := parseVerdict(a, answer); understood {
			err := d.choose(ctx, a, &verdict)
			return verdict, err
		}
	}
}

func parseVerdict(a task.ApprovalView, answer string) (verdict task.Verdict, understood bool) {
	parts := strings.FieldsFunc(answer, func(r rune) bool { return r == ' ' || r == ',' })
	if len(parts) == 0 {
		return verdict, false
	}
	verdict.Decision = task.Approve
	switch first := strings.ToLower(parts[0]); {
	case first == "n" || first == "no":
		_, reason, _ := strings.Cut(answer, parts[0])
		return task.Verdict{Decision: task.Reject, Reason: strings.Trim(reason, " ,")}, true
	case first == "y" || first == "yes":
		return verdict, len(parts) == 1
	case a.Kind == task.Escalation:
		for _, scope := range widerScopes(a) {
			if first == scope || first == scope[:1] {
				verdict.Scope = scope
			}
		}
		return verdict, len(parts) == 1 && verdict.Scope != ""
	}
	idsOf := map[string][]string{}
	for _, entry := range grants.Outline(a.Permissions) {
		idsOf[foldedID(entry)] = entry.Permissions
	}
	for _, p := range a.Permissions {
		idsOf[p.ID] = []string{p.ID}
	}
	for _, part := range parts {
		if idsOf[part] == nil {
			return verdict, false
		}
		verdict.Permissions = append(verdict.Permissions, idsOf[part]...)
	}
	return verdict, true
}

// widerScopes lists the scopes that an escalation offers besides once.
func widerScopes(a task.ApprovalView) (scopes []string) {
	if a.Wider != nil {
		scopes = append(scopes, task.ScopeTask)
	}
	for _, offer := range a.Offers {
		scopes = append(scopes, offer.Scope)
	}
	return scopes
}

// choose asks which match is meant, for each ambiguous name that a verdict keeps.
func (d *Dialogue) choose(ctx context.Context, a task.ApprovalView, verdict *task.Verdict) error {
	for _, p := range a.Permissions {
		if verdict.Decision != task.Approve || verdict.Permissions != nil && !slices.Contains(verdict.Permissions, p.ID) {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(p.Arguments)) {
			candidates := p.Arguments[path].Candidates
			for i, c := range candidates {
				d.Say(line("  %d. %s (%s)", i+1, c.Name, c.ID.Text))
			}
			for len(candidates) > 0 {
				answer, err := d.read(ctx, line("Which is meant for %s of %s? A number, or 0 for none: ", path, p.ID))
				if err != nil {
					return err
				}
				if n, err := strconv.Atoi(answer); err == nil && n >= 0 && n <= len(candidates) {
					if n > 0 {
						verdict.Choose(p.ID, path, candidates[n-1].ID)
					}
					break
				}
			}
		}
	}
	return nil
}

func (d *Dialogue) read(ctx context.Context, question string) (string, error) {
	fmt.Fprint(d.out, question)
	var answer string
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = d.in.ReadString('\n')
		done <- err
	}()
	select {
	case err := <-done:
		if answer != "" {
			err = nil // The last line needs no line break.
		}
		return strings.ToValidUTF8(strings.TrimSpace(answer), "?"), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
