package service

import (
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheIdleTimeCountsFromTheEndOfTheLastRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stopped atomic.Bool
		slow := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Hour) })
		whenIdle(slow, time.Hour, func() { stopped.Store(true) }).ServeHTTP(nil, nil)
		time.Sleep(59 * time.Minute)
		if stopped.Load() {
			t.Fatal("it stopped early")
		}
		time.Sleep(2 * time.Minute)
		if !stopped.Load() {
			t.Fatal("it did not stop")
		}
	})
}
