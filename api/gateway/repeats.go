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

// resultCache keeps the latest results of calls that came with an id, so that a repeat gets the
// same answer. The broker's record, and not this cache, is what stops a repeat from running.
type resultCache struct {
	mu    sync.Mutex
	byKey map[resultKey]*keptResult
	order []resultKey
	size  int
}

type resultKey struct{ taskID, callID string }

type keptResult struct {
	// result is set before done closes.
	result *upstream.Result
	done   chan struct{}
}

// expect makes repeats wait for a call that is about to run. The caller must pass the call's result to keep.
func (r *resultCache) expect(key resultKey) (keep func(*upstream.Result)) {
	kept := &keptResult{done: make(chan struct{})}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byKey == nil {
		r.byKey = map[resultKey]*keptResult{}
	}
	r.byKey[key] = kept
	return func(result *upstream.Result) {
		kept.result = result
		close(kept.done)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.order = append(r.order, key)
		r.size += result.Size() + entrySize
		for r.size > maxKept {
			oldest := r.order[0]
			r.order = r.order[1:]
			r.size -= r.byKey[oldest].result.Size() + entrySize
			delete(r.byKey, oldest)
		}
	}
}

func (r *resultCache) recall(ctx context.Context, key resultKey) *upstream.Result {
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
