package fga

import (
	"math"
	"strings"
	"time"

	openfgav1 "github.com/openfga/api/proto/openfga/v1"

	"github.com/remit/remit/grants"
)

// shortcut answers the usual check without asking an embedded engine. Such an engine has
// Remit's own model, in which a check succeeds if its tuple is stored and has not expired.
type shortcut interface {
	// holds reports whether such a tuple was found. After false, the engine must be asked.
	holds(t grants.Tuple, now time.Time) bool
}

// granteesOf gives the users whose tuple would answer a check. For a whole tool that
// includes task:*, to which standing tools are granted.
func granteesOf(t grants.Tuple) []string {
	if strings.HasPrefix(t.Object, grants.ToolObject("")) && t.TaskID() != "" {
		return []string{t.User, grants.Subject("*")}
	}
	return []string{t.User}
}

// expiryOf gives the time at which a tuple with this condition expires, in Unix nanoseconds.
// A condition that cannot be read counts as expired.
func expiryOf(condition *openfgav1.RelationshipCondition) int64 {
	if condition.GetName() == "" {
		return math.MaxInt64
	}
	at, err := time.Parse(time.RFC3339Nano, condition.GetContext().GetFields()["expires_at"].GetStringValue())
	if err != nil {
		return 0
	}
	return int64(at.Sub(time.Unix(0, 0))) // Sub saturates for a distant time, where UnixNano would overflow.
}
