package approvals

import (
	"testing"
	"time"
)

func TestRetriesComeWithinSecondsAtFirstAndThenThinOut(t *testing.T) {
	for _, c := range []struct {
		failures  int
		age, want time.Duration
	}{
		{0, 0, time.Second},
		{2, 3 * time.Second, 4 * time.Second},
		{30, 15 * time.Minute, 30 * time.Second},
		{100, 5 * time.Hour, 10 * time.Minute},
		{1000, 48 * time.Hour, time.Hour},
	} {
		if got := retryWait(c.failures, c.age); got != c.want {
			t.Errorf("after %d failures in %v: got %v, want %v", c.failures, c.age, got, c.want)
		}
	}
}
