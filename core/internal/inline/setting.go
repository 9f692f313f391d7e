package inline

import (
	"path"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// maxSteps bounds the work spent on the values in one program.
const maxSteps = 200_000

// A Setting is what a program can find out about how it was started.
type Setting struct {
	// Args is the argument list as the program sees it.
	Args []string
	// Home and Dir are the home folder and the working folder.
	Home, Dir string
	// File is the absolute path of the script, if the program is in one.
	File string
	// Backquotes is true if the language runs what stands between them.
	Backquotes bool

	// nesting counts the evals around the program.
	nesting int
}

// A reader is what the readers of whole languages have in common.
type reader struct {
	Findings
	Setting
	steps, depth int
	// decodes is true if the program unpacks text or takes it from its input.
	decodes bool
}

// evaluate runs one step of working out a value, unless the budget is spent.
func (r *reader) evaluate(step func() value) value {
	if r.steps++; r.steps > maxSteps || r.depth >= maxDepth {
		return unknown()
	}
	r.depth++
	v := step()
	r.depth--
	return v
}

// A variable is everything that is assigned to one name.
type variable struct {
	sources []func() value
	// shared is true if a list that it holds could be changed.
	shared bool

	value   value
	visited bool
}

func (r *reader) valueOf(v *variable) value {
	if v == nil || len(v.sources) == 0 {
		return unknown()
	}
	if !v.visited {
		// A variable that depends on itself is unknown.
		v.visited, v.value = true, unknown()
		var all value
		for _, source := range v.sources {
			all = all.or(r.evaluate(source))
		}
		if !v.shared || !all.mutable() {
			v.value = all
		}
	}
	return v.value
}

func (r *reader) touchAll(access action.Access, paths value) {
	for _, c := range paths {
		if c.kind != textKind && c.kind != pathKind {
			r.doubt(doubtPath)
			continue
		}
		// Languages leave "~" alone, but whoever wrote it meant the home folder.
		if expanded := r.expandHome(c.text); expanded != c.text {
			r.touch(access, expanded)
		}
		if c.text == "" && (access == action.List || access == action.Search) {
			c.text = "."
		}
		r.touch(access, c.text)
	}
}

// copyInto records a copy or a move to a path that may be a folder.
func (r *reader) copyInto(access action.Access, from, to value) {
	r.touchAll(access, to)
	r.touchAll(access, to.joined(from.change(textKind, path.Base)))
}

// open records a file opened with a mode such as "rb" or "a+".
func (r *reader) open(file, mode value) {
	for _, letters := range mode.texts() {
		if !word.Known(letters) {
			r.doubt(doubtPath)
		}
		if strings.ContainsAny(letters, "r+") {
			r.touchAll(action.Read, file)
		}
		if strings.ContainsAny(letters, "wax+") {
			r.touchAll(action.Write, file)
		}
	}
}

func (r *reader) expandHome(name string) string {
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return r.Home + name[1:]
	case strings.HasPrefix(name, "~"):
		return word.Any
	default:
		return name
	}
}

func (r *reader) absolute(name string) string { return cleanPath(joinPath(r.Dir, name)) }

// cleanPath tidies a path, unless that could swallow a hole.
func cleanPath(name string) string {
	if !word.Known(name) && strings.Contains(name, "..") {
		return word.Any
	}
	return path.Clean(name)
}

// variableValue returns the value of the environment variable with this name.
func (r *reader) variableValue(name value) value {
	return name.change(textKind, func(name string) string {
		if name == "HOME" {
			return r.Home
		}
		return word.Any
	})
}

// start records a command given as a line of shell or as a list of words.
func (r *reader) start(command value) {
	r.doubt(doubtRuns)
	for _, c := range command {
		var argv []string
		for _, item := range c.items {
			if len(item) != 1 {
				item = unknown()
			}
			argv = append(argv, item.texts()[0])
		}
		r.run(Run{Shell: c.text, Argv: argv})
	}
}

func (r *reader) connect() {
	r.doubt("runs code that uses the network")
	r.Traits |= action.Online
}

// send records a request with a body. It is harm if it plainly leaves the machine.
func (r *reader) send(addresses value) {
	r.connect()
	for _, address := range addresses.texts() {
		_, rest, isURL := strings.Cut(address, "://")
		host := (&cursor{text: rest}).until("/?#")
		if !strings.Contains(host, "@") {
			host = (&cursor{text: host}).until(":")
		}
		if isURL && !word.MayBeFlag(host) && !in("localhost 127.0.0.1 0.0.0.0 [", host) {
			r.harm(action.Sends, "runs code that sends data to another machine")
		}
	}
}

// eval records that text is run as code, and reads that code if it is plain.
func (r *reader) eval(code value, read func(string, Setting) Findings) {
	r.doubt("runs code that builds more code and runs it")
	inner := r.Setting
	inner.nesting++
	for _, source := range code.texts() {
		if r.steps += len(source) + maxSteps/16; !word.Known(source) || r.nesting > 0 || r.steps > maxSteps {
			r.Evaluates = true
			continue
		}
		found := read(source, inner)
		for _, touch := range found.Touches {
			r.touch(touch.Access, touch.Path)
		}
		for _, run := range found.Runs {
			r.run(run)
		}
		if r.Traits |= found.Traits; found.Harm != "" {
			r.Harm = found.Harm
		}
	}
}

func (r *reader) finish() Findings {
	switch {
	case r.Evaluates && r.Traits.Has(action.Online):
		r.harm(action.Disguised|action.RunsDownload, "runs code that downloads more code and runs it")
	case r.Evaluates && r.decodes:
		r.harm(action.Disguised, "runs code that is hidden until it runs")
	}
	return r.Findings
}
