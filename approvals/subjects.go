// Package approvals is Remit's only NATS client: events go out, and verdicts come in.
package approvals

import "github.com/remit/remit/grants/canon"

const (
	// Stream is the JetStream stream that holds the events.
	Stream = "REMIT_EVENTS"
	// Decisions is the subject that takes verdicts. It is never streamed, since
	// its requests carry bearer tokens.
	Decisions = "remit.decisions"

	events  = "remit.events."
	inboxes = "_INBOX."
	// brokerInbox lies outside inboxes, which observers can read.
	brokerInbox = "_REMIT"
)

// token makes a name one token of a subject.
func token(name string) string { return canon.Escape(name, "_-") }

// EventSubject is the subject of a user's events of one type, or of every type for ">".
func EventSubject(user, eventType string) string { return events + token(user) + "." + eventType }

// Inbox is the prefix under which a principal's replies arrive.
func Inbox(name string) string { return inboxes + token(name) }
