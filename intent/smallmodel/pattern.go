package smallmodel

import (
	"regexp"
	"sync"
)

// lazyPattern compiles a pattern at its first use, so that commands which plan nothing start sooner.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
