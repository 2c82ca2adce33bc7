package importer

import (
	"strings"

	"github.com/remit/remit/internal/lexical"
)

// In this file's sets, an entry with an underscore matches a whole name and not one word.

// Verbs, by what they do.
var (
	readVerbs = lexical.SetOf(`get list read search find retrieve describe show count lookup inspect browse fetch view query
		check calculate compute summarize analyze compare explain diff preview`)
	writeVerbs = lexical.SetOf(`create add update set send write edit modify patch put insert append upload mark move copy rename
		assign unassign reply forward submit publish approve reject merge invite enable disable start stop restart pause
		resume restore unarchive untrash save subscribe unsubscribe resolve unresolve dismiss convert verify complete
		close reopen pay buy sell reserve reschedule deploy install upsert change make push unstar unpin unlock manage
		toggle apply attach detach register rerun reprioritize click press fill navigate sync join leave grant renew withdraw prepend reorder
		uncomplete untag unlink unfollow unshare increment decrement upgrade migrate rebase amend`)
	destructiveVerbs = lexical.SetOf(`delete remove destroy drop purge erase wipe truncate trash archive revoke reset clear cancel
		kill terminate overwrite replace uninstall logout rotate discard prune expunge ban deactivate execute exec eval
		evaluate rollback revert empty del rm flush shutdown unset pop trim`)
	// changeVerbs change a thing that exists, so some argument must say which one.
	changeVerbs = lexical.SetOf(`update edit modify patch rename move close reopen approve reject complete publish restore reschedule`)
	// nounVerbs can be nouns too. They count as a write when no other word of the name is a verb.
	nounVerbs = lexical.SetOf(`post comment draft star pin lock share fork commit request schedule book order transfer refund charge
		watch link label tag import export download duplicate email message notify trigger new checkout`)
	secretWords  = lexical.SetOf(`password secret credential credentials`)
	conjunctions = lexical.SetOf(`and or then`)
)

// Names of arguments. Most are matched against the last word.
var (
	operationNames = lexical.SetOf(`method http_method action operation op command`)
	// destructiveFlags are flags that make a call destructive when they are true.
	destructiveFlags = lexical.SetOf(`permanent permanently force delete deleting purge overwrite trash trashed archived`)
	dryRunNames      = lexical.SetOf(`dry_run dryrun validate_only`)
	codeNames        = lexical.SetOf(`command cmd script sql code function statement shell`)
	// stateNames hold one of a few values, even where the schema does not list them.
	stateNames = lexical.SetOf(`state status`)
	// bypassNames are arguments, such as a raw message, that can stand in for the checked ones.
	bypassNames = lexical.SetOf(`raw headers mime rfc822`)
	idWords     = lexical.SetOf(`id ids uuid guid gid iid key keys number numbers sha slug ts arn identifier`)
	// qualifiers say which one of a kind is meant, not what kind it is.
	qualifiers = lexical.SetOf(`parent related source target destination dest src dst new old add added remove removed from to
		before after base head range last applied main resolving duplicate of item`)
	people = lexical.SetOf(`user username assignee lead member reviewer subscriber author creator login actor participant attendee
		guest invitee collaborator recipient`)
	mailNames = lexical.SetOf(`to cc bcc recipient recipients from sender forward reply_to attendees participants`)
	urlWords  = lexical.SetOf(`url urls uri uris link href endpoint website`)
	pathWords = lexical.SetOf(`path paths dir directory filename filenames filepath cwd`)
	// placeNames are paths in a tool that is about files.
	placeNames = lexical.SetOf(`source destination src dst dest target file files folder attachments`)
	// thingNames are targets that are given by name.
	thingNames = lexical.SetOf(`owner repo repository org organization workspace project team channel branch ref tag label board
		folder file bucket table database namespace cluster account iban phone domain host calendar milestone parent
		group role topic queue base head commitish sheet index to`)
	// scopeNames widen or redirect a call when they are left out.
	scopeNames  = lexical.SetOf(`owner repo repository org organization workspace branch ref base namespace database account to recipient`)
	amountWords = lexical.SetOf(`amount price quantity qty total cost budget fee salary discount shares cents`)
	// proseWords name a call's text, time or presentation, none of which selects a target.
	proseWords = lexical.SetOf(`text body content contents message title subject subtitle description comment note summary caption
		reason rationale instructions prompt html markdown str color colour rgb icon emoji reaction signature memo
		date time at timestamp timezone since until start end day duration deadline due language locale version
		position order priority estimate line width height`)
	// queryWords shape what a read returns, within what its targets allow.
	queryWords = lexical.SetOf(`query q term terms keyword keywords search filter filters pattern patterns regex sort sorts by direction
		limit offset page cursor size results count max min depth after before fields field properties format head tail
		lines state states status category encoding`)
	// harmlessNames are whole names of arguments that need no limit, whatever the tool does.
	harmlessNames = lexical.SetOf(`cursor start_cursor next_cursor page_token next_page_token start_page_token next_token page_size
		per_page page_number line_number idempotency_key mime_type content_type time_min time_max date_min date_max`)
	// freeFormNames are arguments that can hold any fields the server accepts.
	freeFormNames = lexical.SetOf(`properties metadata data fields attributes values value filter filters`)
	// wrappers hold a result's records without saying what they are.
	wrappers = lexical.SetOf(`item result data record node edge value entry element row object content`)
	// strangerWords name the parts of a record that someone outside can fill in.
	strangerWords = lexical.SetOf(`from sender author creator reply cc bcc to recipient reporter requester committer comment message
		organizer attendee participant header customer metadata property custom`)
	// nameFiller holds the words of a tool's name that are not part of its noun.
	nameFiller = lexical.SetOf(`a an the all my batch multiple api info details mcp`)
	// nameBreaks end the noun in a tool's name, as "by" does in get_user_by_email.
	nameBreaks = lexical.SetOf(`by to from for in of as with on`)
	// namedByMembers are the things whose names no stranger can set.
	namedByMembers = lexical.SetOf(`channel room team project repo repository branch tag label milestone board workspace state status`)
	// memberWords name the records of people inside the organisation.
	memberWords = lexical.SetOf(`user member owner lead assignee contact viewer employee`)
)

func firstOf(words []string) string { return lastOf(words[:min(1, len(words))]) }

func lastOf(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

func singular(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"xes", "x"}, {"uses", "us"},
		{"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""}} {
		if stem, found := strings.CutSuffix(word, ending[0]); found && len(word) > 3 {
			return stem + ending[1]
		}
	}
	return word
}

func singulars(words []string) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = singular(word)
	}
	return out
}
