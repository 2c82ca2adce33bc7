package hostsetup

import (
	"encoding/json/v2"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// How deep each part of the settings lies.
const (
	hooksDepth = iota + 1
	eventDepth
	itemDepth
)

// group is a list of hooks that runs for every tool, since it has no matcher.
type group struct {
	Hooks []entry `json:"hooks"`
}

// item gives what Remit adds to an event's list.
func (h *Host) item(event string, c Command) any {
	e := h.entry(event, c.line(h), slices.Contains(h.gates(), event))
	if h.isFlat {
		return e
	}
	return group{[]entry{e}}
}

// withHooks gives the settings with Remit's hooks as they should be. One that is there keeps its place.
func (h *Host) withHooks(text []byte, c Command) ([]byte, error) {
	s, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	if h.isFlat && member(s.root, "version") == nil {
		s.addMember(s.root, "version", 1, hooksDepth)
	}
	if member(s.root, "hooks") == nil {
		s.addMember(s.root, "hooks", struct{}{}, hooksDepth)
	}
	hooks, isObject := memberAs[*hujson.Object](s.root, "hooks")
	if !isObject {
		return nil, fmt.Errorf("%q is not an object", "hooks")
	}
	for _, event := range h.events() {
		if member(hooks, event) == nil {
			s.addMember(hooks, event, []any{}, eventDepth)
		}
		list, isList := memberAs[*hujson.Array](hooks, event)
		if !isList {
			return nil, fmt.Errorf("%q under %q is not a list", event, "hooks")
		}
		wanted := s.format(h.item(event, c), itemDepth)
		if len(h.linesIn(list, c.Program)) == 1 && slices.ContainsFunc(list.Elements, func(v hujson.Value) bool { return isSame(v.Value, wanted) }) {
			continue
		}
		if place := h.removeFrom(list, c.Program); place >= 0 && place < len(list.Elements) {
			list.Elements = slices.Insert(list.Elements, place, hujson.Value{BeforeExtra: hujson.Extra(s.margin(itemDepth)), Value: wanted})
		} else {
			s.addElement(list, h.item(event, c), itemDepth)
		}
	}
	return s.bytes(), nil
}

// isSame compares values whatever their order and spacing, which a host changes when it saves the file.
func isSame(a, b hujson.ValueTrimmed) bool { return canonical(a) == canonical(b) }

func canonical(v hujson.ValueTrimmed) string {
	plain := hujson.Value{Value: v}.Clone()
	plain.Standardize()
	var decoded any
	_ = json.Unmarshal(plain.Pack(), &decoded) // What cannot be read is unlike Remit's entries.
	text, _ := json.Marshal(decoded, json.Deterministic(true))
	return string(text)
}

// withoutHooks gives the settings less Remit's hooks, and less the lists that held nothing else.
func (h *Host) withoutHooks(text []byte, program string) ([]byte, error) {
	s, err := parseSettings(text)
	if err != nil {
		return nil, err
	}
	hooks, found := memberAs[*hujson.Object](s.root, "hooks")
	if !found {
		return text, nil
	}
	removed := false
	for i := range slices.Backward(hooks.Members) {
		list, isList := hooks.Members[i].Value.Value.(*hujson.Array)
		if !isList || len(h.linesIn(list, program)) == 0 {
			continue
		}
		removed = true
		h.removeFrom(list, program)
		if len(list.Elements) == 0 && isBlank(list.AfterExtra) {
			removeMember(hooks, &hooks.Members[i].Value)
		}
	}
	if !removed {
		return text, nil
	}
	// Cursor needs the key even when it is empty.
	if len(hooks.Members) == 0 && isBlank(hooks.AfterExtra) && !h.isFlat {
		removeMember(s.root, member(s.root, "hooks"))
	}
	return s.bytes(), nil
}

// lineOf gives the line that a hook runs, if the hook is Remit's.
func (h *Host) lineOf(hook hujson.Value, program string) (line string, isRemits bool) {
	command, found := memberAs[hujson.Literal](hook.Value, "command")
	if !found {
		return "", false
	}
	_, isRemits = parseLine(command.String(), h, program)
	return command.String(), isRemits
}

// linesIn gives the lines of Remit's hooks in a list of hooks, or of groups of them.
func (h *Host) linesIn(list *hujson.Array, program string) (lines []string) {
	for _, item := range list.Elements {
		if inner, isGroup := memberAs[*hujson.Array](item.Value, "hooks"); isGroup {
			lines = append(lines, h.linesIn(inner, program)...)
		} else if line, isRemits := h.lineOf(item, program); isRemits {
			lines = append(lines, line)
		}
	}
	return lines
}

// removeFrom takes Remit's hooks out of such a list, and gives the first place that became free, or -1.
func (h *Host) removeFrom(list *hujson.Array, program string) (place int) {
	place = -1
	for i := range slices.Backward(list.Elements) {
		_, goes := h.lineOf(list.Elements[i], program)
		if inner, isGroup := memberAs[*hujson.Array](list.Elements[i].Value, "hooks"); isGroup {
			goes = h.removeFrom(inner, program) >= 0 && len(inner.Elements) == 0
		}
		if goes {
			removeElement(list, i)
			place = i
		}
	}
	return place
}
