package api_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestEachWayInHoldsAChildToItsParentsBudget(t *testing.T) {
	for _, w := range waysIn {
		t.Run(w.name, func(t *testing.T) {
			s := newSite(t, "")
			decide := w.open(s)
			child := s.Child(s.Activate(task.Autonomous, sendToAnn), strings.Replace(sendToAnn, "max_calls: 2,", "", 1))
			for i, want := range []task.Answer{task.Allow, task.Allow, task.Deny} {
				if got := decide(child, "send", `{"to":"ann@acme.com","text":"`+strings.Repeat("x", i+1)+`"}`); got != want {
					t.Errorf("call %d got %s, want %s", i+1, got, want)
				}
			}
		})
	}
}
