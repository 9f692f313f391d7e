package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/assess"
	"leastgrant.example/leastgrant/core/internal/environ"
	"leastgrant.example/leastgrant/core/internal/glob"
	"leastgrant.example/leastgrant/core/knowledge"
	"leastgrant.example/leastgrant/core/word"
)

// harmlessCommands are what a pager, an editor or a compiler is honestly set to.
const harmlessCommands = "cat true false : less more head vi vim nano cc c++ gcc g++ clang clang++ gcc-?? g++-?? clang-?? clang++-?? " +
	"*-linux-gnu-gcc *-linux-musl-gcc musl-gcc ccache sccache make ar"

// assignment carries out name=value, name+=value or name=(…).
func (e *expander) assignment(assign *syntax.Assign, export bool) {
	r, name := e.reader, assign.Name.Value
	old, _ := e.world.variable(name)
	if assign.Index != nil {
		e.arithmetic(assign.Index)
		e.value(assign.Value)
		e.world = r.assign(name, value{text: word.Any}, export, e.world, e.frame)
		return
	}
	if assign.Array == nil {
		v := e.value(assign.Value)
		if assign.Append {
			v = value{text: e.joined(e.lookUp(name)) + e.joined(v)}
		}
		if old.array || len(v.text) > maxValue {
			v.text = widen(v.text, word.Any)
		}
		e.world = r.assign(name, v, export, e.world, e.frame)
		return
	}

	items := []string{}
	if assign.Append {
		if items = slices.Clone(old.items); old.items == nil {
			items = []string{word.Split}
		}
	}
	for _, element := range assign.Array.Elems {
		if element.Index != nil {
			e.arithmetic(element.Index)
			items = append(items, word.Split)
		}
		if element.Value != nil {
			items = append(items, e.fields([]*syntax.Word{element.Value})...)
		}
	}
	e.world = r.assign(name, value{text: word.Any}, export, e.world, e.frame)
	if v, _ := e.world.variable(name); !v.readonly && len(items) <= maxItems {
		v.items, v.array = items, true
		e.world = e.world.withVariable(v)
	}
}

// assign returns w with a variable set, and judges what setting it does.
func (r *reader) assign(name string, v value, export bool, w *world, f frame) *world {
	if !syntax.ValidName(name) {
		r.cannotFollow(f, "assigns to a name that can run a command")
		return w
	}
	if len(w.variables) >= maxVariables {
		r.scene.Limit = "it sets more than 512 variables"
		return w
	}
	r.spend(len(v.text) + len(w.variables))
	// Some variables evaluate whatever they are given as arithmetic.
	if glob.Any("RANDOM SRANDOM SECONDS OPTIND HISTCMD HISTSIZE LINENO MAILCHECK TMOUT COLUMNS LINES SHLVL", name) {
		r.expander(w, f).number(v.text)
	}
	old, _ := w.variable(name)
	if old.readonly {
		v = value{text: widen(old.text, v.text)}
	}
	v.text = strings.ReplaceAll(v.text, word.Split, word.Any)
	exported := export || old.exported || environ.Inherited(name)
	if exported && (f.zsh || name != "path" && name != "fpath" && name != "cdpath") {
		r.judgeVariable(name, v.text, w, f)
	}
	return w.withVariable(variable{name: name, value: v, exported: exported, readonly: old.readonly, array: old.array})
}

