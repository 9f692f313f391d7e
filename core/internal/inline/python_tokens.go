package inline

import (
	"strings"
	"unicode/utf8"

	"leastgrant.example/leastgrant/core/action"
)

type tokenKind uint8

const (
	operatorToken tokenKind = iota
	keywordToken
	nameToken
	// attributeToken is a name that follows a dot.
	attributeToken
	numberToken
	stringToken
)

// An f-string is a pair of brackets around strings and fields, and a field is
// a pair of brackets around code. A field that is formatted, and so is not
// plainly its value, has a nested f-string after the code.
const (
	openFString, closeFString = `f"`, `"f`
	openField, closeField     = "f{", "}f"
	endOfLine                 = ";"
)

const pythonKeywords = "and as assert async await break class continue def del elif else except finally for from global " +
	"if import in is lambda nonlocal not or pass raise return try while with yield"

type pythonToken struct {
	kind tokenKind
	// text is the token's spelling. A string has a value instead.
	text, value string
	// partner is the index of a bracket's other half, and outer that of the
	// bracket around the token. Both are 0 if there is none.
	partner, outer int
	// binds marks a name that is being defined, and changed the start of an
	// expression whose attribute or item is assigned to.
	binds, changed bool
}

type pythonScanner struct {
	cursor
	found  *Findings
	tokens []pythonToken
	// outer is the innermost open bracket, and depth the number that are open.
	outer, depth int
	failed       bool
}

// pythonTokens splits source. The result starts and ends with line ends, and
// its brackets are balanced: source is cut short at a line that is not.
func pythonTokens(found *Findings, source string) []pythonToken {
	s := pythonScanner{cursor: cursor{text: source}, found: found, tokens: make([]pythonToken, 0, len(source)/4+8)}
	s.emit(operatorToken, endOfLine)
	if strings.ContainsAny(strings.ReplaceAll(source, "\r\n", ""), "\r\f\x00") {
		found.doubt(doubtSyntax)
	}
	s.checkEncoding()
	s.code()
	if s.failed || s.outer != 0 {
		found.doubt(doubtSyntax)
		for ; s.outer != 0; s.outer = s.tokens[s.outer].outer {
			s.tokens[s.outer].partner = len(s.tokens)
			s.tokens = append(s.tokens, pythonToken{text: ")", partner: s.outer, outer: s.tokens[s.outer].outer})
		}
	}
	// Looking a few tokens ahead is then always safe.
	for range 4 {
		s.emit(operatorToken, endOfLine)
	}
	return s.tokens
}

// checkEncoding looks for a declared encoding, which can turn a comment into code.
func (s *pythonScanner) checkEncoding() {
	lines := s.cursor
	for range 2 {
		line := strings.TrimSpace(lines.until("\n"))
		lines.next()
		for _, after := range strings.Split(line, "coding")[1:] {
			name := cursor{text: strings.ToLower(after)}
			if line[0] == '#' && name.span(":= \t") != "" && strings.ContainsAny(after[:1], ":=") && !in("utf-8 utf8 ascii latin-1", name.until(" \t")) {
				s.found.doubt(doubtSyntax)
				s.found.harm(action.Disguised, "runs code in an encoding that can hide what it says")
			}
		}
	}
}

func (s *pythonScanner) emit(kind tokenKind, text string) {
	s.tokens = append(s.tokens, pythonToken{kind: kind, text: text, outer: s.outer})
}

func (s *pythonScanner) emitString(body string, raw bool) {
	if !raw {
		body = unescape(body)
	}
	s.tokens = append(s.tokens, pythonToken{kind: stringToken, value: body, outer: s.outer})
}

func (s *pythonScanner) open(text string) {
	s.emit(operatorToken, text)
	s.outer = len(s.tokens) - 1
	if s.depth++; s.depth > maxDepth {
		s.failed = true
	}
}

func (s *pythonScanner) close(opener, text string) {
	if s.failed || s.tokens[s.outer].text != opener {
		s.failed = true
		return
	}
	partner := s.outer
	s.tokens[partner].partner = len(s.tokens)
	s.outer = s.tokens[partner].outer
	s.depth--
	s.tokens = append(s.tokens, pythonToken{text: text, partner: partner, outer: s.outer})
}

