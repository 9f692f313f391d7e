package inline

import (
	"strings"

	"leastgrant.example/leastgrant/core/word"
)

// Jq reads a filter for jq or one of its ports.
func Jq(filter string) Findings {
	return readFilter(filter, false)
}

// Yq reads an expression for either of the programs called yq. One hands it to
// jq; the other has operators of its own, some of which open files.
func Yq(expression string) Findings {
	return readFilter(expression, true)
}

func readFilter(filter string, yq bool) Findings {
	r := filterReader{cursor: cursor{text: word.Plain(filter)}, yq: yq, branches: containsAny(filter, "then def")}
	r.doubtHoles(filter)
	for r.span(" \t\r\n"); !r.done(); r.span(" \t\r\n") {
		start := r.at
		switch b := r.next(); {
		case b == '#':
			// Versions disagree on where such a comment ends.
			if strings.ContainsAny(r.until("\n"), "\\\r") {
				r.doubt(doubtSyntax)
			}
			continue
		case b == '"':
			r.stringPart()
		case b == '(' || b == '[' || b == '{':
			r.open = append(r.open, b)
		case b == ')' || b == ']' || b == '}':
			if r.innermost() == '"' {
				r.open = r.open[:len(r.open)-1]
				r.stringPart()
			} else if len(r.open) > 0 {
				r.open = r.open[:len(r.open)-1]
			}
		case b == '.':
			// To yq, a field's name goes on through quotes and comment signs.
			if !r.eat(".") && r.name() != "" && yq && (r.peek() == '"' || r.peek() == '#') {
				r.doubt(doubtSyntax)
			}
		case isNameByte(b) && !isDigit(b):
			r.word(string(b) + r.name())
		case b >= 0x80:
			if r.at = start; !r.eat(word.Token) {
				r.next()
				r.doubt(doubtSyntax)
			}
		}
		r.previous = r.text[r.at-1]
	}
	return r.Findings
}

type filterReader struct {
	cursor
	Findings
	yq bool
	// branches is true if a comma in an object may be within one of its values.
	branches bool
	// open holds the open brackets, with a quote for each interpolation.
	open     []byte
	previous byte
}

func (r *filterReader) innermost() byte {
	if len(r.open) == 0 {
		return 0
	}
	return r.open[len(r.open)-1]
}

// stringPart reads to the end of a string, or to code inside it.
func (r *filterReader) stringPart() {
	for r.until(`"\`); r.next() == '\\'; r.until(`"\`) {
		if r.next() == '(' {
			r.open = append(r.open, '"')
			return
		}
	}
}

func (r *filterReader) word(name string) {
	isKey := r.innermost() == '{' && (r.previous == '{' || r.previous == ',' && (r.peek() == ':' || !r.branches))
	switch {
	case isKey && !r.yq, r.previous == '$' && name != "ENV":
	case r.yq && strings.HasSuffix(name, "env") && r.eat("("):
		r.readVariable(strings.TrimSpace(r.until(")")))
		r.next()
	case name == "env" || name == "ENV":
		if !r.eat(".") || !isNameByte(r.peek()) {
			r.readEnvironment()
		} else {
			r.readVariable(r.name())
		}
	case in("import include modulemeta", name), r.yq && containsAny(name, "load eval system envsubst"):
		r.doubtName(name)
	}
}
