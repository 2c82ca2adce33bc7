package store

import (
	"maps"
	"slices"
	"sync"
)

// Topic is something that can be waited for. A task's id is one: its record changed.
type Topic string

// The topics that are not tasks.
const (
	NewEvents Topic = "new events"
	TaskEnded Topic = "task ended"
)

type signals struct {
	mu       sync.Mutex
	watchers map[Topic]map[chan struct{}]bool
}

// Watch gives a channel that is ready after each commit on a topic. Watch
// first and read after, so that nothing falls between; then call stop.
func (s *Store) Watch(topic Topic) (changed <-chan struct{}, stop func()) {
	g, ch := &s.signals, make(chan struct{}, 1)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.watchers == nil {
		g.watchers = map[Topic]map[chan struct{}]bool{}
	}
	if g.watchers[topic] == nil {
		g.watchers[topic] = map[chan struct{}]bool{}
	}
	g.watchers[topic][ch] = true
	return ch, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if delete(g.watchers[topic], ch); len(g.watchers[topic]) == 0 {
			delete(g.watchers, topic)
		}
	}
}

func (g *signals) raise(topics ...Topic) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, topic := range topics {
		for ch := range g.watchers[topic] {
			select {
			case ch <- struct{}{}:
			default:
			}
		}
	}
}

func (g *signals) raiseAll() {
	g.mu.Lock()
	topics := slices.Collect(maps.Keys(g.watchers))
	g.mu.Unlock()
	g.raise(topics...)
}
