package inline

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// Python reads a Python 3 program. The caller must check that nothing in the
// working folder stands in for the standard modules in [Findings.Imports].
//
// The proof rests on three rules. A module, and any function with an effect,
// is only ever used on the spot and never handed on. Every attribute of any
// other value is on a list. And each path is worked out from the text.
func Python(source string, setting Setting) Findings {
	p := pythonReader{reader: reader{Setting: setting}, variables: map[string]*variable{},
		aliases: map[string]string{}, uses: map[string][]int{}}
	p.doubtHoles(source)
	if len(source) > maxSource {
		p.doubt(doubtSize)
		return p.Findings
	}
	p.tokens = pythonTokens(&p.Findings, word.Plain(source))
	p.imported = make([]bool, len(p.tokens))
	p.findBindings()
	p.steps = 0
	for i := 1; i < len(p.tokens); i++ {
		t := p.tokens[i]
		switch {
		case p.imported[i]:
		case t.kind == attributeToken:
			p.attribute(i)
		case t.kind == nameToken && (!p.is(i+1, "=") || !p.is(t.outer, "(")):
			i = p.name(i) - 1
		}
	}
	p.decodes = p.Evaluates && slices.ContainsFunc(p.tokens, func(t pythonToken) bool { return in(pythonDecoders, t.text) })
	return p.finish()
}

type pythonReader struct {
	reader
	tokens []pythonToken
	// imported marks the tokens of import statements.
	imported []bool
	// aliases maps each imported name to its qualified name.
	aliases   map[string]string
	variables map[string]*variable
	uses      map[string][]int
}

func (p *pythonReader) importName(name string) {
	root, _, _ := strings.Cut(name, ".")
	if root != "" && len(p.Imports) < maxEffects && !slices.Contains(p.Imports, root) {
		p.Imports = append(p.Imports, root)
	}
	if in(pythonNetworkModules, root) || strings.HasPrefix(name, "urllib.request") {
		p.connect()
	}
	// Importing a module runs it, so the name must be a listed module or in one.
	parent := name[:max(0, strings.LastIndexByte(name, '.'))]
	member := strings.TrimPrefix(name, parent+".")
	if pythonMembers(name) == "" && !in(pythonMembers(parent), member) && !in(pythonImportable, name) {
		p.doubtName(name)
	}
}

// pythonImportable are the members with effects that are often imported by name.
const pythonImportable = "pathlib.Path glob.glob os.environ os.getenv os.listdir os.path.exists sys.argv"

// qualified returns the full name of the builtin or the module's member that
// starts at token i, and the index after it. It is "" for a variable.
func (p *pythonReader) qualified(i int) (name string, after int) {
	t := p.tokens[i]
	name, after = p.aliases[t.text], i+1
	switch {
	case t.text == "__import__" && p.is(i+1, "(") && p.tokens[i+2].kind == stringToken && p.tokens[i+2].value != "":
		p.doubtName(t.text)
		name, after = p.tokens[i+2].value, p.skip(i+1)
	case name != "":
	case strings.HasPrefix(t.text, "__") || in(pythonGuardedBuiltins, t.text) || p.isBuiltin(i, pythonLookingBuiltins):
		return t.text, after
	default:
		return "", after
	}
	for ; p.is(after, ".") && after-i < maxDepth && isPythonNamespace(name); after += 2 {
		name += "." + p.tokens[after+1].text
	}
	return name, after
}

// name checks the use of a name, and returns the index of what is left to check.
func (p *pythonReader) name(i int) int {
	t := p.tokens[i]
	name, after := p.qualified(i)
	dot := strings.LastIndexByte(name, '.')
	switch {
	case in(pythonRefusedBuiltins, t.text) && name == "":
		p.doubtName(t.text)
	case name == "" || name == "__name__" || in(pythonLookingBuiltins, name):
	case t.changed || p.variables[t.text] != nil:
		p.doubtName(name)
	case name == "sys.argv":
		if !p.onlyLooksAt(stretch{i, after}) {
			p.doubt("runs code that may change its own arguments")
		}
	case name == "os.environ":
		p.environment(i, after)
	case dot > 0 && in(pythonMembers(name[:dot]), name[dot+1:]):
	case !p.is(after, "(") || !p.call(name, i, after):
		p.doubtName(name)
	}
	return after
}

