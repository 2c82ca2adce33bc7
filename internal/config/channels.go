package config

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/httpx"
	"github.com/remit/remit/internal/located"
)

// Webhook is a receiver of events.
type Webhook struct {
	// Name keeps a webhook's cursor when its URL changes. Without one, a hash of the URL is used.
	Name      string `json:"name"`
	URL       string `json:"url"`
	URLEnv    string `json:"url_env"`
	SecretEnv string `json:"secret_env"`
	// Types, unless nil, limits the events that are sent.
	Types canon.List[string] `json:"types"`
}

// Slack is the app that asks people in direct messages.
type Slack struct {
	BotTokenEnv string `json:"bot_token_env"`
	AppTokenEnv string `json:"app_token_env"`
	// Users gives Slack's member ids by approver. Any other approver is looked up by address.
	Users  map[string]string `json:"users"`
	APIURL string            `json:"api_url"`
}

var (
	webhookName = regexp.MustCompile(`^[\w.-]{0,64}$`)
	memberID    = regexp.MustCompile(`^[UW][A-Z0-9]+$`)
)

func (c *Config) validateChannels() error {
	for i, w := range c.Webhooks {
		if err := w.validate(); err != nil {
			return located.Within(err, "webhooks", i)
		}
	}
	if c.Slack == nil {
		return nil
	}
	return located.Within(c.Slack.validate(), "slack")
}

func (w Webhook) validate() error {
	switch {
	case (w.URL == "") == (w.URLEnv == ""):
		return errors.New("give url or url_env")
	case w.SecretEnv == "":
		return errors.New("secret_env is required: it names the variable with the secret that signs each event")
	case !webhookName.MatchString(w.Name):
		return located.At([]any{"name"}, "may have up to 64 letters, digits, dots, dashes and underscores")
	case w.Types != nil && len(w.Types) == 0:
		return located.At([]any{"types"}, "is empty; leave it out to get every event")
	}
	for i, name := range w.Types {
		if !slices.Contains(approvals.EventTypes, name) {
			return located.At([]any{"types", i}, "%.80q is not a type of event; use %s", name, strings.Join(approvals.EventTypes, ", "))
		}
	}
	if w.URL == "" {
		return nil
	}
	_, err := secureURL(w.URL)
	return located.Within(err, "url")
}

func (s *Slack) validate() error {
	if s.BotTokenEnv == "" || s.AppTokenEnv == "" {
		return errors.New("give bot_token_env and app_token_env")
	}
	seen := map[string]bool{}
	for name, id := range s.Users {
		if !memberID.MatchString(id) {
			return located.At([]any{"users", name}, "%.80q is not a member id, such as U012AB3CD; copy it from the person's profile", id)
		}
		if seen[canon.User(name)] {
			return located.At([]any{"users", name}, "is listed twice")
		}
		seen[canon.User(name)] = true
	}
	if s.APIURL == "" {
		return nil
	}
	_, err := secureURL(s.APIURL)
	return located.Within(err, "api_url")
}

// secureURL reads a URL that secrets may be sent to. Its error does not quote the URL, which may hold a token.
func secureURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && (u.Scheme != "http" || !httpx.OnLoopback(address)) {
		return nil, errors.New("must be an https URL; plain http is for loopback only")
	}
	// A query is sent as it is written, and a space in it would break the request.
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u, nil
}

// WebhookTarget gives the name of a webhook's channel, and its URL.
func (c *Config) WebhookTarget(i int) (name string, address *url.URL, err error) {
	w := c.Webhooks[i]
	fromEnv, err := c.Secret(w.URLEnv, "webhooks", i, "url_env")
	if err != nil {
		return "", nil, err
	}
	text := cmp.Or(w.URL, fromEnv)
	address, err = secureURL(text)
	return "webhook-" + cmp.Or(w.Name, auth.KeyOf(text)[:8]), address, c.Locate(err, "webhooks", i, "url_env")
}
