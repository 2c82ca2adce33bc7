package store

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// This file is the stored format of tasks and audit entries. Each type has the fields of one of
// the broker's types, under the keys that are on disk. So a key of the API can be renamed without
// a migration, and a field that is added to the broker's type does not compile until it is added here.

type storedTask struct {
	ID           string      `json:"id"`
	Owner        string      `json:"owner"`
	User         string      `json:"user"`
	Agent        string      `json:"agent,omitempty"`
	Mode         task.Mode   `json:"mode"`
	Status       task.Status `json:"status"`
	Reason       string      `json:"reason,omitempty"`
	Messages     []string    `json:"messages"`
	Conversation string      `json:"conversation,omitempty"`
	Earlier      []string    `json:"earlier,omitempty"`

	EarlierDeclines map[string]string `json:"earlier_declines,omitempty"`

	Context        grants.Context   `json:"context,omitzero"`
	TTL            canon.Duration   `json:"ttl"`
	Lineage        []string         `json:"lineage,omitempty"`
	Author         string           `json:"author,omitempty"`
	Descendants    int              `json:"descendants,omitzero"`
	CreatedAt      time.Time        `json:"created_at"`
	ExpiresAt      time.Time        `json:"expires_at,omitzero"`
	EndedAt        time.Time        `json:"ended_at,omitzero"`
	Grants         []task.Grant     `json:"grants,omitempty"`
	Refused        []grants.Refusal `json:"refused,omitempty"`
	Approvals      []task.Approval  `json:"approvals,omitempty"`
	Marks          []grants.Mark    `json:"marks,omitempty"`
	Shadow         bool             `json:"shadow,omitzero"`
	Switched       bool             `json:"switched,omitzero"`
	Unapproved     bool             `json:"unapproved,omitzero"`
	Rehearsal      task.Rehearsal   `json:"rehearsal,omitzero"`
	Cleaned        bool             `json:"cleaned,omitzero"`
	Keys           task.Keys        `json:"keys"`
	IdempotencyKey string           `json:"idempotency_key,omitempty"`
	RequestHash    string           `json:"request_hash,omitempty"`
	Version        int64            `json:"-"`
	Spent          map[string]int   `json:"-"`
	Yields         []grants.Yielded `json:"-"`
	Ancestors      []*task.Task     `json:"-"`
}

type storedKeys struct {
	Salt         []byte `json:"salt"`
	AgentHash    []byte `json:"agent_hash"`
	EnforcerHash []byte `json:"enforcer_hash"`
}

type storedRehearsal struct {
	Fate      task.Fate `json:"fate,omitempty"`
	Questions int       `json:"questions,omitzero"`
}

type storedRemedy struct {
	Key      string   `json:"key"`
	Argument string   `json:"argument,omitempty"`
	Values   []string `json:"values"`
}

type storedGrant struct {
	Permission *grants.Permission `json:"permission"`
	Written    bool               `json:"written,omitzero"`
}

type storedApproval struct {
	ID          string              `json:"id"`
	Kind        task.Kind           `json:"kind"`
	Status      task.ApprovalStatus `json:"status"`
	Message     int                 `json:"message"`
	Permissions []grants.Permission `json:"permissions"`
	Refused     []grants.Refusal    `json:"refused,omitempty"`
	Call        *task.AskedCall     `json:"call,omitzero"`
	Review      *task.Review        `json:"review,omitzero"`
	Lifts       []string            `json:"lifts,omitempty"`
	CreatedAt   time.Time           `json:"created_at"`
	Deadline    time.Time           `json:"deadline"`
	DecidedBy   string              `json:"decided_by,omitempty"`
	DecidedAt   time.Time           `json:"decided_at,omitzero"`
	Reason      string              `json:"reason,omitempty"`
	Verdict     *task.Verdict       `json:"verdict,omitzero"`
}

type storedAskedCall struct {
	Tool         string                    `json:"tool"`
	Effect       catalog.Effect            `json:"effect"`
	Targets      map[string][]canon.Scalar `json:"targets"`
	Why          string                    `json:"why"`
	Origins      []grants.Origin           `json:"origins,omitempty"`
	Wider        *grants.Permission        `json:"wider,omitzero"`
	Unplanned    grants.Targets            `json:"unplanned,omitempty"`
	GrantsBefore int                       `json:"grants_before,omitzero"`
	Offers       []task.Offer              `json:"offers,omitempty"`
	Read         []string                  `json:"read,omitempty"`
	MarksShown   int                       `json:"marks_shown,omitzero"`
	OnlyMarks    bool                      `json:"only_marks,omitzero"`
	AskedInHost  bool                      `json:"asked_in_host,omitzero"`
	Asker        *task.Asker               `json:"asker,omitzero"`
}

type storedReview struct {
	Totals  grants.Totals   `json:"totals,omitempty"`
	Barred  []string        `json:"barred"`
	Quorums []grants.Quorum `json:"quorums"`
	Agreed  []task.Person   `json:"agreed,omitempty"`
	Used    bool            `json:"used,omitzero"`
}

type storedQuorum struct {
	People []string `json:"people,omitempty"`
	Groups []string `json:"groups,omitempty"`
	Count  int      `json:"count"`
}

type storedPerson struct {
	Name   string   `json:"name"`
	Groups []string `json:"groups,omitempty"`
}

