package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/tasks"
)

const (
	bunFlags = "--cwd=DIR -F=NAME --filter=NAME --workspaces --elide-lines=TEXT -b --bun --silent --if-present --watch --hot --smol --no-install --no-clear-screen --parallel --sequential " +
		"-r=LOAD --preload=LOAD --require=LOAD --import=LOAD -c=LOAD --config=LOAD --env-file=LIST --no-env-file --tsconfig-override=USE --conditions=TEXT --port=TEXT -d=TEXT --define=TEXT " +
		"--check --no-orphans --no-exit-on-error --prefer-offline --expose-gc --no-warnings --no-deprecation --trace-warnings --no-macros --no-addons --preserve-symlinks " +
		"--use-system-ca --console-depth=TEXT --unhandled-rejections=TEXT --cpu-prof --cpu-prof-md --cpu-prof-dir=WRITETREE --heap-prof --heap-prof-dir=WRITETREE"
	denoFlags = "-q --quiet -A --allow-all --allow-* --deny-* -R=?TEXT -W=?TEXT -N=?TEXT -E=?TEXT -S=?TEXT -P=?TEXT --unstable* --no-check=?TEXT --check=?TEXT --no-prompt --no-lock --frozen=?TEXT --cached-only " +
		"-r=?TEXT --reload=?TEXT --watch=?TEXT --env-file=?LIST --node-modules-dir=?TEXT --no-config -c=LOAD --config=LOAD --import-map=LOAD --preload=LOAD --lock=WRITE " +
		"--require=LOAD --cert=LIST --conditions=TEXT --ext=TEXT --seed=TEXT --no-npm --no-remote --vendor=?TEXT --no-clear-screen --watch-hmr=?TEXT --watch-exclude=?TEXT -I=?TEXT"
)

