package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/gateway"
)

// waitFlag lets the gateway hold the calls of a client that is patient enough.
type waitFlag struct {
	Wait time.Duration `placeholder:"45s" help:"Have the gateway hold a call this long for a person's verdict (default: 2s). Keep it below the MCP client's time limit."`
}

// gatewayURL gives a gateway's URL with the wait in it.
func (f waitFlag) gatewayURL(plain string) (string, error) {
	url, err := gateway.WithWait(plain, f.Wait)
	if err != nil {
		return "", fmt.Errorf("--wait: %w", err)
	}
	return url, nil
}

type bridgeCommand struct {
	waitFlag
	URL string `env:"REMIT_MCP_URL" default:"http://127.0.0.1:8080/mcp" help:"The gateway's URL. The task's token is read from REMIT_TASK_TOKEN."`
}

func (c bridgeCommand) Run(ctx context.Context) error {
	token := os.Getenv(taskTokenVariable)
	if token == "" {
		return errors.New(taskTokenVariable + " is not set: start the client under `remit run`, and have it pass the variable on")
	}
	url, err := c.gatewayURL(c.URL)
	if err != nil {
		return err
	}
	return gateway.Bridge{URL: url, Token: token}.Run(ctx, &mcp.StdioTransport{})
}
