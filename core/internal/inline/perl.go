package inline

import (
	"strings"

	"leastgrant.example/leastgrant/core/word"
)

// Perl reads a program. Only the one-liners that stand in for sed and grep are
// understood: matches, substitutions, printing and plain scalar variables.
func Perl(source string, setting Setting) Findings {
	r := perlReader{cursor: cursor{text: word.Plain(source)}}
	if word.Bounded(source) && !strings.Contains(source, word.Below) && r.program() {
		return r.Findings
	}
	return Skim(source, setting)
}

type perlReader struct {
	cursor
	Findings
}

// program reports whether every token is on the list. What a character means
// in Perl depends on whether a value comes before it.
func (r *perlReader) program() bool {
	afterValue, previous := false, ""
	for r.span(" \t\n"); !r.done(); r.span(" \t\n") {
		start, ok := r.at, true
		switch b := r.next(); {
		case b == '$':
			ok, afterValue = r.variable(), true
		case b == '"' || b == '\'':
			body, closed := r.delimited(b, false)
			ok, afterValue = closed && (b == '\'' || r.interpolates(body)), true
		case b == '/':
			ok, afterValue = !afterValue && r.quoted(b, 1), true
		case isDigit(b):
			r.span(digits)
			afterValue = true
		case isNameByte(b):
			ok, afterValue = r.word(string(b) + r.name())
		case b == '{':
			ok, afterValue = in("BEGIN END )", previous), false
		case b == ')' || b == '}':
			afterValue = true
		case b == '<':
			ok, afterValue = previous == "$." && r.peek() != '<', false
		case b == '&':
			ok, afterValue = afterValue && r.eat("&"), false
		case (b == '+' || b == '-') && r.eat(string(b)):
		case b == '-':
			ok, afterValue = r.peek() != '>' && (isDigit(r.peek()) || !isNameByte(r.peek())), false
		case b == '=':
			// At the start of a line, it opens documentation.
			ok, afterValue = start > 0 && r.text[start-1] != '\n' && previous != ";", false
		default:
			ok, afterValue = strings.IndexByte("(;,.+!~|>", b) >= 0, false
		}
		if previous = r.text[start:r.at]; !ok {
			return false
		}
	}
	return true
}

func (r *perlReader) word(name string) (ok, isValue bool) {
	if !in("s y tr m", name) {
		return r.peek() != '\'' && in("print say printf if unless while next last exit chomp length lc uc and or not eq ne x BEGIN END", name), false
	}
	delimiter, parts := r.next(), 2
	if name == "m" {
		parts = 1
	}
	return strings.IndexByte("/|#!,~%", delimiter) >= 0 && r.quoted(delimiter, parts), true
}

// quoted reads the parts of a match or a substitution, and its flags.
func (r *perlReader) quoted(delimiter byte, parts int) bool {
	for range parts {
		if body, closed := r.delimited(delimiter, false); !closed || !r.interpolates(body) {
			return false
		}
	}
	r.span("gimsxrdcu")
	return !isNameByte(r.peek())
}

func (r *perlReader) variable() bool {
	name := r.name()
	if name == "" {
		return r.eat(".") || r.eat("&") || r.eat("/")
	}
	if name == "F" && r.eat("[") {
		return r.span("-"+digits) != "" && r.eat("]") && !strings.HasPrefix(strings.TrimSpace(r.rest()), "(")
	}
	// Perl's own variables, such as ARGV and ENV, are in capitals.
	return name == strings.ToLower(name) && r.peek() != '\''
}

// interpolates reports whether a pattern or a string runs no code when its
// variables are filled in. Code hides in subscripts and in braces.
func (r *perlReader) interpolates(body string) bool {
	if containsAny(body, `(?{ (??{ (*{ \c`) {
		return false
	}
	for c := (cursor{text: body}); ; {
		if c.until(`\$@`); c.done() {
			return true
		} else if c.next() == '\\' {
			c.next()
			continue
		}
		c.span("$#@ \t\n\r\f\v")
		if c.eat("ENV{") {
			if r.readVariable(c.name()); !c.eat("}") {
				return false
			}
		} else if c.eat("{") {
			if c.name() == "" || !c.eat("}") {
				return false
			}
		} else if name := c.name(); name == "F" && c.eat("[") {
			if c.span("-" + digits); !c.eat("]") {
				return false
			}
		} else if name == "" && strings.IndexByte(`[{$@`, c.peek()) < 0 {
			// Punctuation names a variable too, and a backslash may be that or an escape.
			if c.next() == '\\' && !isNameByte(c.peek()) {
				return false
			}
		}
		for c.span(":'^") != "" || c.name() != "" {
		}
		if c.peek() == '[' || c.peek() == '{' || strings.HasPrefix(c.rest(), "->") {
			return false
		}
	}
}
