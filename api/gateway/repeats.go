package gateway

import (
	"context"
	"sync"

	"github.com/remit/remit/internal/upstream"
)

const (
	// maxKept bounds the bytes of the results that are kept for repeats.
	maxKept = 64 << 20
	// entrySize is about what one kept result costs besides its content.
	entrySize = 1 << 10
)

// replies keeps the latest results of calls that came with an id, so that a
// repeat gets the same answer. That it does not run again is the broker's record.
type replies struct {
	mu    sync.Mutex
	byKey map[replyKey]*keptReply
	order []replyKey
	size  int
}

type replyKey struct{ taskID, callID string }

type keptReply struct {
	// result is set before done closes.
	result *upstream.Result
	done   chan struct{}
}

// expect makes repeats wait for a call that is about to run.
func (r *replies) expect(key replyKey) (keep func(*upstream.Result)) {
	kept := &keptReply{done: make(chan struct{})}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKey == nil {
		r.byKey = map[replyKey]*keptReply{}
	}
	r.byKey[key] = kept
	return func(result *upstream.Result) {
		kept.result = result
		close(kept.done)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.order, r.size = append(r.order, key), r.size+result.Size()+entrySize
		for ; r.size > maxKept; r.order = r.order[1:] {
			r.size -= r.byKey[r.order[0]].result.Size() + entrySize
			delete(r.byKey, r.order[0])
		}
	}
}

func (r *replies) recall(ctx context.Context, key replyKey) *upstream.Result {
	r.mu.Lock()
	kept := r.byKey[key]
	r.mu.Unlock()
	if kept != nil {
		select {
		case <-kept.done:
			return kept.result
		case <-ctx.Done():
		}
	}
	return upstream.ErrorResult("This call was allowed before under the same call id, so it is not run again. Its result is not at hand.")
}
