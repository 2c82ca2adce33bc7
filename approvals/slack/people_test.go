package slack

import (
	"slices"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestAReviewIsPutToItsReviewersAndNotToTheTasksUser(t *testing.T) {
	a := task.ApprovalView{User: "anne", Review: &task.ReviewView{Needs: []task.NeedView{{People: []string{"dan", "bob"}}, {People: []string{"bob"}}}}}
	if got := askedOf(a); !slices.Equal(got, []string{"bob", "dan"}) {
		t.Errorf("got %v", got)
	}
}
