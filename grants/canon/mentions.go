package canon

import "strings"

// AddressesIn gives the canonical form of all that looks like an address in a text, sound or not.
func AddressesIn(text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}
	return addressInText.FindAllString(lowerASCII(text), -1)
}
