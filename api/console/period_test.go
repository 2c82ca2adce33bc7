package console

import (
	"testing"
	"time"
)

func TestAChartsDaysBeginAtLocalMidnightWhenTheClocksChange(t *testing.T) {
	for name, now := range map[string]string{"Europe/Berlin": "2026-03-31T12:00:00Z", "America/Santiago": "2026-09-08T12:00:00Z", "Asia/Kolkata": "2026-01-01T19:00:00Z"} {
		at, _ := time.Parse(time.RFC3339, now)
		starts := periods[1].starts(at.In(zoneNamed(name)))
		for i, start := range starts {
			before := start.Add(-time.Second)
			if before.Day() == start.Day() || columnOf(start, starts) != i || columnOf(before, starts) != max(i-1, 0) {
				t.Errorf("in %s a day begins at %v", name, start)
			}
		}
	}
}
