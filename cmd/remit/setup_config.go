package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"text/template"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hostsetup"
)

// userConfig is a template, which takes a model and an address.
//
//go:embed sample/user.yaml.tmpl
var userConfig string

// configWithHooks gives the change that turns hooks on in a config, or makes one, and the config as it will be.
func configWithHooks(path string) (change hostsetup.Change, conf *config.Config, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return change, nil, err
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		// A new config has no record, so an undo leaves it.
		change = hostsetup.Change{Path: path}
		if change.After, err = newUserConfig(); err == nil {
			conf, err = config.Parse(path, change.After)
		}
		return change, conf, err
	}
	if err != nil {
		return change, nil, err
	}
	if conf, err = config.Parse(path, text); err != nil || conf.Hooks != nil {
		return change, conf, err
	}
	change = hostsetup.Edit(path, text, withHooksKey(text))
	if conf, err = config.Parse(path, change.After); err != nil || conf.Hooks == nil {
		return change, nil, fmt.Errorf("%s is laid out in a way that setup cannot add to: give it `hooks: {}` yourself", path)
	}
	return change, conf, nil
}

// withHooksKey adds the key as a last line, or as the first member of a config that is written as JSON.
func withHooksKey(text []byte) []byte {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if before, members, found := bytes.Cut(text, []byte("{")); found && len(bytes.Trim(before, "\ufeff \t\r\n")) == 0 {
		comma := ","
		if bytes.HasPrefix(bytes.TrimSpace(members), []byte("}")) {
			comma = ""
		}
		return fmt.Appendf(nil, `%s{"hooks": {}%s%s`, before, comma, members)
	}
	line := "hooks: {}" + newline
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		line = newline + line
	}
	return append(bytes.Clone(text), line...)
}

func newUserConfig() ([]byte, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = template.Must(template.New("config").Parse(userConfig)).Execute(&text, struct {
		model.Config
		Address string
	}{modelWithKey(), address})
	return text.Bytes(), err
}

// modelWithKey gives the first model whose key is set, or else the default one.
func modelWithKey() model.Config {
	for _, m := range []model.Config{
		model.Default(),
		{BaseURL: "https://api.anthropic.com/v1", Name: "claude-haiku-4-5", APIKeyEnv: "ANTHROPIC_API_KEY", ContextTokens: 128000},
		{BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", Name: "gemini-flash-latest", APIKeyEnv: "GEMINI_API_KEY", ContextTokens: 128000},
	} {
		if os.Getenv(m.APIKeyEnv) != "" {
			return m
		}
	}
	return model.Default()
}

// freeAddress picks a port that stays in the config, so that links and sign-ins outlast the service. The range lies
// above the ports that developers' servers like, and below those that the system hands out.
func freeAddress() (address string, err error) {
	const first, count, tries = 20000, 7000, 20
	for range tries {
		address = net.JoinHostPort("127.0.0.1", strconv.Itoa(first+rand.N(count)))
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}
