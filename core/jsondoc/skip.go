package jsondoc

import "bytes"

// The functions here move through text that has already been checked, so they
// only look for where things end.

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// skipBlank passes white space and comments.
func skipBlank(doc []byte, i int) int {
	for i < len(doc) && doc[i] <= '/' {
		if isSpace(doc[i]) {
			i++
		} else if end := commentEnd(doc, i); end > i {
			i = end
		} else {
			break
		}
	}
	return i
}

// commentEnd returns the end of the comment at i, which for a line comment is
// before the line's end, or i if no whole comment starts there.
func commentEnd(doc []byte, i int) int {
	if i+1 >= len(doc) || doc[i] != '/' {
		return i
	}
	switch doc[i+1] {
	case '/':
		for i < len(doc) && doc[i] != '\n' && doc[i] != '\r' {
			i++
		}
	case '*':
		if n := bytes.Index(doc[i+2:], []byte("*/")); n >= 0 {
			i += n + 4
		}
	}
	return i
}

func skipString(doc []byte, i int) int {
	for i++; ; i++ {
		i += bytes.IndexByte(doc[i:], '"')
		before := i
		for doc[before-1] == '\\' {
			before--
		}
		if (i-before)%2 == 0 {
			return i + 1
		}
	}
}

func skipValue(doc []byte, i int) int {
	switch doc[i] {
	case '"':
		return skipString(doc, i)
	case '{', '[':
		return skipContainer(doc, i)
	}
	for i < len(doc) && !isSpace(doc[i]) && doc[i] != ',' && doc[i] != '}' && doc[i] != ']' && doc[i] != '/' {
		i++
	}
	return i
}

func skipContainer(doc []byte, i int) int {
	for depth := 0; ; {
		switch doc[i] {
		case '"':
			i = skipString(doc, i)
			continue
		case '/':
			i = commentEnd(doc, i)
			continue
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
		i++
	}
}
