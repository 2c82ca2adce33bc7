package hookclient

import (
	"cmp"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
)

// Hosts names the coding agents.
var Hosts = []string{"claude", "codex", "gemini", "cursor"}

// command is what the arguments say.
type command struct {
	host string
	// config is an absolute path.
	config string
}

// IsHook reports whether the program's arguments are for [Main].
func IsHook(args []string) bool {
	words, _ := splitFlags(args)
	return len(words) > 0 && words[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// parseCommand never takes the remit.yaml of the working folder, which a cloned repository or an agent could supply.
func parseCommand(args []string) (command, error) {
	words, config := splitFlags(args)
	if len(words) != 2 || !slices.Contains(Hosts, words[1]) {
		return command{}, errors.New("the command is `remit hook HOST [--config FILE]`, where HOST is one of " + strings.Join(Hosts, ", "))
	}
	var err error
	if config = cmp.Or(config, os.Getenv("REMIT_CONFIG")); config == "" {
		config, err = UserConfig()
	} else if !path.IsAbs(config) {
		var here string
		here, err = os.Getwd()
		config = path.Join(here, config)
	}
	return command{host: words[1], config: path.Clean(config)}, err
}

// splitFlags takes out the flags that every command has.
func splitFlags(args []string) (words []string, config string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case (arg == "--config" || arg == "-c") && i+1 < len(args):
			i++
			config = args[i]
		case strings.HasPrefix(arg, "--config="):
			config = strings.TrimPrefix(arg, "--config=")
		case arg != "--json":
			words = append(words, arg)
		}
	}
	return words, config
}
