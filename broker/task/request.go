package task

import (
	"bytes"
	"encoding/json/jsontext"
	"strings"

	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

// Limits on requests, in bytes.
const (
	MaxBody   = 1 << 20
	MaxPrompt = 64 << 10
	// MaxName bounds a user, an agent, a tool, a call id and an idempotency key.
	MaxName = 256
	// MaxTarget bounds the value of a search by target.
	MaxTarget = 4096
)

// DecodeRequest reads a request's body, however it came.
func DecodeRequest(body []byte, into any) error { return DecodeWith(canon.Decode, body, into) }

// DecodeWith is [DecodeRequest] with a decoder of the caller's choice.
func DecodeWith(decode func([]byte, any) error, body []byte, into any) error {
	if len(body) > MaxBody {
		return TooLarge(MaxBody)
	}
	if err := decode(bytes.TrimPrefix(body, []byte("\ufeff")), into); err != nil {
		return fault.New(fault.Malformed, "%v", err)
	}
	return nil
}

// TooLarge refuses a body over a limit of whole MiB.
func TooLarge(limit int) error {
	return fault.New(fault.TooLarge, "the body is larger than %d MiB", limit>>20)
}

// Request asks for a new task.
type Request struct {
	Prompt  string         `json:"prompt"`
	User    string         `json:"user"`
	Agent   string         `json:"agent,omitempty"`
	Mode    Mode           `json:"mode,omitempty"`
	TTL     canon.Duration `json:"ttl,omitzero"`
	Context grants.Context `json:"context,omitzero"`
	// Permissions, unless nil, is a saved plan that stands in for the model's.
	Permissions []grants.Proposed `json:"permissions,omitzero"`
}

// ChildRequest asks for a child of a task. It needs a prompt, permissions or both.
type ChildRequest struct {
	// Prompt is never taken as the user's words.
	Prompt string `json:"prompt,omitempty"`
	// Permissions, unless nil, stands in for the model's plan.
	Permissions []grants.Proposed `json:"permissions,omitzero"`
	// TTL may end the child before its parent.
	TTL canon.Duration `json:"ttl,omitzero"`
}

// Tokens are a task's two tokens.
type Tokens struct {
	// Token is for the agent.
	Token string `json:"token"`
	// EnforcerToken is for the code around the agent. A child that an agent starts has none.
	EnforcerToken string `json:"enforcer_token,omitempty"`
}

// Created is a new task and its tokens.
type Created struct {
	View
	Tokens
}

// MessageRequest is the user's next message.
type MessageRequest struct {
	Prompt string `json:"prompt"`
	// Permissions, unless nil, is a saved plan that stands in for the model's.
	Permissions []grants.Proposed `json:"permissions,omitzero"`
}

// CheckRequest asks whether a call may run.
type CheckRequest struct {
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	CallID    string         `json:"call_id,omitempty"`
}

// ResultRequest reports what a call returned.
type ResultRequest struct {
	CallID string         `json:"call_id"`
	Result jsontext.Value `json:"result"`
}

// Query selects a page of a list. Empty fields select all that the caller may see.
type Query struct {
	Status, User, Agent, TaskID string
	// ParentID selects a task's children. Descendants adds theirs to a task's audit entries.
	ParentID    string
	Descendants bool
	// Search holds words of a task's id, user, agent or messages.
	Search string
	// Target is a value that a task has acted on, or tried to. With SearchOrTarget, a task that matches only one of the two is selected too.
	Target         string
	SearchOrTarget bool
	Cursor         string
	Limit          int
}

// Revocation selects the live tasks of a user, of an agent, or of that user's agent.
type Revocation struct {
	User  string `json:"user,omitempty"`
	Agent string `json:"agent,omitempty"`
}

// Revocations is the reply to a [Revocation].
type Revocations struct {
	Revoked int `json:"revoked"`
}

// ValidPrompt says why a text cannot be a prompt.
func ValidPrompt(prompt string) error {
	if len(prompt) > MaxPrompt {
		return fault.New(fault.Invalid, "prompt: is longer than %d KiB", MaxPrompt>>10)
	}
	if strings.TrimSpace(prompt) == "" {
		return fault.New(fault.Invalid, "prompt: is blank")
	}
	return nil
}
