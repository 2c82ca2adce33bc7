package task

import (
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/display"
)

// Limits on the targets that one check adds to the audit log, in bytes. Without
// them, any token, even a revoked one, could fill the disk.
const (
	maxLoggedAllowed = 64 << 10
	maxLoggedRefused = 2 << 10
	// valueOverhead stands for the JSON around one value.
	valueOverhead = 4
)

// logged gives as much of a call's targets as the audit log takes. Each argument has
// an equal share, so that a long value cannot push another argument out.
func logged(targets grants.Targets, allowed bool) grants.Targets {
	limit := maxLoggedRefused
	if allowed {
		limit = maxLoggedAllowed
	}
	for _, path := range slices.Collect(maps.Keys(targets)) {
		targets[path] = clipValues(targets[path], limit/len(targets))
	}
	return targets
}

func clipValues(values []canon.Scalar, room int) []canon.Scalar {
	for i, v := range values {
		size := len(canon.Encode(v.Text)) + valueOverhead
		if size <= room {
			room -= size
			continue
		}
		// JSON writes one character in at most six bytes.
		kept := slices.Concat(values[:i], []canon.Scalar{{Text: display.Clip(v.Text, room/6)}})
		if more := len(values) - len(kept); more > 0 {
			kept = append(kept, canon.Scalar{Text: fmt.Sprintf("… and %d more", more)})
		}
		return kept
	}
	return values
}

// recorded gives the content that an entry keeps: none, unless the policy records and it is no larger than a request.
func recorded(content jsontext.Value, rules Rules) jsontext.Value {
	if len(content) == 0 || len(content) > MaxBody || !rules.Ceiling.Records() {
		return nil
	}
	return content
}
