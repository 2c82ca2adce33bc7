package main

import (
	"context"
	"errors"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/api/gateway"
)

type bridgeCommand struct {
	URL string `env:"REMIT_MCP_URL" default:"http://127.0.0.1:8080/mcp" help:"The gateway's URL. The task's token is read from REMIT_TASK_TOKEN."`
}

func (c bridgeCommand) Run(ctx context.Context) error {
	token := os.Getenv(taskTokenVariable)
	if token == "" {
		return errors.New(taskTokenVariable + " is not set: start the client under `remit run`, and have it pass the variable on")
	}
	return gateway.Bridge{URL: c.URL, Token: token}.Run(ctx, &mcp.StdioTransport{})
}