var javascriptRuntimesModule = Module{Describe: "Bun and Deno", Programs: []Command{
	{Names: "bun", Does: action.Inspect, Note: noteUsage, Flags: bunFlags + " -v --revision -e=NAME --eval=NAME -p=NAME --print=NAME", Operands: "COMMAND", Refine: bunRefineRun, Sub: []Command{
		{Names: "run", Does: action.Inspect, Note: "lists the project's scripts", Operands: "COMMAND"},
		{Names: "x", Does: action.Meta, Note: noteWraps, Flags: "-p=NAME --package=NAME", Operands: "COMMAND", Refine: jsRefineExec},
		{Names: "exec", Does: action.Meta, Note: "runs a line of shell", Operands: "SHELL"},
		{Names: "test", Does: action.Test, Note: noteTests, Style: OtherFlags, Operands: "LOAD...",
			Flags: "-t=TEXT --test-name-pattern=TEXT --timeout=TEXT --coverage --coverage-dir=WRITETREE --reporter=TEXT --reporter-outfile=WRITE --timings=USE"},
		{Names: "build", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Flags: "--outdir=WRITETREE --outfile=WRITE --metafile=?WRITE --metafile-md=?WRITE -e=TEXT --external=TEXT --target=TEXT", Operands: "LOAD..."},
		{Names: "install i add a remove rm update ci patch", Does: action.Packages, Note: noteInstalls, Style: OtherFlags, Operands: "NAME...", Refine: jsRefineInstall,
			Flags: "-g --global -d -p -r --registry=NAME --ignore-scripts --lockfile-only --cache-dir=WRITETREE"},
		{Names: "link unlink upgrade", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME..."},
		{Names: "create c", Does: action.Unknown, Traits: action.FetchesCode | action.Online, Note: noteFetchesCode, Style: OtherFlags, Operands: "NAME..."},
		{Names: "init", Does: action.Packages, Note: noteScaffolds, Style: OtherFlags, Flags: "-r=?TEXT", Operands: "WRITETREE"},
		{Names: "info outdated audit", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Flags: "-p -r --registry=NAME", Operands: "NAME...", Refine: jsRefineLookup},
		{Names: "why list", Does: action.Inspect, Note: noteListsDeps, Style: OtherFlags, Operands: "NAME..."},
		{Names: "publish", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "--otp=SECRET --registry=NAME", Operands: "USE", When: jsPublishDryRun, Refine: jsRefinePublish},
		{Names: "pm", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
			{Names: "ls bin hash untrusted why", Does: action.Inspect, Note: noteListsDeps, Operands: "NAME"},
			{Names: "view whoami", Does: action.Fetch, Note: noteLooksUp, Flags: "--registry=NAME", Operands: "NAME...", Refine: jsRefineLookup},
			{Names: "pack", Does: action.Build, Note: "packs the project into an archive", Flags: "--destination=WRITETREE --filename=WRITE", Refine: jsRefinePack},
			{Names: "trust migrate cache", Does: action.Packages, Note: noteChangesDeps, Operands: "NAME..."},
			{Names: "pkg", Does: action.Inspect, Note: noteUsage, Sub: npmPkgCommands},
		}},
	}},
	{Names: "deno", Does: action.Unknown, Note: noteConsole, Flags: denoFlags, Operands: "COMMAND", Refine: denoRefineRun,
		When: []Variant{{Flags: "-V -v -h", Does: action.Inspect, Note: "prints its version or its help"}}, Sub: []Command{
			{Names: "run serve", Does: action.Inspect, Note: noteUsage, Flags: "--port=TEXT", Operands: "COMMAND"},
			{Names: "eval", Does: action.LocalCode, Note: "runs JavaScript that is given on the command line", Flags: "-p --print --ext=TEXT", Operands: "NAME USE...", Refine: denoRefineEval},
			{Names: "repl jupyter", Does: action.Unknown, Note: noteConsole},
			{Names: "task", Does: action.Inspect, Note: "lists the project's tasks", Flags: "--cwd=DIR --eval --no-prefix", Operands: "COMMAND", Refine: denoRefineTask},
			{Names: "test bench", Does: action.Test, Note: noteTests, Style: OtherFlags, Flags: "--filter=TEXT --coverage=?WRITETREE --junit-path=WRITE --reporter=TEXT --clean", Operands: "LOAD...", Refine: denoRefineTest},
			{Names: "check lint fmt doc info types coverage compile bundle", Does: action.Build, Note: "checks, formats or compiles the project", Style: OtherFlags, Flags: "-o=WRITE --output=WRITE --outdir=WRITETREE", Operands: "USE...", Refine: refineLookup},
			{Names: "why", Does: action.Inspect, Note: noteListsDeps, Operands: "NAME"},
			{Names: "outdated audit", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Operands: "NAME...", Refine: refineLookup,
				When: []Variant{{Flags: "-u --update --fix", Does: action.Packages, Note: noteChangesDeps}}},
			{Names: "install i ci add remove uninstall cache update", Does: action.Packages, Note: noteInstalls, Style: OtherFlags, Flags: "-g --global --root=WRITETREE", Operands: "NAME...", Refine: denoRefineInstall},
			{Names: "init", Does: action.Build, Note: noteScaffolds, Flags: "--lib --serve --empty", Operands: "WRITETREE",
				When: []Variant{{Flags: "--npm --jsr", Does: action.Unknown, Traits: action.FetchesCode | action.Online, Note: noteFetchesCode, Operands: "NAME..."}}},
			{Names: "x", Does: action.Unknown, Traits: action.FetchesCode | action.Online, Note: noteFetchesCode, Style: OtherFlags, Operands: "NAME..."},
			{Names: "upgrade", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME"},
			{Names: "publish", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "--token=SECRET", When: jsPublishDryRun},
			{Names: "deploy", Does: action.Cloud, Traits: action.Production, Note: "deploys the application", Style: OtherFlags, Flags: "--token=SECRET", Operands: "NAME..."},
		}},
}}

// bunRefineRun tells a script's name from a file's, as bun does.
func bunRefineRun(c *Call) {
	if len(c.Subcommands) > 0 && c.Subcommands[0] != "run" {
		return
	}
	argv := takeCommand(c)
	switch {
	case c.Has("-e --eval -p --print"):
		for _, source := range c.Values("-e --eval -p --print") {
			runInlineJavaScript(c, source)
		}
		takeToolArguments(c, argv)
	case len(argv) == 0:
	case argv[0] == "-":
		if source, ok := programOnStdin(c); ok {
			runInlineJavaScript(c, source)
		}
	case isCodeFile(argv[0]) || strings.Contains(argv[0], "/") || argv[0] == ".":
		jsRunFile(c, argv)
	case c.Has("--parallel --sequential"):
		runTasks(c, argv, jsPlan(jsPackagesInPlay(c), argv, nil), "")
	default:
		jsRunScript(c, jsPackagesInPlay(c), argv[0], withoutDashes(argv[1:]))
	}
}

func jsRunFile(c *Call, argv []string) {
	runScriptFile(c, argv[0], languageJavaScript)
	for _, arg := range argv[1:] {
		c.takeStray(arg)
	}
}

func denoRefineRun(c *Call) {
	if len(c.Subcommands) > 0 && !hasField("run serve", c.Subcommands[0]) || len(c.Operands) == 0 {
		return
	}
	switch argv := takeCommand(c); {
	case strings.Contains(argv[0], "://"):
		c.Is(action.Unknown, action.RunsDownload|action.Online, "downloads a script and runs it")
	case strings.HasPrefix(argv[0], "npm:") || strings.HasPrefix(argv[0], "jsr:"):
		c.Is(action.Unknown, action.FetchesCode|action.Online, noteFetchesCode)
	case argv[0] == "-":
		if source, ok := programOnStdin(c); ok {
			runInlineJavaScript(c, source)
		}
	default:
		jsRunFile(c, argv)
		// If there is no such file, deno runs the task of that name.
		if !isCodeFile(argv[0]) && !c.Files.Place(c.Path(argv[0])).Exists && slices.Equal(c.Subcommands, []string{"run"}) {
			c.Run(Run{Argv: append([]string{"deno", "task"}, argv...)})
		}
	}
}

func denoRefineTest(c *Call) {
	refineLookup(c)
	for _, module := range c.Operands {
		if strings.HasPrefix(module, "npm:") || strings.HasPrefix(module, "jsr:") {
			c.Also(action.FetchesCode|action.Online, noteFetchesCode)
		}
	}
	if folder := c.Value("--coverage"); folder != "" && c.Has("--clean") {
		c.Touch(action.DeleteTree, folder)
	}
}

func denoRefineEval(c *Call) {
	if len(c.Operands) > 0 {
		runInlineJavaScript(c, c.Operands[0])
	}
}

func denoRefineTask(c *Call) {
	argv := takeCommand(c)
	if len(argv) == 0 {
		return
	}
	if c.Has("--eval") {
		c.Is(action.Meta, 0, "runs a line of shell")
		c.Run(Run{Shell: strings.Join(argv, " ")})
		return
	}
	dir, text := findUpwards(c, "deno.json deno.jsonc")
	plan := tasks.ParseManifest(text).DenoTask(argv[0], argv[1:])
	if plan.Missing {
		plan = jsPlan([]jsPackage{jsNearestPackage(c)}, argv[:1], argv[1:])
	}
	runTasks(c, argv[:1], plan, dir)
	takeToolArguments(c, argv[1:])
}

func denoRefineInstall(c *Call) {
	takePackages(c, c.Operands)
	if c.Has("-g --global") {
		c.Also(action.ChangesMachine, noteMachineWide)
	}
}
