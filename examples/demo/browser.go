package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
)

func (r *remit) console() string { return r.api.URL + "/console/" }

// invite gives the person what they need to sign in. The token lasts only as long as the demo.
func (r *remit) invite() {
	fmt.Printf("\nYou are %s. Open %s and sign in with the token %s\n", user, r.console(), r.approverToken)
}

// awaitConsole returns once a task's waiting approvals are answered, and what they grant is written.
func (r *remit) awaitConsole(ctx context.Context, taskID string) error {
	for approval, err := range r.api.Approvals(ctx, task.Query{TaskID: taskID, Status: string(task.Pending)}) {
		if err == nil {
			fmt.Printf("\nAnswer the %s in your browser, at %s\n", approval.Kind, r.console())
		}
		for err == nil && approval.Status == task.Pending {
			time.Sleep(200 * time.Millisecond)
			approval, err = r.api.Approval(ctx, approval.ID)
		}
		if err != nil {
			return err
		}
		fmt.Printf("In the console: %s\n\n", terminal.Outcome(approval))
	}
	_, err := r.api.Task(ctx, taskID, 30*time.Second)
	return err
}

// linger keeps the console up until the person has seen enough.
func (r *remit) linger(ctx context.Context) {
	fmt.Printf("\nBoth tasks' timelines are at %stasks. Press Enter to stop.\n", r.console())
	ctx, stop := context.WithCancel(ctx)
	go func() {
		bufio.NewScanner(os.Stdin).Scan()
		stop()
	}()
	<-ctx.Done()
}
