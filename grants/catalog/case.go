package catalog

// Case says whether a service tells two ids apart by their letter case.
type Case string

// The choices. The zero value is as CaseSensitive.
const (
	CaseSensitive   Case = "sensitive"
	CaseInsensitive Case = "insensitive"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Case) UnmarshalText(text []byte) error {
	return choose(c, text, "a choice of case", CaseSensitive, CaseInsensitive)
}
