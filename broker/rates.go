package broker

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/remit/remit/broker/fault"
)

// Rates is the `rate_limits` block of the configuration. Each is a number a minute
// on one replica, all of which may come at once. Zero is no limit.
type Rates struct {
	// FailedSignIns counts by address, and Plans those that need the model, by user.
	FailedSignIns int `json:"failed_sign_ins"`
	Plans         int `json:"plans"`
	// Tasks counts by orchestrator, and Checks by task. A child counts as its root does.
	Tasks  int `json:"tasks"`
	Checks int `json:"checks"`
}

// DefaultRates limits only what can be guessed or costs money.
var DefaultRates = Rates{FailedSignIns: 100, Plans: 600}

// maxCounted bounds the callers that a throttle remembers.
const maxCounted = 50_000

func remembered[T any]() *lru.Cache[string, T] {
	cache, _ := lru.New[string, T](maxCounted) // It fails only on a size below one.
	return cache
}

type throttle struct {
	perMinute int
	buckets   *lru.Cache[string, *rate.Limiter]
}

func newThrottle(perMinute int) throttle { return throttle{perMinute, remembered[*rate.Limiter]()} }

// take counts one, and reports whether that was within the limit.
func (t throttle) take(key string) bool {
	if t.perMinute == 0 {
		return true
	}
	bucket, known := t.buckets.Get(key)
	if !known {
		bucket = rate.NewLimiter(rate.Limit(t.perMinute)/60, t.perMinute)
		if first, raced, _ := t.buckets.PeekOrAdd(key, bucket); raced {
			bucket = first
		}
	}
	return bucket.Allow()
}

// spent reports whether take would fail.
func (t throttle) spent(key string) bool {
	bucket, known := t.buckets.Peek(key)
	return known && bucket.Tokens() < 1
}

func (t throttle) admit(key, what string) error {
	if !t.take(key) {
		return fault.New(fault.RateLimited, "the limit of %d %s a minute is reached", t.perMinute, what)
	}
	return nil
}
