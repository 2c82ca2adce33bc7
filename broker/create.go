package broker

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/remit/remit/grants/catalog"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// defaultTTL is a task's life when its request names none.
const defaultTTL = 15 * time.Minute

// Create plans a task, and grants the plan or puts it to the user. A request
// that repeats an idempotency key gets the first one's task and tokens.
func (b *Broker) Create(ctx context.Context, p auth.Principal, req task.Request, key string) (task.Created, error) {
	req.Mode = cmp.Or(req.Mode, task.Interactive)
	if err := cmp.Or(toCreate.require(p), b.validate(p, req), validName("Idempotency-Key", key)); err != nil {
		return task.Created{}, err
	}
	if err := b.creations.admit(p.ID(), "tasks"); err != nil {
		return task.Created{}, err
	}
	ceiling, _ := b.Rules().Ceilings.For(req.Agent)
	t := &task.Task{ID: newID("t_"), Owner: p.ID(), User: req.User, Agent: req.Agent, Mode: req.Mode, Status: task.PendingApproval,
		Context: req.Context, TTL: canon.Duration(min(req.TTL.Or(defaultTTL), ceiling.MaxTTL)), IdempotencyKey: key}
	return b.create(ctx, p, t, req, func() (task.Message, error) { return b.plan(ctx, p, t, req.Prompt, req.Permissions) })
}

// create plans and starts a new task, unless an earlier request with its idempotency key has.
func (b *Broker) create(ctx context.Context, p auth.Principal, t *task.Task, req any, plan func() (task.Message, error)) (task.Created, error) {
	if key := t.IdempotencyKey; key != "" {
		if _, running := b.creating.LoadOrStore([2]string{t.Owner, key}, true); running {
			return task.Created{}, fault.New(fault.Conflict, "a request with this Idempotency-Key is still running")
		}
		defer b.creating.Delete([2]string{t.Owner, key})
		if first, err := b.replay(ctx, p, t, req); err != nil || first.ID != "" {
			return first, err
		}
	}
	message, err := plan()
	if err != nil {
		return task.Created{}, err
	}
	tokens := mint(p, t)
	granted, err := b.start(ctx, t, message)
	if err != nil {
		return task.Created{}, err
	}
	return task.Created{View: granted.View(), Tokens: tokens}, nil
}

// start stores a new task with its first message, and writes the tuples of what that grants.
func (b *Broker) start(ctx context.Context, t *task.Task, message task.Message) (*task.Task, error) {
	if err := b.storeNew(ctx, t, message); err != nil {
		return nil, err
	}
	granted, err := b.writeOwed(ctx, t.ID)
	if err != nil && t.IdempotencyKey == "" {
		// Nobody can get this task's tokens any more. Should ending it fail too, it expires.
		_, _ = b.step(ctx, t.ID, task.End{Status: task.Failed, Reason: "its permissions could not be written"})
	}
	return granted, err
}

func (b *Broker) storeNew(ctx context.Context, t *task.Task, message task.Message) error {
	first := func(t *task.Task) (*task.Change, error) { return task.Step(t, message, b.now()) }
	if t.IsChild() {
		return b.parts.Store.CreateChild(ctx, t, first)
	}
	message.Unapprovable = b.Rules().unapprovable(t.Mode, t.User)
	change, err := first(t)
	if err != nil {
		return err
	}
	return b.parts.Store.Create(ctx, change)
}

// replay gives the task that an earlier request with t's key made, if any, and
// notes this request's hash on t.
func (b *Broker) replay(ctx context.Context, p auth.Principal, t *task.Task, req any) (task.Created, error) {
	body, err := json.Marshal(req, json.Deterministic(true))
	if err != nil {
		return task.Created{}, err
	}
	t.RequestHash = grants.Hash("", body)
	first, err := b.parts.Store.ByKey(ctx, t.Owner, t.IdempotencyKey)
	if first == nil || err != nil {
		return task.Created{}, err
	}
	if first.RequestHash != t.RequestHash {
		return task.Created{}, fault.New(fault.Invalid, "this Idempotency-Key was used for a different request")
	}
	tokens, ok := p.Remint(first)
	if !ok {
		return task.Created{}, fault.New(fault.Conflict, "this Idempotency-Key was used with another bearer token")
	}
	first, err = b.writeOwed(ctx, first.ID)
	if err != nil {
		return task.Created{}, err
	}
	return task.Created{View: first.View(), Tokens: tokens}, nil
}

func (b *Broker) validate(p auth.Principal, req task.Request) error {
	if err := cmp.Or(task.ValidPrompt(req.Prompt), validName("user", req.User), validName("agent", req.Agent)); err != nil {
		return err
	}
	rules := b.Rules()
	ceiling, listed := rules.Ceilings.For(req.Agent)
	switch {
	case req.User == "":
		return fault.New(fault.Invalid, "user: is required")
	case req.Mode != task.Interactive && req.Mode != task.Autonomous:
		return fault.New(fault.Invalid, "mode: must be interactive or autonomous")
	case req.Agent == "" && (!listed || len(p.Agents) > 0):
		return fault.New(fault.Invalid, "agent: is required")
	case len(p.Agents) > 0 && !slices.Contains(p.Agents, req.Agent):
		return fault.New(fault.Forbidden, "agent: %s may not start %q", p.Name, req.Agent)
	case !listed:
		return fault.New(fault.Invalid, "agent: the policy lists no agent %q", req.Agent)
	case !ceiling.Shadow && rules.unapprovable(req.Mode, req.User) != "":
		return fault.New(fault.Invalid, "user: %s", rules.unapprovable(req.Mode, req.User))
	}
	for kind := range req.Context.Directory {
		if !rules.Catalog.HasKind(kind) {
			return fault.New(fault.Invalid, "context.directory: %.80q is not a kind of the catalog", kind)
		}
	}
	return validPlan(req.Permissions, rules.Catalog)
}

// unapprovable says why nobody could approve a user's task, or is "".
func (r *Rules) unapprovable(mode task.Mode, user string) string {
	if mode != task.Interactive || r.OIDC != nil || r.Principals.Has(user, toDecide.roles...) {
		return ""
	}
	return fmt.Sprintf("nobody could approve this task, since no approver is named %q", user)
}

// validPlan says what is wrong with a saved plan.
func validPlan(saved []grants.Proposed, cat *catalog.Catalog) error {
	if len(saved) > grants.MaxPermissions {
		return fault.New(fault.Invalid, "permissions: a plan holds at most %d", grants.MaxPermissions)
	}
	for i, permission := range saved {
		if err := permission.Validate(cat); err != nil {
			return fault.New(fault.Invalid, "%v", located.Within(err, "permissions", i))
		}
	}
	return nil
}

func validName(field, name string) error {
	switch {
	case len(name) > task.MaxName:
		return fault.New(fault.Invalid, "%s: is longer than %d bytes", field, task.MaxName)
	case strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name):
		return fault.New(fault.Invalid, "%s: holds a control character or invalid UTF-8", field)
	case strings.TrimSpace(name) != name:
		return fault.New(fault.Invalid, "%s: starts or ends with a space", field)
	}
	return nil
}
