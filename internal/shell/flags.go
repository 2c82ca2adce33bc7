package shell

import (
	"slices"
	"strings"
)

// arity says how a flag takes its value.
type arity int

const (
	noValue       arity = iota + 1
	oneValue            // attached or in the next word
	attachedValue       // optional, and never in the next word
	twoValues
)

// flags lists all that a program may be given. A long flag must be spelled in full.
type flags map[string]arity

// Two entries of a list are not flags.
const (
	// counts allows a number as a flag, as in head -20.
	counts = "-NUMBER"
	// anywhere says that every version of the program takes flags after operands. BSD's tools take them for files.
	anywhere = "ANYWHERE"
)

// allow reads a list of flags. "-abc" is three. A suffix gives the value: "=" one, "==" two, and "?" an optional one.
func allow(list string) flags {
	allowed := flags{}
	suffixes := map[string]arity{"": noValue, "=": oneValue, "?": attachedValue, "==": twoValues}
	for entry := range strings.FieldsSeq(list) {
		name := strings.TrimRight(entry, "=?")
		takes := suffixes[entry[len(name):]]
		if name == counts || name == anywhere || strings.HasPrefix(name, "--") {
			allowed[name] = takes
			continue
		}
		for _, letter := range name[1:] {
			allowed["-"+string(letter)] = takes
		}
	}
	return allowed
}

// options are a command's arguments, sorted out.
type options struct {
	flags    []flag
	operands []string
	// afterDashes is the end of the operands that followed "--".
	afterDashes []string
}

type flag struct{ name, value string }

func (o options) values(names ...string) (values []string) {
	for _, f := range o.flags {
		if slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

func (o options) has(names ...string) bool { return len(o.values(names...)) > 0 }

func (c *command) parse(allowed flags, args []string) (o options) {
	for len(args) > 0 && !c.refused {
		arg := args[0]
		args = args[1:]
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			o.operands = append(o.operands, arg)
			continue
		}
		c.require(len(o.operands) == 0 || allowed[anywhere] != 0)
		if arg == "--" {
			o.operands, o.afterDashes = append(o.operands, args...), args
			break
		}
		if allowed[counts] != 0 && isNumber(arg[1:]) {
			continue
		}
		found, wanted := c.flagsIn(allowed, arg)
		if !c.require(wanted <= len(args)) {
			break
		}
		for _, value := range args[:wanted] {
			found[len(found)-1].value = c.fixed(value)
		}
		args = args[wanted:]
		o.flags = append(o.flags, found...)
	}
	return o
}

// flagsIn reads one word of flags, and says how many of the next words belong to its last.
func (c *command) flagsIn(allowed flags, word string) (found []flag, wanted int) {
	if strings.HasPrefix(word, "--") {
		name, value, isAttached := strings.Cut(word, "=")
		takes := allowed[name]
		c.require(takes != 0 && (!isAttached || takes == oneValue || takes == attachedValue))
		switch {
		case takes == twoValues:
			wanted = 2
		case takes == oneValue && !isAttached:
			wanted = 1
		}
		return []flag{{name, value}}, wanted
	}
	for i := 1; i < len(word); i++ {
		name, rest := "-"+word[i:i+1], word[i+1:]
		takes := allowed[name]
		if !c.require(takes != 0) {
			break
		}
		if takes == oneValue && rest == "" {
			wanted = 1
		}
		if takes != noValue {
			return append(found, flag{name, rest}), wanted
		}
		found = append(found, flag{name: name})
	}
	return found, 0
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
