package canon

import "strings"

// Folding says in which parts of a value letter case does not count. It has an entry for each scope that
// stands before the value, as acme and web do in acme/web/main, and a last one for the value itself.
// Only A to Z fold: to a service the Kelvin sign is not a K. The zero value folds nothing.
type Folding []bool

// Fold gives one form to the spellings of a value that its service takes for the same.
func (f Folding) Fold(text string) string {
	switch {
	case len(f) == 0:
		return text
	case len(f) == 1 && f[0]:
		return lowerASCII(text)
	}
	parts := strings.SplitN(text, "/", len(f))
	for i, part := range parts {
		if f[i] {
			parts[i] = lowerASCII(part)
		}
	}
	return strings.Join(parts, "/")
}
