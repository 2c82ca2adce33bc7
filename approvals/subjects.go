// Package approvals is Remit's only NATS client: events go out, and verdicts come in.
package approvals

import "github.com/remit/remit/grants/canon"

const (
	// Stream is the JetStream stream that holds the events.
	Stream = "REMIT_EVENTS"
	// Decisions is the subject that takes verdicts. It is never streamed, since
	// its requests carry bearer tokens.
	Decisions = "remit.decisions"

	eventPrefix = "remit.events."
	inboxPrefix = "_INBOX."
	// brokerInbox takes the broker's own replies. It lies outside inboxPrefix, because observers can read all of that.
	brokerInbox = "_REMIT"
)

// escapeName turns a name into a single part of a subject, with no dot or wildcard.
func escapeName(name string) string { return canon.Escape(name, "_-") }

// EventSubject is the subject of a user's events of one type, or of every type for ">".
// An address is in lower case there.
func EventSubject(user, eventType string) string {
	return eventPrefix + escapeName(canon.User(user)) + "." + eventType
}

// Inbox is the prefix under which a principal's replies arrive.
func Inbox(name string) string { return inboxPrefix + escapeName(name) }
