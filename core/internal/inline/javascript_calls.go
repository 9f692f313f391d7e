package inline

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// call records the effect of calling a host's function, and reports whether
// that function is known.
func (r *jsReader) call(name string, call *js.CallExpr) bool {
	first := jsArgument(call, 0)
	switch name {
	case "Error", "process.argv.slice", "process.stdin.setEncoding", "process.stdin.resume":
		return true
	case "process.stdin.on", "process.stdin.once":
		event, _ := jsLiteral(first)
		return in("data end close error", event)
	case "require":
		return r.require(first)
	}
	operation, isFiles := strings.CutPrefix(name, "fs.")
	return isFiles && r.fileCall(strings.TrimSuffix(operation, "Sync"), call)
}

func (r *jsReader) require(specifier js.IExpr) bool {
	if name, ok := jsLiteral(specifier); ok && !strings.HasSuffix(name, ".json") {
		r.load(jsModule(name))
		return word.Known(name)
	}
	for _, name := range r.eval(specifier).texts() {
		// A package may map any name under it to code.
		isPath := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") || strings.HasPrefix(name, "/")
		if !isPath || !strings.HasSuffix(name, ".json") || !word.Known(name) || len(r.Required) == maxEffects {
			return false
		}
		r.touch(action.Read, name)
		r.Required = append(r.Required, name)
	}
	return true
}

func (r *jsReader) fileCall(operation string, call *js.CallExpr) bool {
	argument := func(i int) value { return r.eval(jsArgument(call, i)) }
	optionsFrom := 1
	switch operation {
	case "readFile":
		if descriptor, ok := jsIndex(jsArgument(call, 0)); !ok || descriptor != 0 {
			r.touchAll(action.Read, argument(0))
		}
	case "exists", "stat", "lstat", "readdir", "access", "realpath":
		r.touchAll(action.List, argument(0))
	case "writeFile", "appendFile":
		r.touchAll(action.Write, argument(0))
		optionsFrom = 2
	case "mkdir":
		r.touchAll(action.Write, argument(0))
	case "unlink", "rm", "rmdir":
		if options := jsArgument(call, 1); options != nil && operation != "unlink" && jsMayHaveKey(options, "recursive") {
			r.touchAll(action.DeleteTree, argument(0))
		} else {
			r.touchAll(action.Delete, argument(0))
		}
	case "rename":
		r.touchAll(action.Move, argument(0))
		r.touchAll(action.WriteTree, argument(1))
		optionsFrom = 2
	case "copyFile":
		r.touchAll(action.Read, argument(0))
		r.touchAll(action.Write, argument(1))
		optionsFrom = 2
	default:
		return false
	}
	// Other options can turn a read into a write, or make a file executable.
	for i, arg := range call.Args.List {
		if arg.Rest || i >= optionsFrom && !jsIsPlainOptions(arg.Value) {
			return false
		}
	}
	return true
}

func jsIsPlainOptions(e js.IExpr) bool {
	switch e := e.(type) {
	case *js.LiteralExpr, *js.ArrowFunc:
		return true
	case *js.ObjectExpr:
		return !slices.ContainsFunc(e.List, func(p js.Property) bool { return !in("encoding recursive force withFileTypes", jsKey(p.Name)) })
	default:
		return false
	}
}

func jsMayHaveKey(e js.IExpr, key string) bool {
	object, ok := e.(*js.ObjectExpr)
	return !ok || slices.ContainsFunc(object.List, func(p js.Property) bool { return jsKey(p.Name) == key })
}

// plainHarm records what can be seen of a call that is not understood.
func (r *jsReader) plainHarm(name string, call *js.CallExpr) {
	argument := func(i int) value { return r.eval(jsArgument(call, i)) }
	switch strings.TrimSuffix(name, "Sync") {
	case "eval", "Function", "vm.runInThisContext", "vm.runInNewContext":
		r.reader.eval(argument(0), JavaScript)
	case "child_process.exec", "Bun.spawn":
		r.start(argument(0))
	case "child_process.spawn", "child_process.execFile":
		if rest := argument(1); len(rest) == 1 && rest.is(listKind) {
			r.start(collection(listKind, append([]value{argument(0)}, rest[0].items...)...))
		} else {
			r.start(argument(0))
		}
	case "fs.createReadStream", "Bun.file", "Deno.readTextFile":
		r.touchAll(action.Read, argument(0))
	case "fs.createWriteStream", "fs.chmod", "fs.truncate", "Bun.write", "Deno.writeTextFile":
		r.touchAll(action.Write, argument(0))
	case "fs.open":
		r.open(argument(0), argument(1))
	case "fs.cp":
		r.touchAll(action.Search, argument(0))
		r.touchAll(action.WriteTree, argument(1))
	case "Deno.remove":
		r.touchAll(action.DeleteTree, argument(0))
	case "axios.post", "axios.put", "axios.patch", "axios.delete":
		r.send(argument(0))
	case "fetch":
		r.connect()
		if options, ok := jsArgument(call, 1).(*js.ObjectExpr); ok && jsMayHaveKey(options, "body") {
			r.send(argument(0))
		}
	}
}
