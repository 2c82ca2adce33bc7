package grants

// KnownName gives the name of an id that a call gave for an argument, or "". It knows the
// names that the held permissions have resolved, and those of the environment.
func (t Terms) KnownName(toolName, path, id string) string {
	tool := t.Catalog.Tool(toolName)
	if tool == nil || tool.Arguments[path] == nil || tool.Arguments[path].Kind == nil {
		return ""
	}
	kind := tool.Arguments[path].Kind
	for i := range t.Held {
		held := t.toolOf(&t.Held[i])
		for heldPath, c := range t.Held[i].Arguments {
			if held == nil || held.Arguments[heldPath].Kind != kind {
				continue
			}
			for _, entry := range c.Resolved {
				if kind.FoldID(entry.ID.Text) == kind.FoldID(id) {
					return entry.Name
				}
			}
		}
	}
	if names := t.namesOf(kind, id); len(names) > 0 {
		return names[0]
	}
	return ""
}
