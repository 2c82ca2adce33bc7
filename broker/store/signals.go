package store

import (
	"maps"
	"slices"
	"sync"
)

// Topic is something that can be waited for. Each task's id is a topic, which is raised when its record changes.
type Topic string

// The topics that are not tasks.
const (
	NewEvents Topic = "new events"
	TaskEnded Topic = "task ended"
)

// signals wakes the goroutines of this process that watch a topic.
type signals struct {
	mu       sync.Mutex
	watchers map[Topic]map[chan struct{}]bool
}

// Watch gives a channel that is ready after each commit on any of the topics. The caller must
// watch before it reads, so that it misses no commit, and must call stop when it is done.
func (s *Store) Watch(topics ...Topic) (changed <-chan struct{}, stop func()) {
	return s.signals.watch(topics)
}

func (s *signals) watch(topics []Topic) (changed <-chan struct{}, stop func()) {
	ch := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[Topic]map[chan struct{}]bool{}
	}
	for _, topic := range topics {
		if s.watchers[topic] == nil {
			s.watchers[topic] = map[chan struct{}]bool{}
		}
		s.watchers[topic][ch] = true
	}
	return ch, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, topic := range topics {
			delete(s.watchers[topic], ch)
			if len(s.watchers[topic]) == 0 {
				delete(s.watchers, topic)
			}
		}
	}
}

func (s *signals) raise(topics ...Topic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topic := range topics {
		for ch := range s.watchers[topic] {
			select {
			case ch <- struct{}{}:
			default:
			}
		}
	}
}

func (s *signals) raiseAll() {
	s.mu.Lock()
	topics := slices.Collect(maps.Keys(s.watchers))
	s.mu.Unlock()
	s.raise(topics...)
}
