package tasks

import "strings"

// yamlParser reads the block style that task files are written in: tables,
// lists, quoted and block text, and flow collections on one line. Anchors,
// aliases and tags are left in the text.
type yamlParser struct {
	lines []string
}

func parseYAML(text string) *node {
	p := yamlParser{lines: strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")}
	return p.block(0, 0)
}

// peek returns the next line that says something, and its indentation or -1.
func (p *yamlParser) peek() (string, int) {
	for ; len(p.lines) > 0; p.lines = p.lines[1:] {
		line := strings.TrimLeft(p.lines[0], " ")
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' && trimmed != "---" {
			return trimmed, len(p.lines[0]) - len(line)
		}
	}
	return "", -1
}

func isYAMLItem(line string) bool { return line == "-" || strings.HasPrefix(line, "- ") }

// block reads the table, list or text that is indented by at least least.
func (p *yamlParser) block(least, depth int) *node {
	n := &node{}
	first, indent := p.peek()
	if indent < least || depth > maxDepth {
		return n
	}
	if _, _, ok := cutYAMLKey(first); !ok && !isYAMLItem(first) {
		p.lines = p.lines[1:]
		return p.scalar(first, least)
	}
	for line, at := p.peek(); at >= indent; line, at = p.peek() {
		key, rest, isMember := cutYAMLKey(line)
		var child *node
		switch {
		case at == indent && isYAMLItem(first) != isYAMLItem(line):
			return n
		case at == indent && isYAMLItem(line):
			p.lines[0] = p.lines[0][:at] + " " + line[1:]
			child, key = p.block(at+1, depth+1), ""
		case at > indent || !isMember:
			p.lines = p.lines[1:]
			continue
		case rest == "" || rest[0] == '#':
			p.lines = p.lines[1:]
			// A list may stand level with its key.
			if next, nextAt := p.peek(); nextAt != at || !isYAMLItem(next) {
				at++
			}
			child = p.block(at, depth+1)
		default:
			p.lines = p.lines[1:]
			child = p.scalar(rest, at+1)
		}
		child.key = key
		if len(n.children) < maxMembers {
			n.children = append(n.children, child)
		}
	}
	return n
}

// scalar reads a value that starts with first and goes on in indented lines.
func (p *yamlParser) scalar(first string, least int) *node {
	var more []string
	margin := -1
	for ; len(p.lines) > 0; p.lines = p.lines[1:] {
		line := strings.TrimLeft(p.lines[0], " ")
		at := len(p.lines[0]) - len(line)
		if line != "" && at < least {
			break
		}
		if margin < 0 && line != "" {
			margin = at
		}
		more = append(more, p.lines[0][max(0, min(at, margin)):])
	}
	switch first[0] {
	case '|':
		return &node{text: strings.Join(more, "\n")}
	case '>':
		return &node{text: strings.TrimSpace(strings.Join(more, " "))}
	}
	text := strings.TrimSpace(first + " " + strings.Join(more, " "))
	if strings.ContainsRune(`[{"'`, rune(text[0])) && !strings.HasPrefix(text, "{{") {
		n, _ := yamlFlow(text, 0)
		return n
	}
	text, _, _ = strings.Cut(text, " #")
	return &node{text: strings.TrimSpace(text)}
}

func yamlFlow(text string, depth int) (*node, string) {
	n := &node{}
	text = strings.TrimLeft(text, " ")
	switch {
	case text == "" || depth > maxDepth:
		return n, ""
	case text[0] == '"':
		n.text, text = cutQuoted(text[1:], `"`, true)
	case text[0] == '\'':
		var parts []string
		for strings.HasPrefix(text, "'") {
			var part string
			part, text = cutQuoted(text[1:], "'", false)
			parts = append(parts, part)
		}
		n.text = strings.Join(parts, "'")
	case text[0] == '[' || text[0] == '{':
		for text = text[1:]; ; {
			if text = strings.TrimLeft(text, " ,"); text == "" || text[0] == ']' || text[0] == '}' {
				return n, text[min(1, len(text)):]
			}
			var child *node
			child, text = yamlFlow(text, depth+1)
			if rest, ok := strings.CutPrefix(text, ": "); ok {
				key := child.text
				child, text = yamlFlow(rest, depth+1)
				child.key = key
			}
			n.children = append(n.children, child)
		}
	default:
		end := 1
		for end < len(text) && !strings.ContainsRune(",]}", rune(text[end])) && !strings.HasPrefix(text[end:], ": ") {
			end++
		}
		n.text, text = strings.TrimSpace(text[:end]), text[end:]
	}
	return n, text
}

func cutYAMLKey(line string) (key, rest string, ok bool) {
	if line[0] == '"' || line[0] == '\'' {
		key, rest = cutQuoted(line[1:], line[:1], false)
		rest, ok = strings.CutPrefix(rest, ":")
		return key, strings.TrimSpace(rest), ok
	}
	key, rest, ok = strings.Cut(line+" ", ": ")
	return key, strings.TrimSpace(rest), ok && key != "" && !strings.ContainsAny(key, " [{")
}

// cutQuoted reads up to a closing quote, undoing backslash escapes if asked.
func cutQuoted(text, quote string, escapes bool) (value, rest string) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], quote):
			return out.String(), text[i+len(quote):]
		case !escapes || text[i] != '\\' || i+1 == len(text):
			out.WriteByte(text[i])
			continue
		}
		i++
		switch text[i] {
		case 'n':
			out.WriteByte('\n')
		case 't':
			out.WriteByte('\t')
		case '\n':
			i += len(text[i+1:]) - len(strings.TrimLeft(text[i+1:], " \t\r\n"))
		case 'u', 'U', 'x':
			out.WriteString(unknown) // a character by its number
		default:
			out.WriteByte(text[i])
		}
	}
	return out.String(), ""
}
