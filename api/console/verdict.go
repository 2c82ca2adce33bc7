package console

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
)

const choicePrefix = "choice/"

// choiceField names the form's field for an ambiguous argument. A permission's id has no slash.
func choiceField(permission, argument string) string {
	return choicePrefix + permission + "/" + url.QueryEscape(argument)
}

func (c Console) decide(v *visit) error {
	verdict, err := readVerdict(v.PostForm)
	if err != nil {
		return err
	}
	a, err := c.Broker.Decide(v.Context(), v.person, v.PathValue("id"), verdict)
	if err != nil {
		return err
	}
	return v.redirect(inside(cmp.Or(v.PostFormValue("next"), link("", "decided", a.ID))))
}

// readVerdict keeps only what is ticked: to the broker, no list would mean everything.
func readVerdict(form url.Values) (task.Verdict, error) {
	verdict := task.Verdict{Reason: strings.ReplaceAll(strings.ToValidUTF8(strings.TrimSpace(form.Get("reason")), "\ufffd"), "\r\n", "\n"),
		Permissions: append([]string{}, form["keep"]...)}
	verdict.Decision, verdict.Scope, _ = strings.Cut(form.Get("answer"), " ")
	for field, values := range form {
		place, isChoice := strings.CutPrefix(field, choicePrefix)
		for _, value := range values {
			if !isChoice || value == "" {
				continue
			}
			permission, encoded, _ := strings.Cut(place, "/")
			argument, argumentErr := url.QueryUnescape(encoded)
			id, idErr := url.QueryUnescape(value)
			if cmp.Or(argumentErr, idErr) != nil {
				return verdict, fault.New(fault.Malformed, "a choice could not be read")
			}
			verdict.Choose(permission, argument, canon.Scalar{Text: id})
		}
	}
	return verdict, nil
}
