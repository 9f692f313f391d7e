package inline

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"leastgrant.example/leastgrant/core/word"
)

// eval works out what an expression may be.
func (p *pythonReader) eval(s stretch) value {
	return p.evaluate(func() value {
		if s.empty() || p.find(s, "lambda for := * **") < s.to {
			return unknown()
		}
		if p.find(s, ",") < s.to {
			return collection(tupleKind, p.evalAll(p.split(s, ","))...)
		}
		if at := p.find(s, "if"); at < s.to {
			return p.eval(stretch{s.from, at}).or(p.eval(stretch{p.find(s, "else") + 1, s.to}))
		}
		if p.find(s, "or and not in is yield == != < > <= >= | & ^ << >> - % // @") < s.to {
			return unknown()
		}
		if p.find(s, "+") < s.to {
			return p.fold(p.split(s, "+"), concatenate)
		}
		if p.find(s, "/") < s.to {
			return p.fold(p.split(s, "/"), func(dir, name value) value { return asPath(dir.joined(name)) })
		}
		return p.primary(s)
	})
}

func (p *pythonReader) evalAll(parts []stretch) []value {
	values := make([]value, len(parts))
	for i, part := range parts {
		values[i] = p.eval(part)
	}
	return values
}

func (p *pythonReader) fold(parts []stretch, join func(a, b value) value) value {
	if len(parts) == 0 {
		return text("")
	}
	all := p.eval(parts[0])
	for _, part := range parts[1:] {
		all = join(all, p.eval(part))
	}
	return all
}

func concatenate(a, b value) value {
	if a.is(listKind) && b.is(listKind) && len(a)*len(b) == 1 && len(a[0].items)+len(b[0].items) <= maxChoices {
		return collection(listKind, slices.Concat(a[0].items, b[0].items)...)
	}
	if a.is(numberKind) && b.is(numberKind) {
		return number()
	}
	return a.followed(b)
}

// asPath tidies a path as pathlib does, which leaves ".." alone.
func asPath(v value) value {
	return v.change(pathKind, func(name string) string {
		parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
		if path.IsAbs(name) {
			return "/" + strings.Join(parts, "/")
		} else if len(parts) == 0 {
			return "."
		}
		return strings.Join(parts, "/")
	})
}

// primary works out an atom and the calls, attributes and indexes after it.
func (p *pythonReader) primary(s stretch) value {
	v, i := p.atom(s)
	for i < s.to {
		switch {
		case p.is(i, ".") && p.is(i+2, "("):
			v, i = p.methodValue(v, p.tokens[i+1].text, i+2), p.skip(i+2)
		case p.is(i, ".") && p.is(i+1, "parent"):
			v, i = asPath(v.whenKnown(pathKind, pythonDirname)), i+2
		case p.is(i, "["):
			v, i = p.indexed(v, p.inside(i)), p.skip(i)
		default:
			return unknown()
		}
	}
	return v
}

func pythonDirname(name string) string {
	dir := name[:strings.LastIndexByte(name, '/')+1]
	if trimmed := strings.TrimRight(dir, "/"); trimmed != "" {
		return trimmed
	}
	return dir
}

func (p *pythonReader) indexed(v value, index stretch) value {
	n, err := strconv.Atoi(p.tokens[index.from].text)
	switch colon := p.find(index, ":"); {
	case err == nil && index.to == index.from+1:
		return v.at(n)
	case err == nil && index.to == index.from+2 && colon == index.from+1:
		return v.from(n)
	case !v.is(listKind) && !v.is(bagKind) && !v.is(tupleKind) || p.find(index, "lambda") < index.to:
		return unknown()
	case colon < index.to:
		return collection(bagKind, v.each())
	case p.is(index.from, "-") && p.tokens[index.from+1].kind == numberToken && index.to == index.from+2:
		return v.each()
	default:
		return unknown()
	}
}

// atom returns the value that s starts with, and the index after it.
func (p *pythonReader) atom(s stretch) (value, int) {
	t, after := p.tokens[s.from], p.skip(s.from)
	switch {
	case t.kind == stringToken || t.text == openFString:
		return p.strings(s)
	case t.kind == numberToken:
		return number(), after
	case t.text == "(":
		return p.eval(p.inside(s.from)), after
	case t.text == "[" && p.find(p.inside(s.from), "for * lambda") == after-1:
		return collection(listKind, p.evalAll(p.split(p.inside(s.from), ","))...), after
	case t.text == "[" && p.find(p.inside(s.from), "for") < after-1:
		return collection(bagKind, p.eval(stretch{s.from + 1, p.find(p.inside(s.from), "for")})), after
	case t.text == "{":
		return p.table(p.inside(s.from)), after
	case t.kind != nameToken:
		return unknown(), s.to
	}
	name, after := p.qualified(s.from)
	switch {
	case name == "sys.argv":
		return arguments(p.Args), after
	case name == "os.environ" && p.is(after, "["):
		return p.variableValue(p.eval(p.inside(after))), p.skip(after)
	case name == "__file__" && p.File != "":
		return text(p.File), after
	case name == "":
		return p.valueOf(p.variables[t.text]), after
	case p.is(after, "("):
		return p.callValue(name, after), p.skip(after)
	default:
		return unknown(), after
	}
}

