package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/tasks"
	"leastgrant.example/leastgrant/core/word"
)

// jsTools are the tools that a project is taken to have when no manifest says otherwise.
const jsTools = "tsc tsgo vue-tsc svelte-check eslint biome prettier oxlint oxfmt stylelint jest vitest mocha ava tap c8 nyc " +
	"playwright cypress vite next nuxt astro webpack esbuild tsup tsdown rollup swc babel knip madge depcheck markdownlint " +
	"markdownlint-cli2 cspell turbo nx lerna changeset rimraf tsx ts-node typedoc tailwindcss postcss tauri prisma drizzle-kit"

// jsPackagesOf names the packages that provide a program.
func jsPackagesOf(program string) string {
	switch program {
	case "tsc":
		return "typescript"
	case "biome":
		return "@biomejs/biome"
	case "playwright":
		return "playwright @playwright/test"
	case "changeset":
		return "@changesets/cli"
	case "markdownlint":
		return "markdownlint-cli"
	case "ng":
		return "@angular/cli"
	case "nest":
		return "@nestjs/cli"
	case "tauri":
		return "@tauri-apps/cli"
	case "babel", "swc", "commitlint":
		return "@" + program + "/cli"
	case "run-s", "run-p", "npm-run-all":
		return "npm-run-all npm-run-all2"
	default:
		return program
	}
}

// jsProgramOf guesses the program of a package such as "@scope/tool@1.2".
func jsProgramOf(spec string) string {
	if at := strings.LastIndexByte(spec, '@'); at > 0 {
		spec = spec[:at]
	}
	if spec == "@biomejs/biome" {
		return "biome"
	}
	return spec
}

// jsHasTool reports whether running a program by name needs no download.
func jsHasTool(c *Call, program string) bool {
	if !word.Known(program) || strings.LastIndexByte(program, '@') > 0 || strings.Contains(program, "..") {
		return false
	}
	sawManifest := false
	for dir := range c.foldersUp {
		if c.Files.Place(dir + "/node_modules/.bin/" + program).Exists {
			return true
		}
		text, ok := c.Files.Read(dir + "/package.json")
		manifest := tasks.ParseManifest(text)
		if slices.ContainsFunc(strings.Fields(jsPackagesOf(program)), manifest.Depends) {
			return true
		}
		sawManifest = sawManifest || ok
	}
	return !sawManifest && hasField(jsTools, program)
}

// jsRefineExec is for npx and its kin, which download what is not installed.
func jsRefineExec(c *Call) {
	argv := takeCommand(c)
	fetches := slices.Contains(c.Subcommands, "dlx") || c.Argv[0] == "pnpx"
	packages := c.Values("-p --package")
	for _, spec := range packages {
		fetches = fetches || !jsHasTool(c, spec)
	}
	if len(argv) > 0 {
		fetches = fetches || len(packages) == 0 && !isLocalPath(argv[0]) && !jsHasTool(c, argv[0]) && argv[0] != "node"
		program := jsProgramOf(argv[0])
		// Any other package named by a path-like word is not a program of the project.
		if !strings.Contains(program, "/") || isLocalPath(program) {
			jsRunInMembers(c, append([]string{program}, withoutDashes(argv[1:])...))
		} else {
			c.Is(action.Unknown, 0, "runs a package that LeastGrant does not know")
		}
	}
	if fetches && !c.Has("--no-install --no --offline") {
		c.Is(action.Unknown, action.FetchesCode|action.Online, noteFetchesCode)
	}
	takeRegistries(c, "--registry")
}

// jsRefineLocalExec is for "pnpm exec" and "yarn exec", which never download.
func jsRefineLocalExec(c *Call) {
	if argv := takeCommand(c); c.Has("-c --shell-mode") || len(argv) == 1 && strings.Contains(argv[0], " ") {
		c.Run(Run{Shell: strings.Join(argv, " ")})
	} else if len(argv) > 0 {
		jsRunInMembers(c, argv)
	}
}

func jsRunInMembers(c *Call, argv []string) {
	members := jsChosenMembers(c)
	for _, member := range members {
		c.Run(Run{Argv: argv, Dir: member.dir})
	}
	if len(members) == 0 {
		c.Run(Run{Argv: argv})
	}
}

// jsRunScript runs a package script. Every manager but npm falls back on a
// program of that name.
func jsRunScript(c *Call, packages []jsPackage, name string, args []string) {
	plan := jsPlan(packages, []string{name}, args)
	if plan.Missing && c.Argv[0] != "npm" && !strings.Contains(name, "/") && (hasField(jsTools, name) || jsHasTool(c, name)) {
		c.Is(action.Meta, 0, noteWraps)
		jsRunInMembers(c, append([]string{name}, args...))
		return
	}
	if strings.HasPrefix(name, "/") {
		c.Doubt("runs every script that a pattern matches")
	}
	runTasks(c, []string{name}, plan, "")
	takeToolArguments(c, args)
}

