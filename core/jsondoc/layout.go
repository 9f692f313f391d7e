package jsondoc

import "bytes"

// A layout is how a document is set out, so that additions can match it.
type layout struct {
	newline string // "" keeps everything on one line
	unit    string // one level of indentation
	space   string // what follows a colon, and a comma within a line
}

// Compact returns v as strict JSON on one line, without its comments.
func (v Value) Compact() []byte { return layout{}.format(nil, v, "") }

func layoutOf(doc []byte) layout {
	style := layout{newline: "\n", unit: "  ", space: " "}
	if bytes.Contains(doc, []byte("\r\n")) {
		style.newline = "\r\n"
	}
	start := skipBlank(doc, len(doc)-len(bytes.TrimPrefix(doc, []byte(byteOrderMark))))
	root := Value{doc, start, skipValue(doc, start)}
	if kind := root.Kind(); kind != Object && kind != Array {
		return style
	}
	first, ok := root.next(start + 1)
	if !ok {
		return style
	}
	if _, ownLine := lineBreakBefore(doc, first.start); ownLine {
		style.unit = indentAt(doc, first.start)
	} else if !bytes.Contains(root.Raw(), []byte{'\n'}) {
		style.newline = ""
		if doc[first.value.start-1] != ' ' {
			style.space = ""
		}
	}
	return style
}

// format appends v, as it would stand on a line with the given indentation.
func (l layout) format(dst []byte, v Value, indent string) []byte {
	kind := v.Kind()
	if kind != Object && kind != Array {
		return append(dst, v.Raw()...)
	}
	dst = append(dst, v.doc[v.start])
	all := v.elements()
	for i, e := range all {
		if i > 0 {
			dst = append(dst, ',')
		}
		var quotedKey []byte
		if kind == Object {
			quotedKey = v.doc[e.start : e.start+len(e.key)+2]
		}
		if l.newline != "" {
			dst = l.line(dst, quotedKey, e.value, indent+l.unit)
			continue
		}
		if i > 0 {
			dst = append(dst, l.space...)
		}
		dst = l.element(dst, quotedKey, e.value, "")
	}
	if len(all) > 0 && l.newline != "" {
		dst = append(dst, l.newline+indent...)
	}
	return append(dst, v.doc[v.end-1])
}

// line appends an element on a new line.
func (l layout) line(dst, quotedKey []byte, v Value, indent string) []byte {
	return l.element(append(dst, l.newline+indent...), quotedKey, v, indent)
}

func (l layout) element(dst, quotedKey []byte, v Value, indent string) []byte {
	if quotedKey != nil {
		dst = append(append(dst, quotedKey...), ":"+l.space...)
	}
	return l.format(dst, v, indent)
}

func isWhite(text []byte) bool { return len(bytes.Trim(text, " \t\r\n")) == 0 }

func skipSpaces(doc []byte, i int) int {
	return len(doc) - len(bytes.TrimLeft(doc[i:], " \t"))
}

// indentAt returns the indentation of the line that holds offset i.
func indentAt(doc []byte, i int) string {
	start := bytes.LastIndexByte(doc[:i], '\n') + 1
	return string(doc[start:skipSpaces(doc, start)])
}

// lineBreakBefore finds the line break before i, if only indentation is between.
func lineBreakBefore(doc []byte, i int) (at int, ok bool) {
	before, ok := bytes.CutSuffix(bytes.TrimRight(doc[:i], " \t"), []byte{'\n'})
	return len(bytes.TrimSuffix(before, []byte{'\r'})), ok
}

// endOfLine returns where the line ends if only spaces and comments follow i
// on it, and otherwise i.
func endOfLine(doc []byte, i int) int {
	at := skipSpaces(doc, i)
	for end := commentEnd(doc, at); end > at; end = commentEnd(doc, at) {
		at = skipSpaces(doc, end)
	}
	if doc[at] == '\n' || doc[at] == '\r' {
		return at
	}
	return i
}