// judgeVariable adds an action if a variable changes what programs run or where
// they send things.
func (r *reader) judgeVariable(name, text string, w *world, f frame) {
	kind := environ.Classify(name, text)
	if kind == environ.Harmless {
		return
	}
	deed := assess.Deed{From: w.dir, Setting: f.Setting, Form: name + "=" + assess.Template(text), Known: true}
	if f.Private {
		deed.Form = name + "=<text>"
	}
	deed.Does, deed.Traits, deed.Note = action.Unknown, action.Disguised, "sets "+name+", which changes what a program runs"
	view := r.view(w, f)
	switch kind {
	case environ.Command:
		if isHarmlessCommand(name, text) {
			return
		}
		r.scene.Add(deed)
		r.run(knowledge.Run{Shell: text, Scope: knowledge.Separately}, w, f)
		return
	case environ.Programs:
		if deed.Traits = searchPathTraits(text, view, f); deed.Traits == 0 {
			return
		}
	case environ.Code, environ.Output:
		access := action.Load
		deed.Form, deed.Does, deed.Traits = name+"=%", action.Build, 0
		deed.Note = "sets " + name + ", from which programs load code or settings"
		if kind == environ.Output {
			access, deed.Does, deed.Note = action.Use, action.WriteFiles, "sets "+name+", where programs write"
		} else if !glob.Any("*PATH *LIB BUNDLE_GEMFILE VIRTUAL_ENV COMPOSE_FILE", name) {
			deed.Does = action.Unknown
		}
		for entry := range strings.SplitSeq(text, ":") {
			// Adding to what the variable held before leaves a bare hole.
			inherited := entry == word.Any && strings.Contains(text, ":")
			if !inherited && (name == "HOME" || kind == environ.Output || !isInstalled(view.Place(entry), r.scene.Paths.Home)) {
				deed.Touches = append(deed.Touches, knowledge.Touch{Name: cmp.Or(entry, "."), Access: access})
			}
		}
		if len(deed.Touches) == 0 {
			return
		}
	case environ.Redirects:
		deed.Traits, deed.Note = action.Opaque|action.Online, "sets "+name+", which sends requests to another server"
	case environ.Controls:
		deed.Traits, deed.Note = action.Controls, "sets "+name+", which makes an agent or LeastGrant use other settings"
	}
	r.scene.Add(deed)
}

func isHarmlessCommand(name, text string) bool {
	fields := strings.Fields(text)
	if len(fields) == 0 || !word.Known(text) {
		return word.Known(text)
	}
	program := strings.TrimPrefix(strings.TrimPrefix(fields[0], "/usr"), "/bin/")
	switch {
	case name == "SHELL":
		return len(fields) == 1 && glob.Any("sh bash zsh", program)
	case program == "ssh":
		return !slices.ContainsFunc(fields[1:], func(arg string) bool {
			return !glob.Any("-o -q -v -T BatchMode=yes ConnectTimeout=? ConnectTimeout=??", arg)
		})
	default:
		return !strings.Contains(program, "/") && strings.Trim(text, nameCharacters+"/:+- ") == "" && glob.Any(harmlessCommands, program) &&
			!slices.ContainsFunc(fields[1:], func(arg string) bool { return strings.Trim(arg, "-FRSX0123456789") != "" })
	}
}

// searchPathTraits judges a new PATH. A doubtful folder ahead of the old ones
// can replace any program; one after them, only those that are not installed.
func searchPathTraits(text string, view *assess.View, f frame) action.Traits {
	traits, worst := action.Traits(0), action.Disguised
	for entry := range strings.SplitSeq(text, ":") {
		place := view.Place(entry)
		switch {
		case entry == inheritedPath:
			worst = action.Opaque
		case entry != "" && (isInstalled(place, view.Scene.Paths.Home) || isToolFolder(place) || f.inTask() && place.Zone == action.Project):
		case place.Zone == action.Outside:
			traits |= action.Opaque
		default:
			traits |= worst
		}
	}
	return traits
}

// isInstalled reports whether a folder is one in which software is installed.
// An agent cannot put anything there without being asked about it.
func isInstalled(place knowledge.Place, home string) bool {
	if place.Zone != action.Outside || !word.Known(place.Path) {
		return false
	}
	if inHome, ok := strings.CutPrefix(place.Path, home+"/"); ok {
		return glob.Any("bin go/bin sdk/* *conda*/* miniforge*/* flutter/bin Library/* .dotnet .dotnet/tools .local/share/pnpm .*/bin .*/shims .sdkman/*", inHome) &&
			!strings.HasPrefix(inHome, ".cache/")
	}
	return glob.Any("/bin /sbin /usr/* /opt/* /nix/* /snap/* /run/current-system/* /Library/* /Applications/* /home/linuxbrew/*", place.Path)
}

