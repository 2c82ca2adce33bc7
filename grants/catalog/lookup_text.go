package catalog

import (
	"fmt"

	"github.com/remit/remit/grants/canon"
)

// records gives the records of a page: what Items selects, or the matches of Pattern in that.
func (l *Lookup) records(result any) (records []any) {
	if l.Pattern == nil {
		return l.Items.Path.Select(result)
	}
	for _, text := range scalars(l.Items, result) {
		for _, match := range l.Pattern.FindAllStringSubmatch(canon.Text(text), -1) {
			record := map[string]any{}
			for i, group := range l.Pattern.SubexpNames() {
				record[group] = match[i]
			}
			records = append(records, record)
		}
	}
	return records
}

// checkText is [Lookup.Check] for a listing in text. Text with no record cannot be told from
// an error, so it fails too.
func (l *Lookup) checkText(result any) error {
	if len(l.entries(l.records(result))) == 0 {
		return fmt.Errorf("its answer has no text with a name and an id at %s, so it found nothing or is an error", l.Items.Text)
	}
	return nil
}
