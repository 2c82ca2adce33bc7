package console

import (
	"slices"
	"time"
	_ "time/tzdata" // A container may have no zone files.
)

// period is a stretch of time that ends now, cut into a chart's columns.
type period struct {
	Key, Name string
	columns   int
	// daily is set when a column is a day, and not an hour.
	daily  bool
	layout string
}

var periods = []period{
	{"day", "24 hours", 24, false, "15:04"},
	{"week", "7 days", 7, true, "Jan 2"},
	{"month", "30 days", 30, true, "Jan 2"},
}

// starts gives the time at which each column begins, by the clocks of now's zone.
func (p period) starts(now time.Time) []time.Time {
	minute := now.Truncate(time.Minute)
	hour := minute.Add(-time.Duration(minute.Minute()) * time.Minute)
	starts := make([]time.Time, p.columns)
	for i := range starts {
		back := p.columns - 1 - i
		starts[i] = hour.Add(-time.Duration(back) * time.Hour)
		if p.daily {
			starts[i] = startOfDay(now, -back)
		}
	}
	return starts
}

// startOfDay gives the first moment of the day that comes some days after a time's.
func startOfDay(t time.Time, days int) time.Time {
	start := time.Date(t.Year(), t.Month(), t.Day()+days, 0, 0, 0, 0, t.Location())
	if start.Hour() == 23 {
		return start.Add(time.Hour) // The clocks went forward at midnight.
	}
	return start
}

// columnOf gives the column that a time falls in. The last takes all that is later, since another replica's clock may be ahead.
func columnOf(at time.Time, starts []time.Time) int {
	next := slices.IndexFunc(starts, at.Before)
	if next < 0 {
		next = len(starts)
	}
	return max(next-1, 0)
}

// zoneNamed gives the browser's time zone, or UTC when it names none that is known. The charts say which they use.
func zoneNamed(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return time.UTC
	}
	return zone
}