// isToolFolder reports whether a folder holds the programs of the project's
// dependencies, which are trusted by their names.
func isToolFolder(place knowledge.Place) bool {
	return place.Zone == action.Project && word.Known(place.Path) &&
		glob.Any("node_modules/.bin .venv/bin venv/bin vendor/bin", path.Base(path.Dir(place.Path))+"/"+path.Base(place.Path))
}

// declaration reads export, local, declare and their kin.
func (r *reader) declaration(decl *syntax.DeclClause, w *world, f frame) flow {
	e := r.expander(w, f)
	d := declarer{expander: e, verb: decl.Variant.Value}
	for _, arg := range decl.Args {
		switch {
		case arg.Name == nil:
			for _, field := range e.fields([]*syntax.Word{arg.Value}) {
				d.word(field)
			}
		case arg.Naked && arg.Index == nil:
			d.word(arg.Name.Value)
		default:
			// All the words are expanded before any is assigned.
			before := r.expander(w, f)
			before.assignment(arg, d.exports())
			v, _ := before.world.variable(arg.Name.Value)
			e.world = e.world.withVariable(v)
			d.declared(v.name)
		}
	}
	return d.finish()
}

type declarer struct {
	*expander
	verb, flags string
	names       int
}

func (d *declarer) exports() bool { return d.verb == "export" || strings.Contains(d.flags, "x") }

// word takes one argument that has been expanded already.
func (d *declarer) word(arg string) {
	name, text, hasValue := strings.Cut(arg, "=")
	old, set := d.world.variable(name)
	switch {
	case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
		d.flags += arg
		return
	case hasValue && !strings.HasPrefix(text, "("):
		d.world = d.reader.assign(name, value{text: text}, d.exports(), d.world, d.frame)
	case hasValue || !syntax.ValidName(name):
		d.reader.cannotFollow(d.frame, "sets variables that cannot be seen")
	case strings.Contains(d.flags, "p"):
		d.names--
	case d.verb == "export" || d.verb == "readonly":
		if set {
			d.world = d.reader.assign(name, old.value, d.exports(), d.world, d.frame)
		}
	default:
		d.world = d.reader.assign(name, value{text: word.Any}, d.exports(), d.world, d.frame)
	}
	d.declared(name)
}

func (d *declarer) declared(name string) {
	d.names++
	v, set := d.world.variable(name)
	// Outside a function "local" fails; the letters here change the value.
	if d.verb == "local" && d.frame.function == nil || strings.Trim(d.flags, "-xrgp") != "" && v.items == nil {
		v.value = value{text: widen(v.text, word.Any)}
	}
	if !set {
		v.value = d.lookUp(name)
	}
	v.exported = v.exported || d.exports()
	v.readonly = v.readonly || d.verb == "readonly" || strings.Contains(d.flags, "r")
	d.world = d.world.withVariable(v)
	if d.frame.function != nil && d.verb != "export" && d.verb != "readonly" && !slices.Contains(d.frame.function.locals, name) {
		d.frame.function.locals = append(d.frame.function.locals, name)
	}
}

func (d *declarer) finish() flow {
	switch {
	case d.verb == "nameref" || strings.Trim(d.flags, "-xrgpaA") != "":
		d.reader.cannotFollow(d.frame, "declares a name that stands for, or computes, something else")
	case d.names <= 0:
		d.reader.printsVariables(d.verb, d.world, d.frame)
	}
	return either(d.world)
}

func (r *reader) printsVariables(verb string, w *world, f frame) {
	f.out.add("", "")
	r.builtinDeed([]string{verb}, knowledge.Judgement{Does: action.ReadSecret, Note: "prints your variables, credentials included"}, w, f)
}
