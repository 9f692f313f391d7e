package redact

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape makes s safe to show on one line of a terminal or a prompt. Control
// characters, invisible and direction-changing marks, and bytes that are not
// UTF-8 are written as Go would escape them, such as \n, \x1b and \u202e.
func Escape(s string) string {
	if runEnd(s, 0, func(c byte) bool { return ' ' <= c && c <= '~' }) == len(s) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(s[:size])
		} else {
			quoted := strconv.Quote(s[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		s = s[size:]
	}
	return out.String()
}
