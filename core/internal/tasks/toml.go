package tasks

import "strings"

// parseTOML reads tables, keys, strings, arrays and inline tables. Numbers,
// dates and booleans are kept as text, and a line that is none of these is skipped.
func parseTOML(text string) *node {
	root := &node{}
	table := root
	for text = skipTOMLSpace(text); text != ""; text = skipTOMLSpace(text) {
		if text[0] == '[' {
			var keys []string
			keys, text = cutTOMLKeys(strings.TrimLeft(text, "["))
			table = root.reach(keys)
		} else {
			text = readTOMLMember(table, text, 0)
		}
		_, text, _ = strings.Cut(text, "\n")
	}
	return root
}

func skipTOMLSpace(text string) string {
	for {
		if text = strings.TrimLeft(text, " \t\r\n,"); !strings.HasPrefix(text, "#") {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}

func cutTOMLKeys(text string) (keys []string, rest string) {
	for more := true; more && len(keys) < maxDepth; {
		var key string
		if text = strings.TrimLeft(text, " \t"); strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
			key, text = cutQuoted(text[1:], text[:1], text[0] == '"')
		} else if end := strings.IndexAny(text, " \t\n.=]}"); end >= 0 {
			key, text = text[:end], text[end:]
		} else {
			key, text = text, ""
		}
		keys = append(keys, key)
		text, more = strings.CutPrefix(strings.TrimLeft(text, " \t"), ".")
	}
	return keys, text
}

func readTOMLMember(table *node, text string, depth int) (rest string) {
	keys, text := cutTOMLKeys(text)
	text, ok := strings.CutPrefix(text, "=")
	if !ok {
		return text
	}
	return readTOMLValue(table.reach(keys), strings.TrimLeft(text, " \t"), depth)
}

func readTOMLValue(n *node, text string, depth int) (rest string) {
	switch {
	case text == "" || depth > maxDepth:
		return ""
	case strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''"):
		n.text, rest = cutQuoted(text[3:], text[:3], text[0] == '"')
		// Up to two quotes may stand just inside the closing three.
		extra := min(2, len(rest)-len(strings.TrimLeft(rest, text[:1])))
		n.text = strings.ReplaceAll(n.text, "\r\n", "\n") + rest[:extra]
		return rest[extra:]
	case text[0] == '"' || text[0] == '\'':
		n.text, rest = cutQuoted(text[1:], text[:1], text[0] == '"')
		return rest
	case text[0] == '[' || text[0] == '{':
		for rest = skipTOMLSpace(text[1:]); rest != "" && rest[0] != ']' && rest[0] != '}'; rest = skipTOMLSpace(rest) {
			before := len(rest)
			if text[0] == '{' {
				rest = readTOMLMember(n, rest, depth+1)
			} else {
				item := &node{}
				n.children = append(n.children, item)
				rest = readTOMLValue(item, rest, depth+1)
			}
			if len(rest) == before {
				return ""
			}
		}
		return rest[min(1, len(rest)):]
	default:
		end := strings.IndexAny(text, ",]}#\n")
		if end < 0 {
			end = len(text)
		}
		n.text = strings.TrimSpace(text[:end])
		return text[end:]
	}
}