// strings joins adjacent strings and the parts of f-strings.
func (p *pythonReader) strings(s stretch) (value, int) {
	all, i := text(""), s.from
	for ; i < s.to; i = p.skip(i) {
		switch t := p.tokens[i]; {
		case t.kind == stringToken:
			all = all.followed(text(t.value))
		case t.text == openFString:
			parts, _ := p.strings(p.inside(i))
			all = all.followed(parts)
		case t.text == openField:
			all = all.followed(p.eval(p.inside(i)))
		default:
			return all, i
		}
	}
	return all, i
}

func (p *pythonReader) table(s stretch) value {
	if p.find(s, "for ** lambda") < s.to {
		return unknown()
	}
	var pairs []value
	for _, entry := range p.split(s, ",") {
		if p.find(entry, ":") == entry.to {
			return unknown()
		}
		pairs = append(pairs, collection(tupleKind, p.evalAll(p.split(entry, ":"))...))
	}
	return collection(tableKind, pairs...)
}

// argument returns what a call passes at a position or by keyword.
func (p *pythonReader) argument(call, position int, keyword string, otherwise value) value {
	if p.steps > maxSteps || p.find(p.inside(call), "lambda for") < p.tokens[call].partner {
		return unknown()
	}
	for i, part := range p.split(p.inside(call), ",") {
		named := p.is(part.from+1, "=")
		switch {
		case p.is(part.from, "* **"):
			return unknown()
		case named && p.tokens[part.from].text == keyword:
			return p.eval(stretch{part.from + 2, part.to})
		case !named && i == position:
			return p.eval(part)
		}
	}
	return otherwise
}

// callValue returns the result of calling a builtin or a module's function.
func (p *pythonReader) callValue(name string, call int) value {
	first := func() value { return p.argument(call, 0, "", unknown()) }
	switch name {
	case "pathlib.Path":
		return asPath(p.fold(p.split(p.inside(call), ","), value.joined))
	case "os.path.join":
		return p.fold(p.split(p.inside(call), ","), value.joined)
	case "pathlib.Path.home":
		return asPath(text(p.Home))
	case "pathlib.Path.cwd":
		return asPath(text(p.Dir))
	case "os.getcwd":
		return text(p.Dir)
	case "os.path.expanduser":
		return first().change(textKind, p.expandHome)
	case "os.path.abspath":
		return first().change(textKind, p.absolute)
	case "os.path.dirname":
		return first().whenKnown(textKind, pythonDirname)
	case "os.getenv", "os.environ.get":
		return p.variableValue(first())
	case "os.listdir":
		return collection(bagKind, text(word.Below))
	case "glob.glob", "glob.iglob":
		return collection(bagKind, first().change(textKind, globbed))
	case "str":
		return first().strung()
	case "sorted", "list":
		return collection(bagKind, first().each())
	case "enumerate":
		return collection(bagKind, collection(tupleKind, number(), first().each()))
	case "range":
		return collection(bagKind, number())
	default:
		return unknown()
	}
}

func (p *pythonReader) methodValue(receiver value, name string, call int) value {
	switch {
	case name == "items" && receiver.is(tableKind) && len(receiver) == 1:
		return collection(bagKind, receiver[0].items...)
	case !receiver.is(pathKind):
		return unknown()
	case name == "expanduser":
		return receiver.change(pathKind, p.expandHome)
	case name == "joinpath":
		return asPath(receiver.joined(p.fold(p.split(p.inside(call), ","), value.joined)))
	case name == "iterdir":
		return collection(bagKind, asPath(receiver.joined(text(word.Below))))
	case name == "glob" || name == "rglob":
		pattern := p.argument(call, 0, "pattern", unknown())
		if name == "rglob" {
			pattern = text("*/").followed(pattern)
		}
		return collection(bagKind, asPath(receiver.joined(pattern.change(textKind, globbed))))
	case name == "resolve" && p.File != "":
		// Links are not followed here, which only a script's plain harm can afford.
		return receiver.change(pathKind, p.absolute)
	default:
		return unknown()
	}
}
