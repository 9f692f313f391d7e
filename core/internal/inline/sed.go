package inline

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// Sed reads a script for GNU or BSD sed. selects is true if the script only
// chooses among the lines of its input, and changes none.
func Sed(script string) (f Findings, selects bool) {
	script = word.Plain(script)
	r := sedReader{cursor: cursor{text: script}, classes: true, selects: true}
	r.doubtHoles(script)
	if !r.commands() {
		r.doubt(doubtSyntax)
	}
	// Versions disagree on whether a delimiter inside [ ] ends a pattern. If
	// the script also parses the other way, what it then does counts too.
	if strings.Contains(script, "[") {
		other := sedReader{cursor: cursor{text: script}, Findings: r.Findings}
		if other.commands() {
			r.Findings = other.Findings
		}
	}
	return r.Findings, r.selects && r.Doubt == ""
}

type sedReader struct {
	cursor
	Findings
	classes, selects bool
}

func (r *sedReader) commands() bool {
	for {
		if r.span(" \t\n;"); r.done() {
			return true
		}
		if !r.address() {
			return false
		}
		if r.eat(",") && !r.address() {
			return false
		}
		r.span("! \t")
		if !r.command(r.next()) {
			return false
		}
	}
}

func (r *sedReader) address() bool {
	r.span(" \t")
	if r.peek() == '/' || r.eat(`\`) {
		if _, ok := r.part(r.next(), r.classes); !ok {
			return false
		}
		r.span("IM \t")
		return true
	}
	for r.span(digits+"$+~ \t") != "" || r.eat(word.Token) {
	}
	return true
}

// part reads a pattern or a replacement.
func (r *sedReader) part(delimiter byte, classes bool) (string, bool) {
	if delimiter == '\n' || delimiter == '\\' || delimiter >= 0x80 {
		return "", false
	}
	body, closed := r.delimited(delimiter, classes)
	if delimiter == '/' && strings.Contains(body, word.Below) {
		// A path has slashes, so it would end this part early.
		r.doubt(doubtHole)
	}
	return body, closed
}

func (r *sedReader) command(letter byte) bool {
	if strings.IndexByte("{}#pdnqQ", letter) < 0 {
		r.selects = false
	}
	switch letter {
	case '{':
		return true
	case '#':
		r.until("\n")
		return true
	case ':', 'b', 't', 'T', 'v':
		r.span(" \t")
		return word.Known(r.until("; \t\n}"))
	case 'a', 'i', 'c':
		// GNU sed drops one leading backslash, which shifts how the rest pair up.
		r.span(" \t")
		body, _ := r.delimited('\n', false)
		return !strings.HasPrefix(body, `\\`)
	case 'r', 'R':
		r.touch(action.Read, r.line())
	case 'w', 'W':
		r.touch(action.Write, r.line())
	case 'e':
		r.execute(r.line())
	case 's':
		return r.substitute()
	case 'y':
		delimiter := r.next()
		_, from := r.part(delimiter, false)
		_, to := r.part(delimiter, false)
		return from && to && r.ends()
	case 'q', 'Q', 'l', 'L':
		r.span(digits + " \t")
	case '}', '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
	default:
		return false
	}
	return r.ends()
}

func (r *sedReader) substitute() bool {
	delimiter := r.next()
	if _, ok := r.part(delimiter, r.classes); !ok {
		return false
	}
	replacement, ok := r.part(delimiter, false)
	if !ok {
		return false
	}
	if strings.Contains(r.span(digits+"gpiImMe \t"), "e") {
		r.execute(strings.NewReplacer(`\`+string(delimiter), string(delimiter), `\&`, "&", "&", word.Any).Replace(replacement))
	}
	if r.eat("w") {
		r.touch(action.Write, r.line())
	}
	return r.ends()
}

func (r *sedReader) execute(command string) {
	r.run(Run{Shell: command})
	if command == "" || word.MayBeFlag(command) {
		r.harm(action.Disguised, "runs the lines of its input as commands")
	}
}

// line reads an argument that takes up the rest of the line.
func (r *sedReader) line() string {
	r.span(" \t")
	return r.until("\n")
}

func (r *sedReader) ends() bool {
	r.span(" \t")
	return r.done() || strings.IndexByte(";\n}#", r.peek()) >= 0
}
