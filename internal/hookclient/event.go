package hookclient

import (
	"bytes"
	"encoding/json/jsontext"
	"slices"
	"strings"
)

// event is as much as the hook itself needs to know of its input.
type event int

const (
	unnamed event = iota
	prompt
	// call is also any event that is not known, so that it fails closed.
	call
	// news has nothing left to stop.
	news
)

// The hosts' names for events, in lower case.
var (
	promptNames = []string{"userpromptsubmit", "beforeagent", "beforesubmitprompt"}
	newsNames   = []string{"stop", "stopfailure", "subagentstop", "sessionstart", "sessionend", "interrupt", "notification",
		"precompact", "precompress", "teammateidle", "taskcompleted",
		"permissionrequest"} // Without an answer to this, the host asks the person.

	newsPrefixes = []string{"post", "after"}
)

func eventOf(input []byte) event {
	name := strings.ToLower(eventName(input))
	switch {
	case name == "":
		return unnamed
	case slices.Contains(promptNames, name):
		return prompt
	case slices.Contains(newsNames, name), slices.ContainsFunc(newsPrefixes, func(p string) bool { return strings.HasPrefix(name, p) }):
		return news
	default:
		return call
	}
}

// eventName reads no further than the name, so an input that is cut short may still have one.
func eventName(input []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return ""
	}
	for {
		key, err := decoder.ReadToken()
		if err != nil || key.Kind() != '"' {
			return ""
		}
		if key.String() == "hook_event_name" {
			break
		}
		if decoder.SkipValue() != nil {
			return ""
		}
	}
	name, err := decoder.ReadToken()
	if err != nil || name.Kind() != '"' {
		return ""
	}
	return name.String()
}
