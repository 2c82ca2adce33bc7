package grants

import "github.com/remit/remit/grants/canon"

// Search bounds the text of a search. A text passes when any part admits it.
type Search struct {
	// Terms are phrases from the request. A text that holds every word of one passes, and only such a search yields.
	Terms canon.List[string] `json:"terms,omitempty"`
	// Qualifiers name places, as in repo:acme/web. A text that is confined to them passes.
	Qualifiers canon.List[string] `json:"qualifiers,omitempty"`
	// Confined says that the permission's other arguments name the place. A text that names no other passes.
	Confined bool `json:"confined,omitzero"`
}
