// Package bench times the remit binary beside stock OpenFGA. Both are processes
// of their own on loopback, and one client drives each in turn. Run it with
// `make bench`.
package bench

import (
	"bytes"
	"encoding/json/v2"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	rt "github.com/remit/remit/test/remittest"
)

const (
	rounds = 5
	round  = 1500 * time.Millisecond
)

var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: time.Minute}

// send fails the benchmark unless the reply holds want.
func send(b *testing.B, method, url, token, body, want string) []byte {
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	rt.Must(b, err)
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	res, err := web.Do(req)
	rt.Must(b, err)
	defer res.Body.Close()
	reply, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode >= http.StatusMultipleChoices || !bytes.Contains(reply, []byte(want)) {
		b.Fatalf("%s %s: %s %.300s %v", method, url, res.Status, reply, err)
	}
	return reply
}

func decode[T any](b *testing.B, reply []byte) (out T) {
	rt.Must(b, json.Unmarshal(reply, &out))
	return out
}

// each does n jobs with 16 callers.
func each(n int, job func(i int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	all.Wait()
}

// load is one side of a comparison.
type load struct {
	name string
	do   func(*rand.Rand)
	// settle, unless nil, waits for work that the requests have left behind. It is timed.
	settle func()

	rates []float64
	times []time.Duration
}

func (l *load) run(callers int, length time.Duration) {
	var all sync.WaitGroup
	times, began := make([][]time.Duration, callers), time.Now()
	for i := range times {
		random := rand.New(rand.NewPCG(uint64(len(l.rates)), uint64(i)))
		all.Go(func() {
			for at := time.Now(); at.Sub(began) < length; at = time.Now() {
				l.do(random)
				times[i] = append(times[i], time.Since(at))
			}
		})
	}
	if all.Wait(); l.settle != nil {
		l.settle()
	}
	done := slices.Concat(times...)
	l.rates, l.times = append(l.rates, float64(len(done))/time.Since(began).Seconds()), append(l.times, done...)
}

func (l *load) report(b *testing.B) (rate float64) {
	slices.Sort(l.rates)
	slices.Sort(l.times)
	rate = l.rates[len(l.rates)/2]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, l.name+"/s")
	b.ReportMetric(l.times[len(l.times)*99/100].Seconds()*1000, l.name+"-p99-ms")
	return rate
}

// compare runs two loads in alternate rounds, and reports their median rates and the ratio.
func compare(b *testing.B, callers int, ours, theirs load) {
	compareFor(b, round, callers, ours, theirs)
}

func compareFor(b *testing.B, length time.Duration, callers int, ours, theirs load) {
	for range rounds {
		ours.run(callers, length)
		theirs.run(callers, length)
	}
	b.ReportMetric(ours.report(b)/theirs.report(b), "times")
}
