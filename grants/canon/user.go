package canon

import "strings"

// User gives the form in which users' names compare. An address is the same in any letter
// case. Only ASCII letters are folded, so that no look-alike becomes another person's name.
func User(name string) string {
	if !strings.Contains(name, "@") {
		return name
	}
	return lowerASCII(name)
}
