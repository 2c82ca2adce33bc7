package shell

import (
	"regexp"
	"slices"
	"strings"
)

// program is a known command.
type program struct {
	// flags is nil for one that reads its arguments itself.
	flags flags
	does  func(*command, options)
}

// programs leaves out each flag that runs something, writes or reads a file that is not reported,
// follows links below a folder, or takes a value in only one of GNU's and BSD's versions.
var programs = map[string]program{
	":":        {nil, nothing},
	"true":     {nil, nothing},
	"false":    {nil, nothing},
	"echo":     {nil, nothing},
	"printf":   {nil, printf},
	"test":     {nil, test},
	"[":        {nil, test},
	"command":  {nil, lookUp},
	"pwd":      {allow("-LP"), nothing},
	"whoami":   {allow(""), nothing},
	"nproc":    {allow(""), nothing},
	"uname":    {allow("-amnprsv"), nothing},
	"sleep":    {allow(""), nothing},
	"seq":      {allow("-w -s="), nothing},
	"basename": {allow("-a -s="), nothing},
	"dirname":  {allow(""), nothing},
	"tr":       {allow("-cCds"), nothing},
	"which":    {allow("-a"), which},
	"type":     {allow("-a"), which},
	"date":     {allow("-uR -I? --iso-8601? --utc"), date},

	"cat":       {allow("-AbeEnstTuv --number"), reads},
	"head":      {allow("-NUMBER -qv -nc= --lines= --bytes="), reads},
	"tail":      {allow("-NUMBER -qvfF -nc= --lines= --bytes="), reads},
	"nl":        {allow("-bnsvwi="), reads},
	"wc":        {allow("-clmwL --lines --words --bytes --chars"), reads},
	"cut":       {allow("-s -bcdf= --complement"), reads},
	"sort":      {allow("-bdfghMnrsuVz -kt= --reverse --unique --numeric-sort"), reads},
	"uniq":      {allow("-cdiu"), readsOne},
	"tac":       {allow(""), reads},
	"rev":       {allow(""), reads},
	"paste":     {allow("-s -d="), reads},
	"comm":      {allow("-123"), reads},
	"cmp":       {allow("-ls"), reads},
	"column":    {allow("-t -s="), reads},
	"fold":      {allow("-s -w="), reads},
	"od":        {allow("-bcdxv -AjNt="), reads},
	"xxd":       {allow("-p -lsc="), xxd},
	"hexdump":   {allow("-Cc -ns="), reads},
	"file":      {allow("-bi --mime --mime-type"), reads},
	"md5sum":    {allow(""), reads},
	"sha1sum":   {allow(""), reads},
	"sha256sum": {allow(""), reads},
	"shasum":    {allow("-a="), reads},
	"diff":      {allow("-abBiNpqrsuwy -Ux= --brief --recursive --unified? --color? --exclude="), diff},
	"jq": {allow(`ANYWHERE -acCejMnrRsS --raw-output --compact-output --slurp --sort-keys --null-input --exit-status --tab
		--indent= --arg== --argjson==`), jq},
	"sed":   {allow("-nErsuz -e= -i? --quiet --regexp-extended --expression= --in-place?"), sed},
	"grep":  {grepFlags, grep},
	"egrep": {grepFlags, grep},
	"fgrep": {grepFlags, grep},
	"rg": {allow(`ANYWHERE -0abcFHiIlnNoPqsSuUvwx -ABCegmMrtT= --files --files-with-matches --files-without-match --hidden
		--no-ignore --no-ignore-vcs --line-number --no-line-number --no-heading --heading --with-filename --no-filename --column
		--count --count-matches --fixed-strings --ignore-case --smart-case --case-sensitive --word-regexp --invert-match
		--only-matching --multiline --multiline-dotall --pcre2 --json --stats --vimgrep --quiet --no-messages --trim --text --null
		--glob= --iglob= --type= --type-not= --regexp= --replace= --context= --after-context= --before-context= --max-count=
		--max-depth= --max-columns= --max-filesize= --color= --sort=`), ripgrep},

	"ls":       {allow("ANYWHERE -1aAcCdfFgGhilmnopqrRsStuUx --all --color? --group-directories-first"), lists},
	"tree":     {allow("ANYWHERE -aCdfFhips -LIP= --dirsfirst --noreport --gitignore --prune"), listTree},
	"du":       {allow("-achkms -d= --max-depth= --exclude="), lists},
	"stat":     {allow("-c= --format="), lists},
	"realpath": {allow(""), lists},
	"readlink": {allow("-f"), lists},
	"find":     {nil, find},

	"mkdir": {allow("-pv --parents"), edits},
	"touch": {allow("-acm"), edits},
	"tee":   {allow("-a --append"), tee},
	"chmod": {allow(""), chmod},
	"cp":    {allow("-afnprRv --recursive"), cp},
	"mv":    {allow("-fnv"), mv},
	"rm":    {allow("-dfrRv --force --recursive"), rm},
	"rmdir": {allow("-v"), rm},

	"git":  {nil, git},
	"curl": {curlFlags, curl},
	"wget": {wgetFlags, wget},
}

