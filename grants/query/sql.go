package query

import (
	"regexp"
	"strings"

	"github.com/remit/remit/internal/lexical"
)

var (
	// sqlToken takes a text, a quoted name, a word or number, or one sign. Anything else ends the reading.
	sqlToken = regexp.MustCompile(`^\s*('[^'\\]*'|"\w+"|[A-Za-z_]\w*|\d+\b|[-(),.*=<>!+/%|])`)
	sqlName  = regexp.MustCompile(`^(?:[a-z_]\w*|"\w+")$`)

	// sqlBeforeBracket holds the keywords that a bracket may follow, and the functions that read no table and no file.
	sqlBeforeBracket = lexical.SetOf(`select distinct from join on using where and or not in exists between like when then else by having
		union all except intersect over filter count sum total avg min max round abs lower upper length trim substr substring instr replace
		coalesce ifnull nullif iif cast concat group_concat string_agg date time datetime strftime julianday date_trunc now row_number rank`)
	// sqlOtherWays holds the words by which some dialect names a table without FROM or JOIN, or writes.
	sqlOtherWays = lexical.SetOf("table with into lateral apply straight_join insert update delete drop exec execute")
	sqlAfterFrom = lexical.SetOf("where group order having limit union")
)

// Tables gives the tables that a SELECT reads, in lower case. It reads only a plain form of SQL
// on which the common dialects agree, and is false for any other text.
func Tables(statement string) (tables []string, ok bool) {
	tokens, ok := sqlTokens(statement)
	if !ok || tokens[0] != "select" {
		return nil, false
	}
	// inFrom says, for each open bracket, whether a comma there would add a table.
	inFrom := []bool{false}
	for i, token := range tokens[:len(tokens)-2] {
		next, afterNext, depth := tokens[i+1], tokens[i+2], len(inFrom)-1
		switch {
		case sqlOtherWays[token], token == "in" && next != "(", token == "," && inFrom[depth], token == ")" && depth == 0:
			return nil, false
		case next == "(" && sqlName.MatchString(token) && !sqlBeforeBracket[token]:
			return nil, false
		case token == "from" || token == "join":
			inFrom[depth] = true
			isTable := sqlName.MatchString(next) && afterNext != "(" && afterNext != "."
			if isTable {
				tables = append(tables, strings.Trim(next, `"`))
			} else if next != "(" || afterNext != "select" {
				return nil, false
			}
		case token == "(":
			inFrom = append(inFrom, false)
		case token == ")":
			inFrom = inFrom[:depth]
		case sqlAfterFrom[token] && tokens[i-1] != "." && tokens[i-1] != "as":
			inFrom[depth] = false
		}
	}
	return tables, true
}

// sqlTokens ends its list with two empty tokens, so that each has two after it. It is false for a comment.
func sqlTokens(statement string) (tokens []string, ok bool) {
	rest := strings.TrimRight(statement, "; \t\r\n")
	for rest != "" {
		m := sqlToken.FindStringSubmatch(rest)
		if m == nil {
			return nil, false
		}
		rest = rest[len(m[0]):]
		hasPrefix := strings.HasPrefix(rest, "'") && sqlName.MatchString(strings.ToLower(m[1])) // As in q'[...]', which ends elsewhere.
		if hasPrefix || m[1] == "-" && strings.HasPrefix(rest, "-") || m[1] == "/" && (strings.HasPrefix(rest, "*") || strings.HasPrefix(rest, "/")) {
			return nil, false
		}
		tokens = append(tokens, strings.ToLower(m[1]))
	}
	return append(tokens, "", ""), true
}
