package store

import (
	"sync"
	"sync/atomic"
	"time"
)

// probeEvery is how long the outcome of a probe is reused. Anyone may ask whether
// the service is ready, and asking must not be a way to fill the queue of writes.
const probeEvery = time.Second

// probe is the latest test of whether the database takes a write.
type probe struct {
	mu  sync.Mutex
	at  time.Time
	err error
	// outdated is set if a write has failed, or the store has closed, since the probe was made.
	outdated atomic.Bool
}

// Ready reports whether the database takes a write. However often it is called,
// it writes at most once a second, and once more after another write has failed.
func (s *Store) Ready() error {
	p := &s.probe
	p.mu.Lock()
	defer p.mu.Unlock()
	outdated := p.outdated.Swap(false)
	if time.Since(p.at) >= probeEvery || (outdated && p.err == nil) {
		p.err = s.SetMark("probed", time.Now().UTC().Format(time.RFC3339Nano))
		p.at = time.Now()
	}
	return p.err
}
