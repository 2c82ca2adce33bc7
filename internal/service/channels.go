package service

import (
	"cmp"
	"errors"
	"slices"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/approvals/slack"
	"github.com/remit/remit/approvals/webhook"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/config"
)

// Channels makes the config's channels: its webhooks in order, and then Slack. It contacts
// none of them. A channel that is only to be checked needs no parts.
func Channels(c *config.Config, parts slack.Parts) (channels []approvals.Channel, err error) {
	for i := range c.Webhooks {
		hook, err := openWebhook(c, i)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(channels, func(other approvals.Channel) bool { return other.Name() == hook.Name() }) {
			return nil, c.Locate(errors.New("an earlier webhook has the same name or URL; give each its own name"), "webhooks", i)
		}
		channels = append(channels, hook)
	}
	if c.Slack == nil {
		return channels, nil
	}
	botToken, noBotToken := c.Secret(c.Slack.BotTokenEnv, "slack", "bot_token_env")
	appToken, noAppToken := c.Secret(c.Slack.AppTokenEnv, "slack", "app_token_env")
	if err := cmp.Or(noBotToken, noAppToken); err != nil {
		return nil, err
	}
	app, err := slack.New(slack.App{BotToken: botToken, AppToken: appToken, APIURL: c.Slack.APIURL, Users: c.Slack.Users}, parts)
	if err != nil {
		return nil, c.Locate(err, "slack")
	}
	return append(channels, app), nil
}

func openWebhook(c *config.Config, i int) (*webhook.Channel, error) {
	name, address, noURL := c.WebhookTarget(i)
	secret, noSecret := c.Secret(c.Webhooks[i].SecretEnv, "webhooks", i, "secret_env")
	if err := cmp.Or(noURL, noSecret); err != nil {
		return nil, err
	}
	types := c.Webhooks[i].Types
	if types == nil {
		types = approvals.EventTypes
	}
	hook, err := webhook.New(name, address, secret, types)
	return hook, c.Locate(err, "webhooks", i, "secret_env")
}

func (s *Service) openChannels(parts broker.Parts) error {
	s.dispatcher = approvals.NewDispatcher(parts.Store, parts.Now, s.log)
	s.slackParts = slack.Parts{Broker: s.Broker, Store: parts.Store, BaseURL: cmp.Or(s.conf.PublicURL, s.URL), Log: s.log}
	channels, err := s.prepareChannels(s.conf)
	if err != nil {
		return err
	}
	s.dispatcher.Use(channels)
	s.workers = append(s.workers, s.dispatcher.Run)
	return s.Broker.AddMetrics(s.dispatcher)
}

func (s *Service) prepareChannels(c *config.Config) ([]approvals.Channel, error) {
	channels, err := Channels(c, s.slackParts)
	if err != nil {
		return nil, err
	}
	return channels, s.dispatcher.Prepare(channels)
}
