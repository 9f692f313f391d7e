package inline

import "strings"

// A cursor is a position in source text.
type cursor struct {
	text string
	at   int
}

func (c *cursor) done() bool { return c.at >= len(c.text) }

func (c *cursor) rest() string { return c.text[min(c.at, len(c.text)):] }

// peek returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	if c.done() {
		return 0
	}
	return c.text[c.at]
}

// next consumes one byte, and returns 0 at the end.
func (c *cursor) next() byte {
	b := c.peek()
	if !c.done() {
		c.at++
	}
	return b
}

// eat consumes prefix if it comes next.
func (c *cursor) eat(prefix string) bool {
	if !strings.HasPrefix(c.rest(), prefix) {
		return false
	}
	c.at += len(prefix)
	return true
}

// span consumes and returns the bytes that are in set.
func (c *cursor) span(set string) string {
	start := c.at
	for !c.done() && strings.IndexByte(set, c.text[c.at]) >= 0 {
		c.at++
	}
	return c.text[start:c.at]
}

// until consumes and returns the bytes before the first one in set.
func (c *cursor) until(set string) string {
	start := c.at
	for !c.done() && strings.IndexByte(set, c.text[c.at]) < 0 {
		c.at++
	}
	return c.text[start:c.at]
}

// name consumes ASCII letters, digits and underscores.
func (c *cursor) name() string {
	start := c.at
	for isNameByte(c.peek()) {
		c.at++
	}
	return c.text[start:c.at]
}

// delimited consumes text and the delimiter that ends it, which a backslash
// escapes. With classes, neither is special within [ ], as in a POSIX pattern.
func (c *cursor) delimited(delimiter byte, classes bool) (body string, closed bool) {
	start := c.at
	for !c.done() {
		switch b := c.next(); {
		case b == delimiter:
			return c.text[start : c.at-1], true
		case b == '\\':
			c.next()
		case b == '[' && classes:
			c.skipClass()
		}
	}
	return c.text[start:], false
}

func (c *cursor) skipClass() {
	c.eat("^")
	c.eat("]")
	for !c.done() && !c.eat("]") {
		if c.next() != '[' || strings.IndexByte(":.=", c.peek()) < 0 {
			continue
		}
		for end := string(c.next()) + "]"; !c.done() && !c.eat(end); {
			c.next()
		}
	}
}

const digits = "0123456789"

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isNameByte(b byte) bool {
	return b == '_' || isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z'
}