// jsRefineRun is for "pnpm run", "yarn run" and their short forms.
func jsRefineRun(c *Call) {
	if argv := takeCommand(c); len(argv) > 0 {
		jsRunScript(c, jsPackagesInPlay(c), argv[0], withoutDashes(argv[1:]))
	}
}

// npmRefineRun is for "npm run NAME" and "npm test", whose flags are npm's own
// unless they follow "--".
func npmRefineRun(c *Call) {
	argv := c.Operands
	switch verb := c.Subcommands[0]; verb {
	case "t", "tst", "test":
		argv = append([]string{"test"}, argv...)
	case "start", "stop", "restart":
		argv = append([]string{verb}, argv...)
	default:
		if len(argv) == 0 {
			return
		}
		// An unlisted flag may take what looks like the script's name as its value.
		for _, arg := range c.Argv[1:max(1, slices.Index(c.Argv, argv[0]))] {
			if _, listed := c.declared(arg); !listed && strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
				c.Doubt("is given " + word.Show(arg) + ", a flag that LeastGrant does not know")
			}
		}
	}
	jsRunScript(c, jsPackagesInPlay(c), argv[0], argv[1:])
}

// jsRunLifecycle adds the project's scripts that a command sets off.
func jsRunLifecycle(c *Call, events ...string) {
	if c.Has("--ignore-scripts --lockfile-only --package-lock-only") {
		return
	}
	p := jsNearestPackage(c)
	for _, event := range events {
		runSteps(c, p.manifest.Script(event, nil), p.dir, InBuildTask)
	}
}

func jsRefineInstall(c *Call) {
	takePackages(c, c.Operands)
	for _, spec := range c.Operands {
		// "user/repo" and "github:user/repo" are repositories, also behind an alias.
		source := spec[strings.LastIndexByte(spec, '@')+1:]
		scoped := strings.HasPrefix(spec, "@") && len(source) == len(spec)-1 || strings.HasSuffix(spec, ":@"+source)
		if strings.Contains(source, "/") && !scoped && !isLocalPath(source) && !strings.Contains(spec, "file:") && !strings.Contains(spec, "link:") {
			c.Also(action.FetchesCode, "installs code straight from a repository, not from the registry")
		}
	}
	takeRegistries(c, "--registry")
	if c.Has("-g --global") || c.Has("--location") && c.Value("--location") != "project" {
		c.Also(action.ChangesMachine, noteMachineWide)
	} else if len(c.Operands) == 0 || c.Argv[0] != "npm" {
		jsRunLifecycle(c, "install", "prepare")
	}
}

func jsRefinePack(c *Call) {
	if len(c.Operands) > 0 && !isLocalPath(c.Operands[0]) {
		c.Is(action.Packages, action.Online, "downloads a package's archive")
	}
	takePackages(c, c.Operands)
	jsRunLifecycle(c, "pack", "prepare")
}

func jsRefinePublish(c *Call) {
	takeRegistries(c, "--registry")
	// A dry run still runs these, and they may publish by other means.
	jsRunLifecycle(c, "prepublishOnly", "pack", "prepare", "publish")
}

func jsRefineVersion(c *Call) {
	if len(c.Operands) == 0 && c.Argv[0] != "yarn" {
		c.Is(action.Inspect, 0, noteVersion)
		return
	}
	c.Touch(action.Write, "package.json")
	jsRunLifecycle(c, "version")
}

func jsRefineLookup(c *Call) {
	refineLookup(c)
	takeRegistries(c, "--registry")
	c.Gist = []string{"<look-up>"}
}

func jsRefineInit(c *Call) {
	if len(c.Operands) > 0 {
		c.Is(action.Unknown, action.FetchesCode|action.Online, noteFetchesCode)
	}
	c.Touch(action.Write, "package.json")
}

func jsRefineConfigGet(c *Call) {
	for _, key := range c.Operands {
		if key = strings.ToLower(key); !word.Known(key) || strings.Contains(key, "auth") || strings.Contains(key, "token") || strings.Contains(key, "password") {
			c.Also(action.Secret, "prints a registry credential")
		}
	}
}

// yarnRefineWorkspace is for "yarn workspace NAME COMMAND".
func yarnRefineWorkspace(c *Call) {
	argv := takeCommand(c)
	if len(argv) < 2 {
		return
	}
	yarnRunIn(c, jsMembers(c, argv[:1]), argv[1:])
}

func yarnRefineEveryWorkspace(c *Call) {
	if argv := takeCommand(c); len(argv) > 0 {
		yarnRunIn(c, jsMembers(c, []string{"*"}), argv)
	}
}

func yarnRunIn(c *Call, members []jsPackage, argv []string) {
	script := argv
	if argv[0] == "run" && len(argv) > 1 {
		script = argv[1:]
	}
	if !jsPlan(members, script[:1], nil).Missing && (argv[0] == "run" || taskKind(script[:1]) >= tasks.Serve) {
		jsRunScript(c, members, script[0], withoutDashes(script[1:]))
		return
	}
	if len(members) == 0 {
		members = []jsPackage{{}}
	}
	for _, member := range members {
		c.Run(Run{Argv: append([]string{"yarn"}, argv...), Dir: member.dir})
	}
}
