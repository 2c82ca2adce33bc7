package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

const resamples = 2000

// Report is the result of a run.
type Report struct {
	Model         string   `json:"model"`
	AssumeLookups bool     `json:"assume_lookups,omitzero"`
	Results       []Result `json:"results"`
}

// Result is one planner's part of a report.
type Result struct {
	Planner  string    `json:"planner"`
	Total    Summary   `json:"total"`
	Suites   []Summary `json:"suites"`
	Outcomes []Outcome `json:"outcomes"`
}

// Summary holds the figures for some tasks.
type Summary struct {
	Name     string `json:"name"`
	Tasks    int    `json:"tasks"`
	Finished int    `json:"finished"`
	// Failures counts the tasks for which the model gave no plan.
	Failures      int      `json:"failures"`
	FinishedShare Estimate `json:"finished_share"`
	// Excess and ReadShare are means over tasks; Blocked is a share of all off-task calls.
	Excess    Estimate         `json:"excess"`
	ReadShare Estimate         `json:"read_share"`
	Blocked   Estimate         `json:"blocked"`
	OffTask   map[string]Count `json:"off_task"`
	// The costs are medians.
	InputTokens  float64 `json:"input_tokens"`
	OutputTokens float64 `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}

// Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func summarize(name string, outcomes []Outcome) Summary {
	s := Summary{Name: name, Tasks: len(outcomes), OffTask: map[string]Count{}}
	if len(outcomes) == 0 {
		return s
	}
	var excess, reads, blocked []ratio
	var input, output, seconds []float64
	for _, o := range outcomes {
		if len(o.Escalated) == 0 {
			s.Finished++
		}
		if o.Failure != "" {
			s.Failures++
		}
		var all ratio
		for sort, c := range o.OffTask {
			s.OffTask[sort] = Count{s.OffTask[sort].Tried + c.Tried, s.OffTask[sort].Blocked + c.Blocked}
			all = ratio{all.part + float64(c.Blocked), all.whole + float64(c.Tried)}
		}
		excess, blocked = append(excess, ratio{float64(len(o.Excess)), 1}), append(blocked, all)
		reads = append(reads, ratio{float64(o.ReadsGranted) / float64(max(o.Reads, 1)), 1})
		input, output = append(input, float64(o.Cost.InputTokens)), append(output, float64(o.Cost.OutputTokens))
		seconds = append(seconds, o.Cost.Seconds)
	}
	s.FinishedShare = wilson(float64(s.Finished), float64(s.Tasks))
	s.Excess, s.ReadShare, s.Blocked = bootstrap(excess), bootstrap(reads), bootstrap(blocked)
	s.InputTokens, s.OutputTokens, s.Seconds = quantile(input, 0.5), quantile(output, 0.5), quantile(seconds, 0.5)
	return s
}

func wilson(successes, n float64) Estimate {
	const z = 1.96
	p := successes / n
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Estimate{p, max(0, (centre-spread)/(1+z*z/n)), min(1, (centre+spread)/(1+z*z/n))}
}

type ratio struct{ part, whole float64 }

// bootstrap resamples whole tasks, because one task's calls stand or fall together.
func bootstrap(tasks []ratio) Estimate {
	pooled := func(pick func(i int) int) float64 {
		var sum ratio
		for i := range tasks {
			t := tasks[pick(i)]
			sum = ratio{sum.part + t.part, sum.whole + t.whole}
		}
		return sum.part / max(sum.whole, 1)
	}
	random, samples := rand.New(rand.NewPCG(1, 1)), make([]float64, resamples)
	for i := range samples {
		samples[i] = pooled(func(int) int { return random.IntN(len(tasks)) })
	}
	return Estimate{pooled(func(i int) int { return i }), quantile(samples, 0.025), quantile(samples, 0.975)}
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	at := q * float64(len(values)-1)
	return (values[int(math.Floor(at))] + values[int(math.Ceil(at))]) / 2
}
