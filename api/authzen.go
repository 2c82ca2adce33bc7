package api

import (
	"cmp"
	"encoding/json/jsontext"
	"net/http"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/httpx"
)

// The paths of AuthZEN 1.0.
const (
	evaluationPath  = "/access/v1/evaluation"
	evaluationsPath = "/access/v1/evaluations"
	metadataPath    = "/.well-known/authzen-configuration"
)

// maxEvaluations bounds a batch, each item of which is a check with its own commit.
const maxEvaluations = 100

type evaluation struct {
	Subject *entity `json:"subject"`
	Action  *struct {
		Name string `json:"name"`
	} `json:"action"`
	Resource *entity `json:"resource"`
}

type entity struct {
	Type       string `json:"type"`
	ID         string `json:"id"`
	Properties struct {
		Arguments jsontext.Value `json:"arguments"`
	} `json:"properties"`
}

// batch is a request of either kind. Its own evaluation holds the items' defaults.
type batch struct {
	evaluation `json:",embed"`
	Items      []jsontext.Value `json:"evaluations"`
	Options    struct {
		Semantic string `json:"evaluations_semantic"`
	} `json:"options"`
}

// access is an AuthZEN decision. Its context is a check's reply, or a reason alone.
type access struct {
	Decision bool `json:"decision"`
	Context  any  `json:"context"`
}

func noAccess(reason string) access { return access{false, map[string]string{"reason": reason}} }

// authzen answers as the standard asks: unknown fields are ignored, an error is a
// plain message, and a request's id comes back.
func (s server) authzen(do func(request, batch) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if id := r.Header.Get("X-Request-ID"); id != "" {
			w.Header().Set("X-Request-ID", id)
		}
		var body batch
		var out any
		req, err := s.read(r)
		if err == nil {
			err = decode(r, canon.DecodeForeign, &body)
		}
		if err == nil {
			out, err = do(req, body)
		}
		if err != nil {
			p := s.refuse(w, err)
			http.Error(w, p.Detail, p.Status)
			return
		}
		s.reply(w, http.StatusOK, out, nil)
	}
}

func (s server) evaluateOne(r request, b batch) (any, error) { return s.evaluate(r, b.evaluation) }

// evaluate is a check under a fresh call id, so a true spends the budget.
func (s server) evaluate(r request, e evaluation) (access, error) {
	switch {
	case e.Subject == nil || e.Subject.Type == "" || e.Subject.ID == "":
		return access{}, fault.New(fault.Malformed, "subject: needs a type and an id")
	case e.Action == nil || e.Action.Name == "":
		return access{}, fault.New(fault.Malformed, "action: needs a name")
	case e.Resource == nil || e.Resource.Type == "" || e.Resource.ID == "":
		return access{}, fault.New(fault.Malformed, "resource: needs a type and an id")
	case e.Subject.Type != "task" || e.Action.Name != "can_call" || e.Resource.Type != "tool":
		return noAccess("only a subject of the type task, the action can_call and a resource of the type tool can be allowed"), nil
	}
	d, err := s.broker.Evaluate(r.ctx, r.caller, e.Subject.ID, task.CheckRequest{Tool: e.Resource.ID, Arguments: e.Resource.Properties.Arguments})
	switch {
	case fault.Is(err, fault.NotFound):
		return noAccess(err.Error()), nil
	case fault.Is(err, fault.Invalid):
		return access{}, fault.New(fault.Malformed, "resource: %v", err)
	}
	return access{d.Decision == task.Allow, d}, err
}

func (s server) evaluateAll(r request, b batch) (any, error) {
	stopsAt, stops := map[string]bool{"deny_on_first_deny": false, "permit_on_first_permit": true}[b.Options.Semantic]
	switch {
	case !stops && cmp.Or(b.Options.Semantic, "execute_all") != "execute_all":
		return nil, fault.New(fault.Malformed, "options.evaluations_semantic: must be execute_all, deny_on_first_deny or permit_on_first_permit")
	case len(b.Items) > maxEvaluations:
		return nil, fault.New(fault.Malformed, "evaluations: a batch holds at most %d", maxEvaluations)
	case len(b.Items) == 0:
		return s.evaluateOne(r, b)
	}
	var answers []access
	for _, raw := range b.Items {
		var item evaluation
		var answer access
		err := task.DecodeWith(canon.DecodeForeign, raw, &item)
		if err == nil {
			answer, err = s.evaluate(r, evaluation{cmp.Or(item.Subject, b.Subject), cmp.Or(item.Action, b.Action), cmp.Or(item.Resource, b.Resource)})
		}
		if fault.Is(err, fault.Forbidden) {
			return nil, err // It is about the caller, and nothing has been spent.
		}
		if err != nil {
			p := status.Logged(s.log, err)
			answer = access{false, map[string]any{"error": map[string]any{"status": p.Status, "message": p.Detail}}}
		}
		answers = append(answers, answer)
		if stops && answer.Decision == stopsAt {
			break
		}
	}
	return map[string]any{"evaluations": answers}, nil
}

func (s server) metadata(w http.ResponseWriter, r *http.Request) {
	base := httpx.BaseURL(s.publicURL, r)
	s.reply(w, http.StatusOK, map[string]string{"policy_decision_point": base,
		"access_evaluation_endpoint": base + evaluationPath, "access_evaluations_endpoint": base + evaluationsPath}, nil)
}
