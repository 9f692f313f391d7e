package inline

import (
	"path"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/word"
)

// maxChoices bounds the things that one expression is allowed to be.
const maxChoices = 128

// A value is everything that an expression might evaluate to. Order of
// execution is ignored: a variable may be anything that it is ever given.
type value []choice

type choice struct {
	kind kind
	// text is a string, a path or a number, with holes.
	text  string
	items []value
	// placed is how many of a bag's first items are known to be in their places.
	placed int
}

type kind uint8

const (
	unknownKind kind = iota
	textKind
	pathKind
	numberKind
	tupleKind
	listKind
	// bagKind is a list of unknown length and order, made of its items.
	bagKind
	// tableKind is a dictionary whose items are pairs.
	tableKind
)

func unknown() value           { return value{{}} }
func text(s string) value      { return value{{kind: textKind, text: s}} }
func number() value            { return value{{kind: numberKind, text: word.Token}} }
func (c choice) mutable() bool { return c.kind >= listKind }
func (v value) mutable() bool  { return slices.ContainsFunc(v, choice.mutable) }
func (v value) is(k kind) bool {
	return len(v) > 0 && !slices.ContainsFunc(v, func(c choice) bool { return c.kind != k })
}
func (v value) or(other value) value    { return capped(slices.Concat(v, other)) }
func (v value) strung() value           { return v.change(textKind, func(s string) string { return s }) }
func (v value) joined(tail value) value { return combine(v, tail, textKind, joinPath) }
func (v value) followed(by value) value {
	return combine(v, by, textKind, func(a, b string) string { return a + b })
}

func capped(v value) value {
	if len(v) > maxChoices {
		return unknown()
	}
	return v
}

// collection holds items. A list within it could be changed through another
// name, so it is forgotten.
func collection(k kind, items ...value) value {
	for i, item := range items {
		if item.mutable() {
			items[i] = unknown()
		}
	}
	return value{{kind: k, items: items}}
}

// arguments is the list that a program gets from its command line.
func arguments(args []string) value {
	var items []value
	for _, arg := range args {
		if items = append(items, text(word.Plain(arg))); strings.Contains(arg, word.Split) {
			return unknown()
		}
	}
	// A wildcard may stand for any number of arguments.
	if first := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, word.Below) }); first >= 0 {
		return value{{kind: bagKind, items: items, placed: first}}
	}
	return collection(listKind, items...)
}

// texts returns each choice as a string, with a hole for what is not one.
func (v value) texts() []string {
	texts := make([]string, len(v))
	for i, c := range v {
		if texts[i] = c.text; c.kind == unknownKind || c.kind >= tupleKind {
			texts[i] = word.Any
		}
	}
	return texts
}

func (v value) change(k kind, change func(string) string) value {
	changed := make(value, len(v))
	for i, s := range v.texts() {
		changed[i] = choice{kind: k, text: change(s)}
	}
	return changed
}

// whenKnown changes a value with a function that cannot see through holes.
func (v value) whenKnown(k kind, change func(string) string) value {
	return v.change(k, func(s string) string {
		if !word.Known(s) {
			return word.Any
		}
		return change(s)
	})
}

func combine(left, right value, k kind, join func(a, b string) string) value {
	const longestText = 4096
	if len(left)*len(right) > maxChoices {
		return unknown()
	}
	var both value
	for _, a := range left.texts() {
		for _, b := range right.texts() {
			if len(a)+len(b) > longestText {
				return unknown()
			}
			both = append(both, choice{kind: k, text: join(a, b)})
		}
	}
	return both
}

// each returns what a loop over v yields.
func (v value) each() value {
	var all value
	for _, c := range v {
		if c.kind < tupleKind {
			return unknown()
		}
		for _, item := range c.items {
			if c.kind == tableKind {
				item = item.at(0)
			}
			if all = append(all, item...); len(all) > maxChoices {
				return unknown()
			}
		}
	}
	return all
}

// at returns the item at an index. Past the end there is nothing, since the
// program fails there.
func (v value) at(index int) value {
	var all value
	for _, c := range v {
		switch {
		case c.kind == bagKind && index < c.placed:
			all = all.or(c.items[index])
		case c.kind == bagKind:
			c.items = c.items[c.placed:]
			all = all.or(value{c}.each())
		case c.kind != tupleKind && c.kind != listKind:
			return unknown()
		case index < len(c.items):
			all = all.or(c.items[index])
		}
	}
	return all
}

// from returns the items from an index on.
func (v value) from(index int) value {
	var all value
	for _, c := range v {
		switch c.kind {
		case tupleKind, listKind:
			c.items = c.items[min(index, len(c.items)):]
		case bagKind:
			dropped := min(index, c.placed)
			c.items, c.placed = c.items[dropped:], c.placed-dropped
		default:
			return unknown()
		}
		all = append(all, c)
	}
	return all
}

// joinPath joins as Python does: an absolute path replaces what came before.
func joinPath(dir, name string) string {
	if dir == "" || path.IsAbs(name) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// globbed returns the shape of the paths that a wildcard pattern matches.
func globbed(pattern string) string {
	first := strings.IndexAny(pattern, "*?[")
	if first < 0 {
		return pattern
	}
	if strings.Contains(pattern[first:], "..") || !word.Bounded(pattern) {
		return word.Any
	}
	return pattern[:first] + word.Below + pattern[strings.LastIndexAny(pattern, "*?[]")+1:]
}