func (p *pythonReader) environment(start, after int) {
	switch {
	case p.is(after, "["):
		p.readVariables(p.eval(p.inside(after)))
	case p.is(start-1, "in") && p.tokens[start-2].kind == stringToken:
	default:
		p.wholeEnvironment()
	}
}

func (p *pythonReader) readVariables(names value) {
	for _, name := range names.texts() {
		p.readVariable(name)
	}
}

func (p *pythonReader) wholeEnvironment() {
	// Handing the environment to a command is what a shell does anyway.
	if p.doubtName("os.environ"); !slices.Contains(p.Imports, "subprocess") {
		p.readEnvironment()
	}
}

// call records the effect of calling a builtin or a module's function, and
// reports whether that function is known.
func (p *pythonReader) call(name string, start, call int) bool {
	argument := func(position int, keyword string) value { return p.argument(call, position, keyword, unknown()) }
	passes := func(keywords string) bool { return p.find(p.inside(call), keywords) < p.tokens[call].partner }
	if passes("** dir_fd src_dir_fd dst_dir_fd root_dir opener copy_function") {
		p.doubt(doubtPath)
	}
	switch name {
	case "pathlib.Path", "pathlib.Path.home", "pathlib.Path.cwd":
	case "type":
		// A class can make new files and move old ones, so it may only be looked at.
		after := p.skip(call)
		return p.is(after, "is == != in") || p.is(after, ".") && p.is(after+1, "__name__") || p.is(after, ") , "+closeField) && p.isShown(start)
	case "open", "io.open":
		if p.tokens[call+1].kind != numberToken || !p.is(call+1, "0 1 2") || !p.is(call+2, ") ,") {
			p.open(argument(0, "file"), p.argument(call, 1, "mode", text("r")))
		}
	case "os.getenv", "os.environ.get":
		p.readVariables(argument(0, "key"))
	case "os.environ.items", "os.environ.values", "os.environ.copy":
		p.wholeEnvironment()
	case "os.path.exists", "os.path.isfile", "os.path.isdir", "os.path.islink", "os.path.getsize", "os.path.getmtime", "os.stat", "os.walk":
		p.touchAll(action.List, argument(0, "path"))
	case "os.listdir":
		p.touchAll(action.List, p.argument(call, 0, "path", text(".")))
	case "glob.glob", "glob.iglob":
		p.touchAll(action.List, argument(0, "pathname").change(textKind, globbed))
	case "os.mkdir", "os.makedirs":
		p.touchAll(action.Write, argument(0, "name"))
	case "os.remove", "os.unlink", "os.rmdir":
		p.touchAll(action.Delete, argument(0, "path"))
	case "shutil.rmtree":
		p.touchAll(action.DeleteTree, argument(0, "path"))
	case "os.rename", "os.replace":
		p.touchAll(action.Move, argument(0, "src"))
		p.touchAll(action.WriteTree, argument(1, "dst"))
	case "shutil.move":
		p.touchAll(action.Move, argument(0, "src"))
		p.copyInto(action.WriteTree, argument(0, "src"), argument(1, "dst"))
	case "shutil.copy", "shutil.copy2", "shutil.copyfile":
		p.touchAll(action.Read, argument(0, "src"))
		p.copyInto(action.Write, argument(0, "src"), argument(1, "dst"))
	default:
		p.plainHarm(name, argument, passes("data json files"))
		return false
	}
	return true
}

// isShown reports whether the expression at start goes straight to the output.
func (p *pythonReader) isShown(start int) bool {
	outer := p.tokens[start].outer
	if !p.is(start-1, "( , "+openField) || p.find(p.inside(outer), "lambda for") < p.tokens[outer].partner {
		return false
	}
	return p.is(outer, openField) || p.is(outer, "(") && p.isBuiltin(outer-1, "print str")
}

