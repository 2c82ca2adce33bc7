// Package slack asks people about approvals in direct messages, and takes their clicks over Socket Mode.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/slack-go/slack"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/canon"
)

// App is a Slack app that is installed in one workspace.
type App struct {
	BotToken, AppToken string
	// APIURL is empty for slack.com's.
	APIURL string
	// Users gives member ids by approver.
	Users map[string]string
}

// Parts are what the channel needs of the service.
type Parts struct {
	Broker *broker.Broker
	Store  *store.Store
	// BaseURL is where people find the console.
	BaseURL string
	Log     *slog.Logger
}

// Channel is the app as an [approvals.Channel].
type Channel struct {
	Parts
	api *slack.Client
	// members holds [App.Users] by each name's canonical form.
	members map[string]string
	teamID  atomic.Pointer[string]
}

// reader is who the channel is when it reads an approval. It gives a verdict only as the person who clicked.
var reader = auth.Principal{Name: "slack", Role: auth.Observer}

// New makes the channel, and does not contact Slack.
func New(app App, parts Parts) (*Channel, error) {
	if strings.HasPrefix(app.BotToken, "xapp-") || !strings.HasPrefix(app.AppToken, "xapp-") {
		return nil, errors.New("bot_token_env must hold the bot's token (xoxb-), and app_token_env an app-level token (xapp-)")
	}
	address := strings.TrimSuffix(cmp.Or(app.APIURL, slack.APIURL), "/") + "/"
	c := &Channel{Parts: parts, members: map[string]string{},
		api: slack.New(app.BotToken, slack.OptionAppLevelToken(app.AppToken), slack.OptionAPIURL(address))}
	for name, id := range app.Users {
		c.members[canon.User(name)] = id
	}
	return c, nil
}

// Name implements [approvals.Channel].
func (c *Channel) Name() string { return "slack" }

// Types implements [approvals.Channel].
func (c *Channel) Types() []string { return approvals.ApprovalTypes }

// Check tries both tokens, the scope that finds people, and each member id of the config.
func (c *Channel) Check(ctx context.Context) error {
	if _, err := c.team(ctx); err != nil {
		return fmt.Errorf("the bot's token: %w", err)
	}
	if _, _, err := c.api.StartSocketModeContext(ctx); err != nil {
		return fmt.Errorf("the app-level token: %w", err)
	}
	if _, err := c.member(ctx, "nobody@remit.invalid"); err != nil {
		return fmt.Errorf("find people by address: %w", err)
	}
	for name, id := range c.members {
		if _, err := c.api.GetUserInfoContext(ctx, id); err != nil {
			return fmt.Errorf("the member id of %s: %w", name, err)
		}
	}
	return nil
}

// team gives the id of the workspace that the app is installed in.
func (c *Channel) team(ctx context.Context) (string, error) {
	if id := c.teamID.Load(); id != nil {
		return *id, nil
	}
	bot, err := c.api.AuthTestContext(ctx)
	if err != nil {
		return "", err
	}
	c.teamID.Store(&bot.TeamID)
	return bot.TeamID, nil
}

// refusal gives the code with which Slack refused a request, or "".
func refusal(err error) string {
	reply, _ := errors.AsType[slack.SlackErrorResponse](err)
	return reply.Err
}

// asBusy turns Slack's rate limit into a pause of the channel.
func asBusy(err error) error {
	if limited, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return &approvals.Busy{Cause: err, Wait: limited.RetryAfter}
	}
	return err
}