// code reads to the end of the source, or of the code in an f-string's field.
func (s *pythonScanner) code() {
	for s.span(" \t\r"); !s.done() && !s.failed; s.span(" \t\r") {
		operator := s.operator()
		if s.tokens[s.outer].text == openField && in("} ! : := =", operator) {
			return
		}
		switch b := s.peek(); {
		case s.eat("\\\n") || s.eat("\\\r\n"):
		case b == '#':
			s.until("\n")
		case s.eat("\n"):
			if s.outer == 0 {
				s.emit(operatorToken, endOfLine)
			}
		case b == '"' || b == '\'':
			s.string("")
		case isDigit(b):
			s.number()
		case isNameByte(b):
			s.word(s.name())
		case b >= utf8.RuneSelf:
			s.foreign()
		case b == '(' || b == '[' || b == '{':
			s.open(string(s.next()))
		case b == ')' || b == ']' || b == '}':
			s.close(string("([{"[strings.IndexByte(")]}", b)]), string(s.next()))
		case b == '`' || b == '\\' || b == ';' && s.outer != 0:
			s.failed = true
		default:
			s.at += len(operator)
			s.emit(operatorToken, operator)
		}
	}
}

// operator returns the longest operator that comes next.
func (s *pythonScanner) operator() string {
	rest := s.rest()
	for size := min(3, len(rest)); size > 1 && !isNameByte(rest[0]); size-- {
		if in("... **= //= >>= <<= == != <= >= := -> ** // << >> += -= *= /= %= &= |= ^= @=", rest[:size]) {
			return rest[:size]
		}
	}
	return rest[:1]
}

// foreign skips a hole or a character outside ASCII. Python folds look-alike
// letters in names, so a name that holds one could be any other.
func (s *pythonScanner) foreign() {
	r, size := utf8.DecodeRuneInString(s.rest())
	s.at += size
	s.found.doubt("runs code with a name that LeastGrant cannot read")
	if 0xFF21 <= r && r <= 0xFF5A || 0x1D400 <= r && r <= 0x1D7FF {
		s.found.harm(action.Disguised, "runs code that spells a name with look-alike letters")
	}
	s.emit(operatorToken, "?")
}

func (s *pythonScanner) number() {
	start := s.at
	for s.name(); s.eat("."); s.name() {
	}
	// A keyword may follow a number with no space between them.
	spelling := s.text[start:s.at]
	if strings.Trim(strings.TrimPrefix(strings.TrimPrefix(spelling, "0x"), "0o"), digits+"._abcdefABCDEFj") != "" {
		s.found.doubt(doubtSyntax)
	}
	s.emit(numberToken, spelling)
}

func (s *pythonScanner) word(name string) {
	switch {
	case (s.peek() == '"' || s.peek() == '\'') && in("r u b f t br rb fr rf tr rt", strings.ToLower(name)):
		s.string(strings.ToLower(name))
	case in(pythonKeywords, name):
		s.emit(keywordToken, name)
	case s.tokens[len(s.tokens)-1].text == ".":
		s.emit(attributeToken, name)
	default:
		s.emit(nameToken, name)
	}
}

func (s *pythonScanner) string(prefix string) {
	quote, raw := string(s.next()), strings.Contains(prefix, "r")
	if s.eat(quote + quote) {
		quote = strings.Repeat(quote, 3)
	}
	if strings.ContainsAny(prefix, "ft") {
		s.fString(quote, quote, raw)
		return
	}
	for start := s.at; !s.done() && (len(quote) == 3 || s.peek() != '\n'); {
		if s.eat(quote) {
			s.emitString(s.text[start:s.at-len(quote)], raw)
			return
		}
		if s.next() == '\\' {
			s.next()
		}
	}
	s.failed = true
}

// fString reads text and fields up to end, which is the closing quote or, for
// a field's format, the closing brace.
func (s *pythonScanner) fString(quote, end string, raw bool) {
	s.open(openFString)
	for start := s.at; !s.done() && !s.failed; {
		body := s.text[start:s.at]
		switch {
		case s.eat(end):
			s.emitString(body, raw)
			s.close(openFString, closeFString)
			return
		case s.eat(quote):
			s.failed = true
		case end == quote && (s.eat("{{") || s.eat("}}")):
			s.emitString(s.text[start:s.at-1], raw)
			start = s.at
		case s.eat("{"):
			s.emitString(body, raw)
			s.open(openField)
			if s.code(); !s.eat("}") {
				s.emit(operatorToken, ":")
				s.fString(quote, "}", raw)
			}
			s.close(openField, closeField)
			start = s.at
		case s.next() == '\\' && s.peek() != '{' && s.peek() != '}':
			s.next()
		}
	}
	s.failed = true
}