var grepFlags = allow(`ANYWHERE -NUMBER -abcEFGhHiIlLnoPqrsvwxz -ABCefm= --recursive --line-number --ignore-case --invert-match
	--count --files-with-matches --files-without-match --extended-regexp --fixed-strings --only-matching --word-regexp --quiet
	--line-buffered --color? --colour? --include= --exclude= --exclude-dir= --regexp= --max-count= --binary-files=`)

func nothing(*command, options) {}

func reads(c *command, o options) { c.read(o.operands...) }

func lists(c *command, o options) { c.list(orHere(o.operands)...) }

// readsOne is for a program that would write its second operand.
func readsOne(c *command, o options) {
	c.require(len(o.operands) <= 1)
	c.read(o.operands...)
}

// xxd takes one flag from each word, whatever follows its letter.
func xxd(c *command, o options) {
	c.require(!slices.ContainsFunc(c.args, regexp.MustCompile(`^-[a-z][a-z]`).MatchString))
	readsOne(c, o)
}

// listTree is for tree, whose flags take their values from the next words even when something is attached.
func listTree(c *command, o options) {
	c.require(!slices.ContainsFunc(c.args, treeCluster.MatchString))
	lists(c, o)
}

var treeCluster = regexp.MustCompile(`^-[a-zA-Z]*[LIP].`)

func which(c *command, o options) {
	for _, name := range o.operands {
		if strings.Contains(name, "/") {
			c.list(name)
		}
	}
}

func lookUp(c *command, o options) {
	if c.require(len(o.operands) > 1 && o.operands[0] == "-v") {
		which(c, options{operands: o.operands[1:]})
	}
}

// date would set the clock to any operand but a format.
func date(c *command, o options) {
	c.require(len(o.operands) == 0 || len(o.operands) == 1 && strings.HasPrefix(o.operands[0], "+"))
}

var (
	textFormat   = regexp.MustCompile(`^([^%]|%%|%-?\d*(\.\d+)?[sb])*$`)
	numberFormat = regexp.MustCompile(`^([^%]|%%|%-?\d*(\.\d+)?[sbdf])*$`)
	// codedCharacter matches an escape that zsh may turn into a percent sign.
	codedCharacter = regexp.MustCompile(`\\[0-7xuU]`)
)

// printf can set a variable: with -v, with %n, and in zsh by arithmetic in a number.
func printf(c *command, o options) {
	args := o.operands
	hasDashes := len(args) > 0 && args[0] == "--"
	if hasDashes {
		args = args[1:]
	}
	if !c.require(len(args) > 0) {
		return
	}
	format := c.fixed(args[0])
	onlyNumbers := !slices.ContainsFunc(args[1:], func(arg string) bool { return !isNumber(arg) })
	c.require(hasDashes || !strings.HasPrefix(format, "-v"))
	c.require(len(args) == 1 || !codedCharacter.MatchString(format))
	c.require(textFormat.MatchString(format) || onlyNumbers && numberFormat.MatchString(format))
}

// test is known in its plain forms. Some others evaluate their operands.
func test(c *command, o options) {
	args := o.operands
	if last := len(args) - 1; last >= 0 && args[last] == "]" {
		args = args[:last]
	}
	if len(args) > 0 && args[0] == "!" {
		args = args[1:]
	}
	switch {
	case len(args) == 2 && slices.Contains(strings.Fields("-d -e -f -L -r -s -w -x"), args[0]):
		c.list(args[1])
	case len(args) == 2:
		c.require(args[0] == "-n" || args[0] == "-z")
	default:
		c.require(len(args) == 3 && (args[1] == "=" || args[1] == "!="))
	}
}
