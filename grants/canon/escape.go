package canon

import (
	"fmt"
	"strings"
)

// Escape percent-encodes every byte but ASCII letters, digits and those in
// keep, which must not hold '%'. Two texts never share an encoding.
func Escape(text, keep string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte(keep, b) >= 0 {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
