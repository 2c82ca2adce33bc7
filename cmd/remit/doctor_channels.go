package main

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/approvals/slack"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/service"
)

// channels tests each webhook and Slack, and sends nobody anything.
func (e *examination) channels(ctx context.Context, conf *config.Config) {
	channels, err := service.Channels(conf, slack.Parts{})
	if err != nil {
		e.test("the channels", err, "Mend that line, or set the variable.")
		return
	}
	for i, channel := range channels {
		name, remedy := "Slack", "Make the app from deploy/slack-app.yaml, install it, and check both tokens and slack.users."
		if i < len(conf.Webhooks) {
			name, remedy = fmt.Sprintf("webhooks[%d], the channel %s", i, channel.Name()), "Check its url, and that the receiver is up."
		}
		limited, cancel := context.WithTimeout(ctx, 15*time.Second)
		e.test(name, channel.Check(limited), remedy)
		cancel()
	}
}
