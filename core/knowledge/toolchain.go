package knowledge

import (
	"path"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/tasks"
	"leastgrant.example/leastgrant/core/word"
)

// Notes that many toolchains share.
const (
	noteUsage        = "prints its usage"
	noteVersion      = "prints its version"
	noteBuilds       = "builds the project"
	noteTests        = "runs the project's tests"
	noteLints        = "checks the project's code"
	noteFormats      = "formats the project's code"
	noteGenerates    = "generates code in the project"
	noteDocuments    = "builds the project's documentation"
	noteCleans       = "removes the project's build output"
	noteRunsProject  = "runs the project's own program"
	noteServes       = "starts the project's server"
	noteScaffolds    = "writes the files for a new project"
	noteInstalls     = "installs dependencies into the project"
	noteChangesDeps  = "changes the project's dependencies"
	noteListsDeps    = "lists the project's dependencies"
	noteLooksUp      = "looks packages up in the registry"
	notePublishes    = "publishes a package for anyone to install"
	noteEditsListing = "changes a published package or who controls it"
	noteSignsIn      = "changes the credentials that it keeps for a registry"
	noteMachineWide  = "installs or removes software for the whole machine"
	noteReconfigures = "changes its settings for every project on this machine"
	noteShowsSetup   = "shows how the toolchain is set up"
	noteShowsSecrets = "prints settings that can hold passwords and tokens"
	noteFetchesCode  = "downloads a package and runs it at once"
	noteClearsCache  = "clears its download cache"
	noteWraps        = "runs a command with the project's tools"
	noteConsole      = "opens a console that runs whatever it is given"
	noteDryRun       = "shows what it would do, and changes nothing"
)

// takeCommand returns the words of a COMMAND operand, and withdraws the Run
// that the table made of them, for a program that gives them another meaning.
func takeCommand(c *Call) []string {
	last := len(c.Runs) - 1
	if len(c.Operands) == 0 {
		return nil
	}
	if last >= 0 && len(c.Runs[last].Argv) > 0 {
		c.Runs = c.Runs[:last]
	}
	return c.Operands
}

// withoutDashes drops the "--" that sets a task's arguments off from its name.
func withoutDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}

// foldersUp yields the call's folder and then those above it, as absolute paths.
func (c *Call) foldersUp(yield func(string) bool) {
	dir := c.Files.Place(c.Path(".")).Path
	if !word.Known(dir) {
		return
	}
	for range 16 {
		if dir == "" || dir == "." || !yield(dir) || dir == path.Dir(dir) {
			return
		}
		dir = path.Dir(dir)
	}
}

// findUpwards returns the nearest file with one of the space-separated names.
func findUpwards(c *Call, names string) (dir, text string) {
	for dir := range c.foldersUp {
		for name := range strings.SplitSeq(names, " ") {
			if text, ok := c.Files.Read(dir + "/" + name); ok {
				return dir, text
			}
		}
	}
	return "", ""
}

// taskReader reads the files that a task file in dir names.
func taskReader(c *Call, dir string) tasks.Reader {
	return func(name string) (string, bool) {
		if !path.IsAbs(name) {
			name = dir + "/" + name
		}
		return c.Files.Read(name)
	}
}

// taskKind is the least that all of the names promise.
func taskKind(names []string) tasks.Kind {
	least := tasks.Test
	for _, name := range names {
		kind := tasks.KindOf(name)
		if kind == tasks.Consequential {
			return kind
		}
		least = min(least, kind)
	}
	if len(names) == 0 {
		return tasks.Other
	}
	return least
}

// runTasks judges a call by the names of the tasks that it asks for and by
// their text, which runs in dir.
func runTasks(c *Call, names []string, plan tasks.Plan, dir string) {
	kind := taskKind(names)
	unread := plan.Missing || plan.Partial || len(plan.Steps) == 0
	scope := InProjectTask
	switch {
	case kind == tasks.Test:
		c.Does, c.Note, scope = action.Test, noteTests, InBuildTask
	case kind == tasks.Build:
		c.Does, c.Note, scope = action.Build, "builds or checks the project", InBuildTask
	case !unread && c.Files.Place(c.Path(".")).Zone == action.Project:
		c.Does, c.Note = action.Meta, "runs one of the project's tasks"
	case kind == tasks.Consequential:
		c.Does, c.Note = action.Unknown, "runs a task that cannot be read, and that by its name may publish or destroy something"
		c.Traits |= action.Online
	case kind == tasks.Serve:
		c.Does, c.Note = action.ProjectCode, noteServes
		c.Traits |= action.Online
	default:
		c.Does, c.Note = action.ProjectCode, "runs one of the project's tasks, whose text cannot be read in full"
	}
	for _, name := range names {
		if !word.Known(name) {
			c.Doubt("runs a task whose name cannot be seen")
		}
	}
	if kind == tasks.Consequential {
		scope = InOtherTask
	}
	runSteps(c, plan, dir, scope)
}

