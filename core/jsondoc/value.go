// Package jsondoc reads JSON without reflection, and edits it without
// re-encoding it.
//
// [Parse] checks a whole document once and returns a [Value], a view over the
// caller's bytes that decodes only what is asked for. The bytes must not change
// while a Value is in use. Keys are case-sensitive and the last duplicate wins,
// as in the agents' own parsers.
//
// Each [Value.Get] scans its object again. To take several members from a large
// object, range over [Value.Members] once.
//
// The editing methods, such as [Value.Set], return a new document in which
// every byte that they had no need to touch is as it was.
package jsondoc

import (
	"bytes"
	"iter"
	"math"
	"strconv"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Missing is that of the zero Value.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind for a message, as in "this must be a list".
func (k Kind) String() string {
	switch k {
	case Null:
		return "null"
	case Bool:
		return "true or false"
	case Number:
		return "a number"
	case String:
		return "a string"
	case Array:
		return "a list"
	case Object:
		return "an object"
	default:
		return "nothing"
	}
}

// A Value is one value in a document that has been checked. Its accessors
// return their type's zero value if it is of another kind.
type Value struct {
	doc        []byte
	start, end int
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if v.start == v.end {
		return Missing
	}
	switch v.doc[v.start] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	default:
		return Number
	}
}

// Raw returns the text of v as it stands in the document, comments included.
func (v Value) Raw() []byte { return v.doc[v.start:v.end:v.end] }

// Line returns the line on which v starts, counting from 1.
func (v Value) Line() int {
	if v.Kind() == Missing {
		return 0
	}
	return 1 + bytes.Count(v.doc[:v.start], []byte{'\n'})
}

// Get follows keys through nested objects.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		if v.Kind() == Object {
			for e, ok := v.next(v.start + 1); ok; e, ok = v.next(e.after()) {
				if e.named(key) {
					found = e.value
				}
			}
		}
		v = found
	}
	return v
}

// Text returns a string's contents. An unpaired surrogate becomes U+FFFD, and
// bytes that are not UTF-8 are kept as they are.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return unquote(v.doc[v.start+1 : v.end-1])
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.Kind() == Bool && v.doc[v.start] == 't' }

// Float returns a number's value.
func (v Value) Float() float64 {
	if v.Kind() != Number {
		return 0
	}
	f, _ := strconv.ParseFloat(string(v.Raw()), 64) // out of range gives an infinity
	return f
}

// Int returns a number without its fraction, or the nearest int64 to it.
func (v Value) Int() int64 {
	if v.Kind() != Number {
		return 0
	}
	if n, err := strconv.ParseInt(string(v.Raw()), 10, 64); err == nil {
		return n
	}
	switch f := v.Float(); {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// Items yields the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for e, ok := v.next(v.start + 1); ok && yield(e.value); e, ok = v.next(e.after()) {
		}
	}
}

// Members yields the members of an object in order, duplicates included.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for e, ok := v.next(v.start + 1); ok && yield(unquote(e.key), e.value); e, ok = v.next(e.after()) {
		}
	}
}

// Len returns the number of items or members.
func (v Value) Len() int {
	n := 0
	if kind := v.Kind(); kind == Array || kind == Object {
		for e, ok := v.next(v.start + 1); ok; e, ok = v.next(e.after()) {
			n++
		}
	}
	return n
}

// An element is an item of an array or a member of an object.
type element struct {
	start int
	key   []byte // still escaped, without its quotes
	value Value
	comma int // the offset of the comma after it, or 0
}

func (e *element) after() int { return max(e.value.end, e.comma+1) }

func (e *element) named(key string) bool {
	if bytes.IndexByte(e.key, '\\') >= 0 {
		return unquote(e.key) == key
	}
	return string(e.key) == key
}

// next returns the first element of the container v at or after offset i.
func (v Value) next(i int) (e element, ok bool) {
	doc := v.doc
	if i = skipBlank(doc, i); i >= v.end-1 {
		return e, false
	}
	e.start = i
	if doc[v.start] == '{' {
		end := skipString(doc, i)
		e.key = doc[i+1 : end-1]
		i = skipBlank(doc, skipBlank(doc, end)+1)
	}
	e.value = Value{doc, i, skipValue(doc, i)}
	if i = skipBlank(doc, e.value.end); doc[i] == ',' {
		e.comma = i
	}
	return e, true
}
