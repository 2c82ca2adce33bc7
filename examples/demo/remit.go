package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/intent"
)

// user is whom the demo's tasks are for.
const user = "anne"

const config = `listen: 127.0.0.1:0
nats: {listen: "127.0.0.1:0"}
catalogs: [projects.yaml, chat.yaml, mail.yaml]
model: %s
principals:
  - {name: orchestrator, role: orchestrator, token_env: ORCHESTRATOR_TOKEN}
  - {name: ` + user + `, role: approver, token_env: APPROVER_TOKEN}
policy:
  standing_tools: [list_channels]
`

// remit is a running `remit serve`, on a folder that goes when it stops.
type remit struct {
	api           *client.Client
	natsURL       string
	approverToken string
	stop          func()
}

func startRemit(ctx context.Context, binary string, model intent.Config, tools *servers) (*remit, error) {
	dir, err := os.MkdirTemp("", "remit-demo-")
	if err != nil {
		return nil, err
	}
	r := &remit{api: client.New("", rand.Text()), approverToken: rand.Text(), stop: func() { os.RemoveAll(dir) }}
	modelJSON, err := json.Marshal(model)
	path := filepath.Join(dir, "remit.yaml")
	err = cmp.Or(err, os.WriteFile(path, fmt.Appendf(nil, config, modelJSON), 0o600), tools.mount(dir))
	if err == nil {
		err = r.serve(ctx, binary, path, tools.token)
	}
	if err != nil {
		r.stop()
		return nil, err
	}
	return r, nil
}

// serve returns once the service has logged its addresses.
func (r *remit) serve(ctx context.Context, binary, configPath, servicesToken string) error {
	server := exec.CommandContext(ctx, binary, "serve", "--json", "--config", configPath)
	server.Env = append(os.Environ(), "ORCHESTRATOR_TOKEN="+r.api.Token, "APPROVER_TOKEN="+r.approverToken, "SERVICES_TOKEN="+servicesToken)
	pipe, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	removeFolder := r.stop
	r.stop = func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
		removeFolder()
	}
	for log := bufio.NewScanner(pipe); log.Scan(); {
		var line struct {
			URL  string `json:"url"`
			NATS string `json:"nats"`
		}
		if json.Unmarshal(log.Bytes(), &line) == nil && line.NATS != "" {
			r.api.URL, r.natsURL = line.URL, line.NATS
			go showTrouble(log)
			return nil
		}
		fmt.Fprintln(os.Stderr, log.Text())
	}
	return fmt.Errorf("%s did not start", binary)
}

// showTrouble passes on the rest of the service's log, less its routine lines.
func showTrouble(log *bufio.Scanner) {
	for log.Scan() {
		if !strings.Contains(log.Text(), `"level":"INFO"`) {
			fmt.Fprintln(os.Stderr, log.Text())
		}
	}
}