// plainHarm records what can be seen of a call that is not understood.
func (p *pythonReader) plainHarm(name string, argument func(int, string) value, hasBody bool) {
	switch name {
	case "exec", "eval":
		p.reader.eval(argument(0, "source"), Python)
	case "os.system", "os.popen", "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output",
		"subprocess.Popen", "subprocess.getoutput", "subprocess.getstatusoutput", "pty.spawn":
		p.start(argument(0, "args"))
	case "os.execv", "os.execvp":
		p.start(argument(1, "args"))
	case "shutil.copytree":
		p.touchAll(action.Search, argument(0, "src"))
		p.touchAll(action.WriteTree, argument(1, "dst"))
	case "os.chmod", "os.truncate":
		p.touchAll(action.Write, argument(0, "path"))
	case "codecs.open":
		p.touchAll(action.Read, argument(0, "filename"))
	case "urllib.request.urlretrieve":
		p.touchAll(action.Write, argument(1, "filename"))
	case "requests.post", "requests.put", "requests.patch", "requests.delete", "httpx.post", "httpx.put", "httpx.patch", "httpx.delete":
		p.send(argument(0, "url"))
	case "urllib.request.urlopen", "urllib.request.Request":
		if hasBody {
			p.send(argument(0, "url"))
		}
	}
}

// attribute checks an attribute of a value.
func (p *pythonReader) attribute(i int) {
	if name := p.tokens[i].text; !in(pythonAttributes, name) && (!p.is(i+1, "(") || !p.method(name, i+1)) {
		p.doubtName(name)
	}
}

// method records the effect of calling a method, and reports whether it is known.
func (p *pythonReader) method(name string, call int) bool {
	receiver := func() value { return p.eval(p.receiver(call - 2)) }
	arguments := p.inside(call)
	switch name {
	case "replace":
		// A string's method takes two arguments. A path's takes one, and moves the file.
		if !arguments.empty() && p.find(arguments, "* ** lambda for") == arguments.to &&
			(len(p.split(arguments, ",")) > 1 || p.is(call+2, "=") && !p.is(call+1, "target")) {
			return true
		}
		fallthrough
	case "rename":
		p.touchAll(action.Move, receiver())
		p.touchAll(action.WriteTree, p.argument(call, 0, "target", unknown()))
	case "copy":
		return arguments.empty()
	case "format":
		return !slices.ContainsFunc(receiver().texts(), reachesIntoFields)
	case "open":
		p.open(receiver(), p.argument(call, 0, "mode", text("r")))
	case "read_text", "read_bytes":
		p.touchAll(action.Read, receiver())
	case "write_text", "write_bytes", "mkdir", "touch":
		p.touchAll(action.Write, receiver())
	case "unlink", "rmdir":
		p.touchAll(action.Delete, receiver())
	case "exists", "is_file", "is_dir", "is_symlink", "stat", "iterdir":
		p.touchAll(action.List, receiver())
	case "glob", "rglob":
		p.touchAll(action.List, p.methodValue(receiver(), name, call).each())
	default:
		return false
	}
	return true
}

// reachesIntoFields reports whether a format string may read attributes.
func reachesIntoFields(format string) bool {
	for _, field := range strings.Split(format, "{")[1:] {
		if strings.ContainsAny((&cursor{text: field}).until(":}"), ".[") {
			return true
		}
	}
	return !word.Known(format)
}

// receiver returns the expression that ends just before a dot.
func (p *pythonReader) receiver(dot int) stretch {
	for i := dot; p.steps < maxSteps; p.steps++ {
		switch before := p.tokens[i-1]; {
		case before.partner != 0 && before.partner < i:
			i = before.partner
		case before.kind >= nameToken || before.text == ".":
			i--
		default:
			return stretch{i, dot}
		}
	}
	return stretch{}
}
