package shell

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	maxSubmoduleDepth = 4
	maxGitFileBytes   = 64 << 20
)

// gitMarkers end the paths outside .git whose edit can change what git runs.
var gitMarkers = []string{"/head", "/post-index-change", "/.gitconfig", "/git/config"}

// repository is one whose settings make git run nothing when it reads.
type repository struct {
	// root is its working tree, own its .git folder, and shared the one that holds its settings and branches.
	root, own, shared string
	// settings are by "section.subsection.key".
	settings map[string][]string
	// hasHooks is set when changing it may run a program, and pushesOddly when a push may not do as its words say.
	hasHooks, pushesOddly bool
}

var (
	harmlessSetting = regexp.MustCompile(`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|` +
		`symlinks|autocrlf|eol|safecrlf|quotepath|longpaths|untrackedcache|sparsecheckout|sparsecheckoutcone|editor|hookspath|worktree)|` +
		`remote\..+\.(url|fetch|gh-resolved|tagopt|prune)|submodule\..+\.(url|active)|submodule\.active|push\.autosetupremote|` +
		`(branch|user|alias|color|pull|init|rerere|advice|gui|rebase)\..+|fetch\.prune|gc\.auto|commit\.(gpgsign|template|verbose)|` +
		`tag\.gpgsign|gpg\.format|merge\.(ff|conflictstyle)|extensions\.worktreeconfig|lfs\.(repositoryformatversion|.+\.access))$`)
	pushSetting = regexp.MustCompile(`^(remote\.pushdefault|remote\..+\.(push|pushurl|mirror)|branch\..+\.pushremote|` +
		`core\.sshcommand|(push|credential|url|http)\..+)$`)
	sectionLine = regexp.MustCompile(`^\[([A-Za-z0-9-]+)(?: "([^"\\]*)")?\]$`)
	settingLine = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)\s*(?:=\s*(.*))?$`)
	validHead   = regexp.MustCompile(`^(ref: refs/\S+|[0-9a-f]{40})$`)
)

// text gives the contents of one of git's files, or "". It never opens a pipe or a device.
func (t *tree) text(absolute string) (contents string, ok bool) {
	info, err := fs.Stat(t.root, inRoot(absolute))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxGitFileBytes {
		return "", !t.exists(absolute)
	}
	data, err := fs.ReadFile(t.root, inRoot(absolute))
	return string(bytes.TrimSpace(data)), err == nil
}

// repositoryOf finds the repository that git would use in a folder. It gives nil unless that is a plain one.
func (t *tree) repositoryOf(folder, home string) *repository {
	real, ok := t.real(folder)
	if !ok {
		return nil
	}
	for root := real; ; root = path.Dir(root) {
		// git may take a folder with a HEAD for a bare repository.
		if t.exists(path.Join(root, "HEAD")) && !t.isFolder(path.Join(root, "HEAD")) || t.isChanged(root) {
			return nil
		}
		if t.exists(path.Join(root, ".git")) {
			return t.open(root, home, 0)
		}
		if root == "/" {
			return nil
		}
	}
}

func (t *tree) open(root, home string, depth int) *repository {
	r := &repository{root: root, settings: map[string][]string{}}
	if depth > maxSubmoduleDepth || !t.spend(50) || !t.locate(r) {
		return nil
	}
	head, _ := t.text(r.own + "/HEAD")
	isWhole := validHead.MatchString(head) && t.isFolder(r.shared+"/objects") && t.isFolder(r.shared+"/refs")
	borrows := t.isLink(r.shared+"/objects") || t.exists(r.shared+"/objects/info/alternates")
	if !isWhole || borrows || !t.readSettings(r, r.shared+"/config") || !t.readSettings(r, r.own+"/config.worktree") {
		return nil
	}
	// A submodule's settings name its working tree. Any other .git file must be a worktree's.
	isSubmodule := r.own == r.shared && r.own != path.Join(root, ".git")
	workTrees := r.settings["core.worktree"]
	if isSubmodule && len(workTrees) == 0 || slices.ContainsFunc(workTrees, func(name string) bool { return t.pointee(r.own, name) != root }) {
		return nil
	}
	if slices.ContainsFunc(r.settings["core.bare"], func(value string) bool { return value != "false" }) || !t.findHooks(r, home) {
		return nil
	}
	// git runs itself in each submodule.
	submodules, ok := t.submodules(r)
	if !ok || slices.ContainsFunc(submodules, func(folder string) bool { return t.open(folder, home, depth+1) == nil }) {
		return nil
	}
	return r
}

// pointee gives the real path that a name in one of git's files stands for, or "".
func (t *tree) pointee(folder, name string) string {
	absolute, ok := t.resolve(folder, name)
	if !ok {
		return ""
	}
	real, _ := t.real(absolute)
	return real
}

// locate finds a repository's folders.
func (t *tree) locate(r *repository) bool {
	dotGit := path.Join(r.root, ".git")
	r.own, r.shared = dotGit, dotGit
	if t.isLink(dotGit) {
		return false
	}
	if !t.isFolder(dotGit) {
		text, _ := t.text(dotGit)
		name, isPointer := strings.CutPrefix(text, "gitdir: ")
		r.own = t.pointee(r.root, name)
		r.shared = r.own
		if !isPointer || !isInGit(r.own) {
			return false
		}
	}
	if !t.exists(r.own + "/commondir") {
		return r.own == dotGit || strings.Contains(r.own, "/modules/")
	}
	common, _ := t.text(r.own + "/commondir")
	back, _ := t.text(r.own + "/gitdir")
	r.shared = t.pointee(r.own, common)
	return path.Dir(r.own) == r.shared+"/worktrees" && r.shared != "" && t.pointee(r.own, back) == dotGit
}

// readSettings accepts only the plain form that git itself writes, and only settings that run nothing.
func (t *tree) readSettings(r *repository, file string) bool {
	text, ok := t.text(file)
	section := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		if match := sectionLine.FindStringSubmatch(line); match != nil {
			section = strings.TrimSuffix(strings.ToLower(match[1])+"."+match[2], ".")
			continue
		}
		match := settingLine.FindStringSubmatch(line)
		if match == nil || strings.HasSuffix(line, `\`) {
			return false
		}
		name := section + "." + strings.ToLower(match[1])
		isHarmless := harmlessSetting.MatchString(name)
		if !isHarmless && !pushSetting.MatchString(name) {
			return false
		}
		if (name == "core.hookspath" || name == "core.worktree") && strings.ContainsAny(match[2], `"\#;~%:`) {
			return false
		}
		r.pushesOddly = r.pushesOddly || !isHarmless || strings.HasSuffix(name, ".pushremote")
		r.settings[name] = append(r.settings[name], match[2])
	}
	return ok
}

