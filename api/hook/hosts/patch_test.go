package hosts

import (
	"path"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

const addFile = "*** Begin Patch\n*** Add File: n\n+x\n*** End Patch"

func TestALineThatDoesMoreThanApplyAPatchIsNotTakenForOne(t *testing.T) {
	for _, line := range []string{
		"apply_patch <<'EOF'\n" + addFile + "\nEOF\nrm x",
		"apply_patch <<'EOF'\n" + addFile + "\nEOF\nrm x\nEOF",
		"apply_patch <<'EOF'; rm x\n" + addFile + "\nEOF",
		"apply_patch <<EOF\n" + addFile + "$(rm x)\nEOF",
		"cd $(rm x) && apply_patch <<'EOF'\n" + addFile + "\nEOF",
		"apply_patch <<'EOF'\n" + addFile,
	} {
		if _, _, found := patchIn(line); found {
			t.Errorf("%q was taken for a patch", line)
		}
	}
}

func FuzzPatchCalls(f *testing.F) {
	f.Add(addFile, "a b")
	f.Add("*** Update File: a\n*** Move to: ../b\n@@\n x", "/c")
	at := place{folder: "/no/such/app"}
	f.Fuzz(func(t *testing.T, patch, name string) {
		name = strings.TrimSpace(name)
		calls, understood := patchCalls(patch+"\n *** Delete File: "+name+"\n", at)
		if !understood || name == "" || strings.Contains(name, "\n") {
			return
		}
		if last := calls[len(calls)-1]; !slices.Contains(last.Paths, path.Clean(at.absolute(name))) {
			t.Errorf("the deletion of %q is hidden: %+v", name, calls)
		}
	})
}

// A real parser must find nothing to run but cd and apply_patch.
func FuzzPatchIn(f *testing.F) {
	f.Add("cd a && apply_patch <<'EOF'\n" + addFile + "\nEOF\n")
	f.Add("apply_patch <<EOF\n" + addFile + "\nEOF")
	f.Fuzz(func(t *testing.T, line string) {
		_, _, found := patchIn(line)
		file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if !found || err != nil {
			return
		}
		for node := range syntax.Preorder(file) {
			if call, isCall := node.(*syntax.CallExpr); isCall && !slices.Contains([]string{"cd", "apply_patch", "applypatch"}, call.Args[0].Lit()) {
				t.Errorf("%q runs more", line)
			}
		}
	})
}
