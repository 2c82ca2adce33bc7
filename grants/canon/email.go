package canon

import (
	"net/mail"
	"regexp"
	"strings"
	"unicode"
)

// addressShape leaves out quoting, and the '%' and '!' that relay mail onward.
const addressShape = `[\pL\pN._+'=&#$~^-]+@[\pL\pN._-]*[\pL\pN]`

var (
	plainAddress  = regexp.MustCompile(`^` + addressShape + `$`)
	addressInText = regexp.MustCompile(addressShape)
)

// readAddresses reads a list of addresses. Display names are not values, but the
// server still gets them.
func readAddresses(text string) Reading {
	list, err := mail.ParseAddressList(text)
	if err != nil || strings.ContainsFunc(text, unicode.IsControl) {
		return Ambiguous(text)
	}
	// An '@' in a name or a comment could be a recipient to a laxer parser.
	written := addressInText.FindAllString(text, -1)
	if strings.Count(text, "@") != len(list) || len(written) != len(list) {
		return Ambiguous(text)
	}
	reading := Reading{Sent: addressInText.ReplaceAllStringFunc(strings.TrimSpace(text), lowerASCII), Sound: true}
	for i, entry := range list {
		if !plainAddress.MatchString(entry.Address) || entry.Address != written[i] || hidesRecipient(entry.Name) {
			return Ambiguous(text)
		}
		reading.Values = append(reading.Values, lowerASCII(entry.Address))
	}
	if len(list) == 0 {
		return Ambiguous(text)
	}
	return reading
}

// hidesRecipient reports whether a decoded display name could give a server that
// writes it into a header another address or another line.
func hidesRecipient(name string) bool {
	return strings.ContainsAny(name, "@<>") || strings.ContainsFunc(name, unicode.IsControl)
}