// findHooks fails when even git status would run a hook.
func (t *tree) findHooks(r *repository, home string) bool {
	hookFolders := []string{r.shared + "/hooks"}
	for _, name := range r.settings["core.hookspath"] {
		folder, ok := t.resolve(r.root, name)
		if !ok && name != "/dev/null" || ok && t.isChanged(folder) {
			return false
		}
		if ok {
			r.hasHooks = true
			hookFolders = append(hookFolders, folder)
		}
	}
	for _, file := range []string{".gitconfig", ".config/git/config"} {
		text, _ := t.text(path.Join("/", home, file))
		r.hasHooks = r.hasHooks || strings.Contains(strings.ToLower(text), "hookspath")
	}
	if t.isFolder(hookFolders[0]) {
		entries, err := fs.ReadDir(t.root, inRoot(hookFolders[0]))
		r.hasHooks = r.hasHooks || err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return path.Ext(e.Name()) != ".sample" })
	}
	return !slices.ContainsFunc(hookFolders, func(folder string) bool { return t.exists(path.Join(folder, "post-index-change")) })
}

// submodules lists the repositories that the index names. It looks for the mode of such an entry, whose name
// lies at a fixed distance in versions 2 and 3. A chance match names no repository.
func (t *tree) submodules(r *repository) (found []string, ok bool) {
	const mode, modeToFlags, extended = "\x00\x00\xe0\x00", 36, 0x40
	index, ok := t.text(r.own + "/index")
	isPlain := strings.HasPrefix(index, "DIRC\x00\x00\x00\x02") || strings.HasPrefix(index, "DIRC\x00\x00\x00\x03")
	entries, _ := fs.ReadDir(t.root, inRoot(r.own))
	isSplit := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), "sharedindex.") })
	if !ok || isSplit || !isPlain && strings.Contains(index, mode) {
		return nil, false
	}
	for i := strings.Index(index, mode); i >= 0 && i+modeToFlags+4 < len(index); i = strings.Index(index, mode) {
		start := i + modeToFlags + 2
		if index[i+modeToFlags]&extended != 0 {
			start += 2
		}
		name, _, _ := strings.Cut(index[start:], "\x00")
		if !t.spend(1) {
			return nil, false
		}
		if folder := path.Join(r.root, name); folder != r.root && t.exists(folder+"/.git") {
			found = append(found, folder)
		}
		index = index[i+1:]
	}
	return found, true
}

// branch gives the branch that is checked out, or "".
func (t *tree) branch(r *repository) string {
	head, _ := t.text(r.own + "/HEAD")
	if name, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return name
	}
	return ""
}

func (t *tree) hasRef(r *repository, ref string) bool {
	packed, _ := t.text(r.shared + "/packed-refs")
	file := path.Join(r.shared, ref)
	return t.exists(file) && !t.isFolder(file) || strings.Contains(packed+"\n", " "+ref+"\n")
}
