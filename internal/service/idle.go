package service

import (
	"net/http"
	"sync"
	"time"
)

// whenIdle calls stop once a handler has had no request under way for the limit.
func whenIdle(next http.Handler, limit time.Duration, stop func()) http.Handler {
	var mu sync.Mutex
	underWay := 0
	timer := time.AfterFunc(limit, stop)
	count := func(change int) {
		mu.Lock()
		defer mu.Unlock()
		underWay += change
		if underWay == 0 {
			timer.Reset(limit)
		} else {
			timer.Stop()
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count(+1)
		defer count(-1)
		next.ServeHTTP(w, r)
	})
}
