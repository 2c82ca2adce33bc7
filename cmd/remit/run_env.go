package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/upstream"
)

const (
	taskTokenVariable     = "REMIT_TASK_TOKEN"
	approverTokenVariable = "REMIT_APPROVER_TOKEN"
)

// environment gives ours, less every variable that Remit reads and every other
// that holds one of its tokens.
func (c runCommand) environment(ctx context.Context, conf *config.Config, token string) (env []string, err error) {
	tokens := []string{token, os.Getenv(approverTokenVariable)}
	reads := func(string) bool { return false }
	if conf != nil {
		reads, err = conf.ReadsVariable(ctx)
		if err != nil {
			return nil, err
		}
		principals, _ := conf.Credentials() // The token file may be another user's.
		for _, p := range principals {
			tokens = append(tokens, p.Token)
		}
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(upstream.Everyday, name) {
			return false
		}
		// Not even --keep-env gives a token: with one the agent could approve itself.
		return slices.ContainsFunc(tokens, func(token string) bool { return token != "" && holds(value, token) }) ||
			(strings.HasPrefix(name, "REMIT_") || reads(name)) && !slices.Contains(c.KeepEnv, name)
	}), nil
}

// holds finds a token inside a value too, as in a URL, unless it is short enough to be there by chance.
func holds(value, token string) bool {
	return value == token || len(token) >= 12 && strings.Contains(value, token)
}

func taskVariables(url, gatewayURL string, created task.Created) []string {
	return []string{"REMIT_URL=" + url, "REMIT_MCP_URL=" + gatewayURL, "REMIT_TASK_ID=" + created.ID,
		taskTokenVariable + "=" + created.Token, "REMIT_PROMPT=" + strings.ReplaceAll(created.Prompt, "\x00", "")}
}
