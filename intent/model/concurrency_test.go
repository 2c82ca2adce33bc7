package model_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/test/intenttest"
)

func TestRequestsPastTheBoundWaitTheirTurn(t *testing.T) {
	server := intenttest.New(t)
	var inFlight atomic.Int64
	server.Intercept(func(w http.ResponseWriter, r *http.Request) {
		if inFlight.Add(1) > 2 {
			t.Error("three requests are in flight")
		}
		time.Sleep(20 * time.Millisecond)
		inFlight.Add(-1)
		intenttest.Say("Yes")(w, r)
	})
	config := server.Config()
	config.MaxConcurrent = 2
	client, err := model.New(config)
	if err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for range 10 {
		all.Go(func() {
			if _, err := client.Chat(nil, "").Odds(t.Context(), yesOrNo); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}
