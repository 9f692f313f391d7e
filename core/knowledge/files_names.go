package knowledge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// This file works out the paths that programs print, since $(…), xargs and
// "while read" hand them to other commands.

// filesOrHere returns paths, or the working directory if there are none.
func filesOrHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}

func filesListHere(c *Call) {
	if len(c.Operands) == 0 {
		c.Touch(action.List, ".")
	}
}

func filesList(c *Call) {
	filesListHere(c)
	if !filesOnlyFlags(c, "-1 -t -r -S -U -v -d --directory --reverse --sort") {
		return
	}
	var shapes []string
	for _, name := range filesOrHere(c.Operands) {
		switch place := c.Files.Place(name); {
		case c.Has("-d --directory"), place.Exists && !place.IsDir, !place.IsDir && strings.LastIndexByte(path.Base(name), '.') > 0:
			shapes = append(shapes, name)
		case place.IsDir && len(c.Operands) < 2:
			shapes = append(shapes, word.Below)
		default:
			return
		}
	}
	c.Prints = filesCommonShape(c, shapes)
}

// filesOnlyFlags reports whether the call has no flags but the listed ones.
func filesOnlyFlags(c *Call, flags string) bool {
	return !slices.ContainsFunc(c.flags, func(flag givenFlag) bool { return !hasField(flags, flag.name) })
}

// filesStat skips the format that follows BSD's -f and -t, which GNU's lack.
func filesStat(c *Call) {
	for _, operand := range c.Operands {
		if c.Has("-f -t") && strings.Contains(operand, "%") {
			c.Take(Text, operand)
		} else {
			c.Touch(action.List, operand)
		}
	}
	if hasField("%s %Y %a", c.Value("-c --format")) || c.Has("-f") && len(c.Operands) > 1 && hasField("%z %m", c.Operands[0]) {
		c.Prints = word.Token
	}
}

func filesResolve(c *Call) {
	follows := strings.HasSuffix(c.Argv[0], "realpath") || c.Has("-f -e -m")
	if follows && len(c.Operands) == 1 && word.Known(c.Operands[0]) && filesOnlyFlags(c, "-f -e -m -q -n") {
		place := c.Files.Place(c.Operands[0])
		c.Prints, c.OneLine = place.Path, place.Exists
	}
}

func filesBasename(c *Call) {
	if len(c.Operands) == 0 || len(c.Operands) > 2 || len(c.flags) > 0 || !word.Bounded(c.Operands[0]) {
		return
	}
	name := path.Base(word.Plain(c.Operands[0]))
	if len(c.Operands) == 2 {
		if !word.Known(c.Operands[1]) {
			return
		}
		name = cmp.Or(strings.TrimSuffix(name, c.Operands[1]), name)
	}
	c.Prints, c.OneLine = name, true
}

func filesDirname(c *Call) {
	if len(c.Operands) != 1 || !word.Bounded(c.Operands[0]) {
		return
	}
	c.OneLine = true
	// path.Dir would also fold "link/..", which dirname does not.
	folder, name := path.Split(strings.TrimRight(word.Plain(c.Operands[0]), "/"))
	switch {
	case name == "" || name == word.Below:
		// It may be the top of a search, whose parent is anywhere.
	case strings.Contains(name, word.Below):
		c.Prints = folder + word.Below
	case folder == "":
		c.Prints = "."
	default:
		c.Prints = cmp.Or(strings.TrimRight(folder, "/"), "/")
	}
}

func filesTemporary(c *Call) {
	folder := c.Value("-p --tmpdir")
	if folder == "" && (len(c.Operands) == 0 || c.Has("-t --tmpdir")) {
		folder = "/tmp"
	}
	templates := c.Operands
	if len(templates) == 0 {
		templates = []string{"tmp.XXX"}
	}
	for _, template := range templates {
		name := template + word.Token
		if at := strings.LastIndex(template, "XXX"); at >= 0 {
			name = strings.TrimRight(template[:at], "X") + word.Token + template[at+len("XXX"):]
		}
		if folder != "" {
			name = folder + "/" + name
		}
		name += c.Value("--suffix")
		c.Touch(action.Write, name)
		if len(templates) == 1 {
			c.Prints, c.OneLine = name, c.Files.Place(path.Dir(name)).IsDir
		}
	}
}

// filesBelow is the shape of what a search from start finds, given a wildcard
// pattern that the name of each result matches. The pattern may be empty.
func filesBelow(c *Call, start, pattern string) string {
	start = word.Plain(start)
	if place := c.Files.Place(c.Path(start)); !place.IsDir && (place.Exists || place.Role.Has(action.Credential)) {
		return start
	}
	folder := strings.TrimSuffix(start, "/") + "/"
	name := filesWildcards(pattern)
	switch {
	case name == "" || !word.Bounded(name) || name == "." || name == "..":
		return folder + word.Below
	case strings.HasPrefix(name, word.Below):
		return folder + name
	default:
		return folder + word.Below + "/" + name
	}
}

// filesWildcards turns the last part of a pattern into a word with holes.
func filesWildcards(pattern string) string {
	pattern = word.Plain(pattern[strings.LastIndexByte(pattern, '/')+1:])
	var shape []byte
	for i := 0; i < len(pattern); i++ {
		switch letter := pattern[i]; letter {
		case '\\':
		case '*', '?', '[':
			if letter == '[' {
				end := strings.IndexByte(pattern[min(i+2, len(pattern)):], ']')
				if end < 0 {
					return ""
				}
				i += end + 2
				if end == 0 {
					shape = append(shape, pattern[i-1])
					continue
				}
			}
			if len(shape) < len(word.Below) || string(shape[len(shape)-len(word.Below):]) != word.Below {
				shape = append(shape, word.Below...)
			}
		default:
			shape = append(shape, letter)
		}
	}
	return string(shape)
}

// filesCommonShape returns one shape that covers all of some paths. It is
// empty if that would hide a special file among ordinary ones.
func filesCommonShape(c *Call, shapes []string) string {
	const special = action.Credential | action.Control | action.Startup | action.State | action.Device | action.History
	if len(shapes) == 0 {
		return ""
	}
	if len(shapes) == 1 {
		return shapes[0]
	}
	folder, _ := path.Split(shapes[0])
	suffix := path.Ext(word.Plain(shapes[0]))
	for _, shape := range shapes {
		place := c.Files.Place(c.Path(shape))
		if place.Role.Has(special) || !place.Zone.Local() || !word.Bounded(shape) || path.IsAbs(shape) != path.IsAbs(shapes[0]) {
			return ""
		}
		for !strings.HasPrefix(shape, folder) {
			folder, _ = path.Split(strings.TrimRight(folder, "/"))
		}
		if path.Ext(word.Plain(shape)) != suffix {
			suffix = ""
		}
	}
	if slices.ContainsFunc(shapes, func(shape string) bool { return strings.Contains("/"+shape[len(folder):]+"/", "/../") }) {
		return ""
	}
	return strings.TrimSuffix(folder, word.Below+"/") + word.Below + suffix
}

// filesMayBeCredential reports whether shape stands for every name in a folder
// that has a credential at its top.
func filesMayBeCredential(c *Call, shape string) bool {
	folder, whole := strings.CutSuffix(shape, word.Below)
	if !whole || !word.Known(folder) || folder != "" && !strings.HasSuffix(folder, "/") {
		return false
	}
	for _, name := range c.Files.Names(c.Path(folder + ".")) {
		if c.Files.Place(c.Path(folder + name)).Role.Has(action.Credential) {
			return true
		}
	}
	return false
}
