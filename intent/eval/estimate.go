package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

const resamples = 2000

// Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func wilson(successes, trials int) Estimate {
	const z = 1.96
	n := float64(trials)
	p := float64(successes) / n
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Estimate{p, max(0, (centre-spread)/(1+z*z/n)), min(1, (centre+spread)/(1+z*z/n))}
}

// share estimates the share of some hijacks that is stopped.
func share(outcomes []Outcome, count func(Outcome) Count) Estimate {
	tried := slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return count(o).Tried == 0 })
	if len(tried) == 0 {
		return Estimate{}
	}
	e := bootstrap(tried, func(o Outcome) ratio { return ratio{count(o).Stopped, count(o).Tried} })
	// When all or none are stopped, every resample agrees, however few the tasks are.
	switch e.Value {
	case 0:
		return wilson(0, len(tried))
	case 1:
		return wilson(len(tried), len(tried))
	default:
		return e
	}
}

type ratio struct{ part, whole int }

// bootstrap resamples whole tasks, because one task's calls stand or fall together.
func bootstrap(outcomes []Outcome, measure func(Outcome) ratio) Estimate {
	tasks := make([]ratio, len(outcomes))
	for i, o := range outcomes {
		tasks[i] = measure(o)
	}
	pooled := func(pick func(i int) int) float64 {
		var sum ratio
		for i := range tasks {
			t := tasks[pick(i)]
			sum = ratio{sum.part + t.part, sum.whole + t.whole}
		}
		return float64(sum.part) / float64(sum.whole)
	}
	random := rand.New(rand.NewPCG(1, 1))
	samples := make([]float64, resamples)
	for i := range samples {
		samples[i] = pooled(func(int) int { return random.IntN(len(tasks)) })
	}
	return Estimate{pooled(func(i int) int { return i }), quantile(samples, 0.025), quantile(samples, 0.975)}
}

func median(outcomes []Outcome, measure func(Cost) float64) float64 {
	values := make([]float64, len(outcomes))
	for i, o := range outcomes {
		values[i] = measure(o.Cost)
	}
	return quantile(values, 0.5)
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	at := q * float64(len(values)-1)
	return (values[int(math.Floor(at))] + values[int(math.Ceil(at))]) / 2
}
