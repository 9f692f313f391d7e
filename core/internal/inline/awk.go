package inline

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// Awk reads a program for awk, gawk or mawk. The language is closed: only the
// few constructs looked for here reach beyond its input and output.
func Awk(program string) Findings {
	var f Findings
	program = word.Plain(program)
	f.doubtHoles(program)
	tokens := awkTokens(&f, program)
	// printing and reading are the depths of the print and getline in progress.
	depth, printing, reading := 0, -1, -1
	for i, t := range tokens {
		after := tokens[i+1:]
		switch t {
		case "(", "[":
			depth++
		case ")", "]":
			if depth--; depth < reading {
				reading = -1
			}
		case ";", "{", "}":
			printing, reading = -1, -1
		case "print", "printf":
			printing = depth
		case "getline":
			if reading < 0 {
				reading = depth
			}
		case ">", ">>":
			if depth <= printing || t == ">>" {
				awkFile(&f, action.Write, awkLiteral(after, "; }"))
			}
		case "<":
			if reading >= 0 {
				awkFile(&f, action.Read, awkLiteral(after, "; } ) > == !="))
			}
		case "system":
			f.run(Run{Shell: awkCommand(after[min(1, len(after)):])})
		case "|", "|&":
			if len(after) > 0 && after[0] == "getline" && i > 0 {
				after = tokens[i-1:]
			}
			f.run(Run{Shell: awkCommand(after)})
		case "ENVIRON":
			if len(after) > 0 && after[0] == "[" {
				f.readVariable(awkLiteral(after[1:], "]"))
			} else {
				f.readEnvironment()
			}
		case "ARGV":
			// Changing ARGV changes which files are read.
			compared := i >= 2 && tokens[i-2] == "FILENAME" && in("== !=", tokens[i-1])
			if !compared || len(after) < 4 || after[2] != "]" || !in("{ ) ; && ||", after[3]) {
				f.doubtName(t)
			}
		case "@", "SYMTAB", "extension":
			f.doubt("runs an awk program that loads or calls code by name")
		}
	}
	return f
}

func awkFile(f *Findings, access action.Access, path string) {
	if strings.HasPrefix(path, "/inet") {
		f.doubt("runs an awk program that opens a network connection")
		f.harm(action.Online|action.Sends, f.Doubt)
	} else if path != "-" || access == action.Write {
		f.touch(access, path)
	}
}

// awkLiteral returns the string that tokens start with, if one of ends follows.
func awkLiteral(tokens []string, ends string) string {
	if len(tokens) < 2 || tokens[0][0] != '"' || !in(ends, tokens[1]) || strings.Contains(tokens[0], `\`) {
		return word.Any
	}
	return tokens[0][1:]
}

// awkCommand returns as much as can be seen of a concatenation.
func awkCommand(tokens []string) string {
	var command strings.Builder
	for _, t := range tokens[:min(len(tokens), maxDepth)] {
		if in("; } ) | |&", t) {
			break
		} else if t[0] == '"' {
			command.WriteString(unescape(t[1:]))
		} else if t != "$" {
			command.WriteString(word.Any)
		}
	}
	return command.String()
}

// awkTokens splits a program. A string keeps its opening quote, a pattern is
// "//", and a newline that ends a statement is ";".
func awkTokens(f *Findings, program string) []string {
	c := cursor{text: program}
	tokens := []string{";"}
	// conditions says, for each open parenthesis, whether a statement follows it.
	var conditions []bool
	afterValue, afterCondition, unsure := false, false, false
	for c.span(" \t\r"); !c.done(); c.span(" \t\r") {
		previous, start, value, condition := tokens[len(tokens)-1], c.at, true, false
		var t string
		switch b := c.next(); {
		case b == '\\' && c.eat("\n"):
			continue
		case b == '#':
			c.until("\n")
			continue
		case b == '\n':
			if !afterValue && !in("print printf", previous) {
				continue
			}
			t, value = ";", false
		case b == '"':
			body, closed := c.delimited('"', false)
			if t = `"` + body; !closed {
				f.doubt(doubtSyntax)
			}
		case b == '/' && (!afterValue || afterCondition):
			body, closed := c.delimited('/', true)
			if t = "//"; !closed {
				f.doubt(doubtSyntax)
			}
			naive := cursor{text: program, at: start + 1}
			naive.delimited('/', false)
			unsure = unsure || afterCondition || naive.at != c.at || strings.Contains(body, word.Below)
		case isDigit(b):
			// A name may follow a number with no space between them.
			c.span(digits + ".")
			t = "0"
			unsure = unsure || isNameByte(c.peek())
		case isNameByte(b):
			t = string(b) + c.name()
			value = !in("print printf return case in else do exit", t)
		case b >= 0x80:
			if c.at = start; !c.eat(word.Token) {
				c.next()
				f.doubt(doubtSyntax)
			}
			t = "0"
		default:
			if pair := program[start:min(start+2, len(program))]; in(">> >= <= == != || && |& ++ --", pair) {
				c.next()
			}
			t = program[start:c.at]
			value = in(") ] ++ --", t)
			unsure = unsure || t == "/" && (in("length getline ++ --", previous) || c.peek() == '=')
			if t == "(" {
				conditions = append(conditions, in("if while for", previous))
			} else if last := len(conditions) - 1; t == ")" && last >= 0 {
				condition, conditions = conditions[last], conditions[:last]
			}
		}
		tokens, afterValue, afterCondition = append(tokens, t), value, condition
	}
	// Where versions of awk split the text differently, it matters only if the
	// text holds something that could have an effect.
	if unsure && (strings.ContainsAny(program, "|>@") || containsAny(program, "system getline ENVIRON ARGV SYMTAB extension")) {
		f.doubt("runs an awk program that versions of awk read differently")
	}
	return append(tokens, ";")
}

// containsAny reports whether text contains any of the space-separated parts.
func containsAny(text, parts string) bool {
	for part := range strings.SplitSeq(parts, " ") {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// unescape resolves the backslash escapes that most languages share. Any other
// escape, such as a character given by number, becomes a hole.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for c := (cursor{text: text}); !c.done(); {
		plain.WriteString(c.until(`\`))
		if !c.eat(`\`) {
			break
		}
		switch b := c.next(); b {
		case '\\', '"', '\'':
			plain.WriteByte(b)
		case 'n':
			plain.WriteByte('\n')
		case 't':
			plain.WriteByte('\t')
		default:
			plain.WriteString(word.Any)
		}
	}
	return plain.String()
}
