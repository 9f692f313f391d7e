package tasks

import "strings"

// fillTemplate replaces each "{{ expression }}" in text with what value gives.
func fillTemplate(text string, value func(expression string) string) string {
	var out strings.Builder
	for out.Len() < maxText {
		before, rest, found := strings.Cut(text, "{{")
		expression, after, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return out.String() + text
		}
		out.WriteString(before + value(strings.Trim(expression, " -")))
		text = after
	}
	return out.String() + unknown
}

// literal returns words from the command line as text to be pasted into a
// task. Anything that the shell would act on is for the caller to judge.
func literal(words []string) string {
	text := strings.Join(words, " ")
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return unknown
	}
	return text
}

// isShellScript reports whether text, which may start with "#!", is for a shell.
func isShellScript(text string) bool {
	line, _, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if !strings.HasPrefix(line, "#!") {
		return true
	}
	for field := range strings.FieldsSeq(line) {
		if listed("sh bash zsh dash", field[strings.LastIndexByte(field, '/')+1:]) {
			return true
		}
	}
	return false
}
