package group_test

import (
	"errors"
	"reflect"
	"testing"
	"testing/synctest"

	"github.com/remit/remit/internal/group"
)

var errPanicked = errors.New("it panicked")

// queueUp puts jobs 0 to n-1 into a queue in order, while its first group is held, and gives what each caller got.
func queueUp(n int, run func([]int)) []error {
	held := make(chan struct{})
	q := group.Queue[int]{Max: 3, Run: func(jobs []int) { <-held; run(jobs) }}
	results := make([]error, n)
	for job := range n {
		go func() {
			defer func() {
				if recover() != nil {
					results[job] = errPanicked
				}
			}()
			results[job] = q.Do(job)
		}()
		synctest.Wait()
	}
	close(held)
	synctest.Wait()
	return results
}

func TestJobsThatWaitTogetherRunTogetherAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var groups [][]int
		results := queueUp(6, func(jobs []int) { groups = append(groups, jobs) })
		if !reflect.DeepEqual(groups, [][]int{{0}, {1, 2, 3}, {4, 5}}) || errors.Join(results...) != nil {
			t.Errorf("ran %v with %v", groups, results)
		}
	})
}

func TestAPanicFailsItsGroupAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results := queueUp(6, func(jobs []int) {
			if jobs[0] == 1 {
				panic("a bug")
			}
		})
		if want := []error{nil, errPanicked, group.ErrAbandoned, group.ErrAbandoned, nil, nil}; !reflect.DeepEqual(results, want) {
			t.Errorf("got %v", results)
		}
	})
}