type storedAsker struct {
	ID        string    `json:"id"`
	Lineage   []string  `json:"lineage"`
	Prompt    string    `json:"prompt"`
	Author    string    `json:"author"`
	ExpiresAt time.Time `json:"expires_at"`
	Short     []string  `json:"short,omitempty"`
}

type storedOffer struct {
	Scope       string              `json:"scope"`
	Permissions []grants.Permission `json:"permissions"`
}

type storedVerdict struct {
	Decision    string                                         `json:"decision"`
	Reason      string                                         `json:"reason,omitempty"`
	Permissions []string                                       `json:"permissions,omitzero"`
	Scope       string                                         `json:"scope,omitempty"`
	Choices     map[string]map[string]canon.List[canon.Scalar] `json:"choices,omitempty"`
}

type storedEntry struct {
	Seq         int64                     `json:"seq,omitzero"`
	TaskID      string                    `json:"task_id,omitempty"`
	User        string                    `json:"user,omitempty"`
	Agent       string                    `json:"agent,omitempty"`
	At          time.Time                 `json:"at"`
	Type        string                    `json:"type"`
	Actor       string                    `json:"actor,omitempty"`
	Status      string                    `json:"status,omitempty"`
	Tool        string                    `json:"tool,omitempty"`
	CallID      string                    `json:"call_id,omitempty"`
	Targets     map[string][]canon.Scalar `json:"targets,omitempty"`
	Decision    task.Answer               `json:"decision,omitempty"`
	Would       task.Answer               `json:"would,omitempty"`
	Code        task.Code                 `json:"code,omitempty"`
	Repeat      bool                      `json:"repeat,omitzero"`
	Reason      string                    `json:"reason,omitempty"`
	Permissions []string                  `json:"permissions,omitempty"`
	ApprovalID  string                    `json:"approval_id,omitempty"`
	Message     int                       `json:"message,omitzero"`
	Remedy      *grants.Remedy            `json:"remedy,omitzero"`
	Content     jsontext.Value            `json:"content,omitzero"`
}

type storedPermission struct {
	ID          string                       `json:"id,omitempty"`
	Tool        string                       `json:"tool"`
	MaxCalls    grants.Budget                `json:"max_calls,omitzero"`
	Arguments   map[string]grants.Constraint `json:"arguments"`
	Serves      string                       `json:"serves,omitempty"`
	Explore     bool                         `json:"explore,omitzero"`
	Effect      catalog.Effect               `json:"effect,omitempty"`
	Summary     string                       `json:"summary,omitempty"`
	Layout      grants.Layout                `json:"layout,omitzero"`
	Service     string                       `json:"service,omitempty"`
	Places      []string                     `json:"places,omitempty"`
	WayOut      bool                         `json:"way_out,omitzero"`
	Free        []string                     `json:"free,omitempty"`
	NeedsPerson string                       `json:"needs_person,omitempty"`
	Warnings    []grants.Warning             `json:"warnings,omitempty"`
	Form        grants.Form                  `json:"form,omitempty"`
	Exact       string                       `json:"exact,omitempty"`
}

type storedRefusal struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
	Serves string `json:"serves,omitempty"`
}

// storedFormat makes the JSON library write and read the broker's types as their stored ones.
var storedFormat = inFormats(
	storedAs(func(v *task.Task) *storedTask { return (*storedTask)(v) }),
	storedAs(func(v *task.Keys) *storedKeys { return (*storedKeys)(v) }),
	storedAs(func(v *task.Rehearsal) *storedRehearsal { return (*storedRehearsal)(v) }),
	storedAs(func(v *grants.Remedy) *storedRemedy { return (*storedRemedy)(v) }),
	storedAs(func(v *task.Grant) *storedGrant { return (*storedGrant)(v) }),
	storedAs(func(v *task.Approval) *storedApproval { return (*storedApproval)(v) }),
	storedAs(func(v *task.AskedCall) *storedAskedCall { return (*storedAskedCall)(v) }),
	storedAs(func(v *task.Review) *storedReview { return (*storedReview)(v) }),
	storedAs(func(v *grants.Quorum) *storedQuorum { return (*storedQuorum)(v) }),
	storedAs(func(v *task.Person) *storedPerson { return (*storedPerson)(v) }),
	storedAs(func(v *task.Asker) *storedAsker { return (*storedAsker)(v) }),
	storedAs(func(v *task.Offer) *storedOffer { return (*storedOffer)(v) }),
	storedAs(func(v *task.Verdict) *storedVerdict { return (*storedVerdict)(v) }),
	storedAs(func(v *task.Entry) *storedEntry { return (*storedEntry)(v) }),
	storedAs(func(v *grants.Permission) *storedPermission { return (*storedPermission)(v) }),
	storedAs(func(v *grants.Refusal) *storedRefusal { return (*storedRefusal)(v) }),
)

// format writes and reads one type.
type format struct {
	write *json.Marshalers
	read  *json.Unmarshalers
}

func storedAs[T, Stored any](convert func(*T) *Stored) format {
	return format{
		json.MarshalToFunc(func(enc *jsontext.Encoder, v *T) error { return json.MarshalEncode(enc, convert(v)) }),
		json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *T) error { return json.UnmarshalDecode(dec, convert(v)) }),
	}
}

func inFormats(formats ...format) json.Options {
	var all format
	for _, f := range formats {
		all = format{json.JoinMarshalers(all.write, f.write), json.JoinUnmarshalers(all.read, f.read)}
	}
	return json.JoinOptions(json.WithMarshalers(all.write), json.WithUnmarshalers(all.read))
}
