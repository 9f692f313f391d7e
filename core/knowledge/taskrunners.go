package knowledge

import (
	"path"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/tasks"
	"leastgrant.example/leastgrant/core/word"
)

var taskRunnersModule = Module{Describe: "make, just and Task", Programs: []Command{
	{Names: "make gmake", Does: action.Build, Note: noteBuilds, Operands: "NAME...", Refine: makeRefine,
		Flags: "-C=DIR --directory=DIR -f=LOAD --file=LOAD --makefile=LOAD -I=LOAD --include-dir=LOAD -E=CODE --eval=CODE -j=?TEXT --jobs=?TEXT -l=?TEXT --load-average=?TEXT " +
			"-B --always-make -d --debug=?TEXT -e --environment-overrides -i --ignore-errors -k --keep-going -n --dry-run --just-print --recon -o=TEXT -W=TEXT -O=?TEXT --output-sync=?TEXT " +
			"-p --print-data-base -q --question -r --no-builtin-rules -R --no-builtin-variables -s --silent --quiet -S -t --touch --trace -w --print-directory --no-print-directory --warn-undefined-variables",
		When: []Variant{{Flags: "-v -h", Does: action.Inspect, Note: "prints its version or its help"}}},
}}

// splitSettings parts NAME=value words from the others.
func splitSettings(words []string) (settings, others []string) {
	for _, w := range words {
		if strings.Contains(w, "=") {
			settings = append(settings, w)
		} else {
			others = append(others, w)
		}
	}
	return settings, others
}

func makeRefine(c *Call) {
	if c.Does == action.Inspect {
		return
	}
	settings, goals := splitSettings(c.Operands)
	if c.Has("-j --jobs -l") {
		goals = slices.DeleteFunc(goals, func(goal string) bool { return strings.Trim(goal, "0123456789."+word.Token) == "" })
	}
	call := tasks.MakeCall{Read: taskReader(c, c.Path(".")), Goals: goals}
	for _, setting := range settings {
		takeTaskSetting(c, setting)
		if word.Known(setting) {
			call.Overrides = append(call.Overrides, setting)
		} else {
			name, _, _ := strings.Cut(setting, "=")
			call.Overrides = append(call.Overrides, name+"=$(TASK_VALUE)")
		}
		name, value, _ := strings.Cut(setting, "=")
		if name = strings.TrimRight(name, ":+?"); strings.HasSuffix(name, "!") || hasField(".SHELLFLAGS MAKEFLAGS MAKEFILES MAKE", name) || name == "SHELL" && !hasField("sh bash /bin/sh /bin/bash", value) {
			c.Doubt("changes how make runs every recipe")
		}
	}
	for _, list := range c.Values("-E --eval") {
		call.Makefile += list + "\n"
	}
	files := c.Values("-f --file --makefile")
	for _, name := range files {
		text, ok := call.Read(name)
		if name == "-" {
			text, ok = c.Stdin.Text, false
		}
		if !ok {
			c.Doubt("runs a makefile that is not one of the project's files")
		}
		call.Makefile += text + "\n"
	}
	for _, name := range [...]string{"GNUmakefile", "makefile", "Makefile"} {
		if len(files) > 0 {
			break
		} else if text, ok := call.Read(name); ok {
			call.Makefile += text
			break
		}
	}
	plan, planned := tasks.Make(call)
	names := makeTaskNames(goals, planned)
	if c.Has("-n --dry-run --just-print --recon -q --question") && !strings.Contains(call.Makefile, "MAKE") && !strings.Contains(call.Makefile, "\t+") {
		// Only $(shell) still runs, which belongs to no target.
		plan.Steps = slices.DeleteFunc(plan.Steps, func(step tasks.Step) bool { return !step.Early })
		names = []string{"check"}
	}
	runTasks(c, names, plan, "")
}

// makeTaskNames says which names to judge make's goals by. Making a file, or
// the default goal, is building, unless the name says worse.
func makeTaskNames(goals, planned []string) []string {
	if len(goals) == 0 {
		if taskKind(planned) == tasks.Consequential || taskKind(planned) == tasks.Serve {
			return planned
		}
		return []string{"build"}
	}
	names := slices.Clone(goals)
	for i, goal := range goals {
		if word.Known(goal) && (hasField(".o .a .so .pdf .elf .wasm", path.Ext(goal)) || strings.HasPrefix(goal, "bin/") || strings.HasPrefix(goal, "build/")) {
			names[i] = "build"
		} else if goal == "install" || goal == "uninstall" {
			// By custom these write outside the project, as a deployment does.
			names[i] = "deploy"
		}
	}
	return names
}