func runSteps(c *Call, plan tasks.Plan, dir string, scope Scope) {
	var placed tasks.Plan
	placed.Join(tasks.Plan{Steps: plan.Steps}, dir)
	for _, step := range placed.Steps {
		run := Run{Shell: step.Shell, Script: step.Script, Args: step.Args, Dir: step.Dir, Scope: scope}
		// No name vouches for a step that deploys or that the caller wrote.
		if step.Typed || !strings.ContainsAny(step.Task, "/.") && tasks.KindOf(step.Task) == tasks.Consequential {
			run.Scope = InOtherTask
		}
		c.Run(run)
	}
}

// takeToolArguments judges words that are handed on to a tool that may be out
// of sight, by the paths that they hold and by what their flags are called.
func takeToolArguments(c *Call, args []string) {
	for _, arg := range args {
		if word.MayBeFlag(arg) {
			c.Doubt("takes a value that cannot be seen, where a flag could stand")
			continue
		}
		value := arg
		if name, attached, assigns := strings.Cut(arg, "="); assigns || strings.HasPrefix(arg, "-") {
			value = attached
			if hasField("exec toolexec vettool eval shell command cmd runner publish deploy push upload", strings.TrimLeft(name, "-")) {
				c.Doubt("hands on " + word.Show(name) + ", which may make the tool do something else")
			}
		}
		if isCodeFile(value) && !strings.ContainsAny(value, " \n") {
			c.Touch(action.Load, value)
		} else {
			c.takeStray(value)
		}
	}
}

// takeTaskSetting judges a NAME=value argument, which a task runner pastes
// into the task's text and puts in its environment.
func takeTaskSetting(c *Call, setting string) {
	_, value, _ := strings.Cut(setting, "=")
	c.Run(Run{Argv: []string{"true"}, Env: []string{setting}, Scope: Separately})
	takePastedArguments(c, []string{value})
}

// takePastedArguments judges words that become part of a task's text unquoted.
func takePastedArguments(c *Call, args []string) {
	for _, arg := range args {
		if !word.Bounded(arg) || strings.ContainsAny(arg, ";&|<>`\n") || strings.Contains(arg, "$(") || strings.Contains(arg, "${") {
			c.Doubt("hands a task some text that could add a command to it")
		}
		takeToolArguments(c, strings.Fields(arg))
	}
}

// runNamedTasks judges tasks whose text is in a language that is not read.
func runNamedTasks(c *Call, names []string) {
	runTasks(c, names, tasks.Plan{Missing: true}, "")
}

func isCodeFile(name string) bool {
	return hasField(".js .cjs .mjs .jsx .ts .cts .mts .tsx .py .rb .php .pl .sh .go .so .dylib .dll .jar .node .exs", path.Ext(word.Plain(name)))
}

// isLocalPath reports whether a word is spelled as a path, not as a name.
func isLocalPath(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~")
}

// takePackages judges what an installer is asked to install. Names from the
// usual registry are routine; an address or a path brings code from elsewhere.
func takePackages(c *Call, specs []string) {
	for _, spec := range specs {
		_, local, isFile := strings.Cut(spec, "file:")
		if !isFile {
			_, local, isFile = strings.Cut(spec, "link:")
		}
		switch {
		case !word.Bounded(spec):
			c.Doubt("installs a package whose name cannot be seen")
		case isFile:
			c.Touch(action.Load, local)
		case strings.Contains(spec, "://") || strings.HasPrefix(spec, "git@") || strings.HasPrefix(spec, "git+"):
			c.Also(action.FetchesCode, "installs code straight from an address, not from the registry")
			c.Touch(action.Contact, HostOf(spec[strings.LastIndexByte(spec, ' ')+1:]))
		case isLocalPath(spec):
			name, _, _ := strings.Cut(spec, "[")
			c.Touch(action.Load, name)
		}
	}
}

// takeRegistries judges the registries that the given flags choose.
func takeRegistries(c *Call, flags string) {
	for _, address := range c.Values(flags) {
		host := HostOf(address)
		switch {
		case hasField("registry.npmjs.org registry.yarnpkg.com pypi.org rubygems.org api.nuget.org", host):
		case isLocalPath(address):
			c.Touch(action.Load, address)
		case c.Does == action.Fetch || c.Does == action.Publish:
			c.Touch(action.Contact, host)
		default:
			c.Also(action.FetchesCode, "takes code from a registry named on the command line")
			c.Touch(action.Contact, host)
		}
	}
}

// refineLookup keeps a registry query from being any other request.
func refineLookup(c *Call) {
	for _, name := range c.Operands {
		if !word.Bounded(name) || strings.Contains(name, "://") {
			c.Doubt("looks up something other than a visible package name")
		}
	}
}

func refinePackageOperands(c *Call) { takePackages(c, c.Operands) }
