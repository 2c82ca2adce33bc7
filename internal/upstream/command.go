package upstream

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

var (
	// launchers take a subcommand or a package's name as their first operand.
	launchers = lexical.SetOf("npx npm pnpm pnpx yarn bun bunx deno uv uvx pipx poetry go cargo dotnet")
	// folderFlags are the launchers' flags that a folder follows.
	folderFlags = []string{"--directory", "--project", "--prefix", "--cwd", "-C"}
	// containerRunners take words that are not local paths: images, variables and the container's own command.
	containerRunners = lexical.SetOf("docker podman")
)

// AbsoluteCommand gives a command that names the same files in whatever folder it runs.
// A word that names an existing file or folder relative to base becomes its absolute
// path, and so does the value in --flag=value. Base must be absolute.
func AbsoluteCommand(command []string, base string) []string {
	absolute := slices.Clone(command)
	for i, word := range command {
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case isName(command, i):
		case !isFlag(word):
			absolute[i] = absoluteIfThere(word, base)
		case hasValue:
			absolute[i] = flag + "=" + absoluteIfThere(value, base)
		}
	}
	return absolute
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// isName reports whether a command's word is plainly not a path, although a file may be
// called the same: a program on the PATH, a subcommand, a package, a module or an image.
func isName(command []string, i int) bool {
	word := command[i]
	program := filepath.Base(command[0])
	switch {
	case i == 0:
		return !strings.Contains(word, "/")
	case isFlag(word) || strings.HasPrefix(word, "."):
		return false
	case containerRunners[program]:
		return !strings.HasSuffix(command[i-1], "-file") && command[i-1] != "-f"
	case strings.HasPrefix(word, "@"):
		return true
	case strings.ContainsAny(word, "./"):
		return false
	}
	return command[i-1] == "-m" || launchers[program] && i == firstOperand(command)
}

// firstOperand gives the index of a launcher's first word that is neither a flag nor the folder after one.
func firstOperand(command []string) int {
	for i := 1; i < len(command); i++ {
		if !isFlag(command[i]) && !slices.Contains(folderFlags, command[i-1]) {
			return i
		}
	}
	return -1
}

func absoluteIfThere(word, base string) string {
	if word == "" || filepath.IsAbs(word) {
		return word
	}
	path := filepath.Join(base, word)
	if _, err := os.Stat(path); err != nil {
		return word
	}
	return path
}
