package fga

import (
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/remit/remit/grants"
)

// shortcut spares an embedded engine the usual check. Its model is Remit's own, in
// which a stored tuple that has not expired is a yes. All else is the engine's to answer.
type shortcut interface {
	// holds reports whether such a tuple was found. False says nothing.
	holds(t grants.Tuple, now time.Time) bool
}

// granteesOf gives the users whose tuple answers a check: a standing tool's is every task's.
func granteesOf(t grants.Tuple) []string {
	if strings.HasPrefix(t.Object, grants.ToolObject("")) && t.TaskID() != "" {
		return []string{t.User, grants.Subject("*")}
	}
	return []string{t.User}
}

// expiryOf reads a tuple's condition, in Unix nanoseconds. One that it cannot read has expired.
func expiryOf(conditionName string, values *structpb.Struct) int64 {
	if conditionName == "" {
		return math.MaxInt64
	}
	at, err := time.Parse(time.RFC3339Nano, values.GetFields()["expires_at"].GetStringValue())
	if err != nil {
		return 0
	}
	return int64(at.Sub(time.Unix(0, 0))) // Unlike UnixNano, it does not wrap.
}
