package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
)

var languagesModule = Module{Describe: "Elixir, Zig, Haskell and OCaml builds", Programs: []Command{
	{Names: "mix", Does: action.ProjectCode, Note: noteRunsProject, Style: OtherFlags, Operands: "NAME...", Refine: mixRefine, Sub: []Command{
		{Names: "compile compile.* clean format app.tree escript.build archive.build release.init test.coverage credo dialyzer docs xref sobelow deps.compile assets.build phx.routes phx.digest", Does: action.Build, Note: "builds or checks the project", Flags: "--dot-formatter=LOAD --config-file=LOAD -o=WRITETREE", Operands: "USE..."},
		{Names: "phx.gen.* ecto.gen.* gettext.* new", Does: action.Build, Note: noteGenerates, Operands: "USE..."},
		{Names: "release", Does: action.Build, Note: "builds the project into a folder that can be deployed", Flags: "--path=WRITETREE", Operands: "NAME"},
		{Names: "test coveralls coveralls.html", Does: action.Test, Note: noteTests, Flags: "--only=TEXT --exclude=TEXT --include=TEXT", Operands: "LOAD..."},
		{Names: "run phx.server profile.*", Does: action.ProjectCode, Traits: action.Online, Note: noteRunsProject, Flags: "-e=CODE --eval=CODE -r=LOAD --require=LOAD", Operands: "LOAD USE..."},
		{Names: "eval cmd loadconfig", Does: action.Unknown, Note: "runs code that is given on the command line", Operands: "TEXT..."},
		{Names: "do", Does: action.Unknown, Note: "runs several tasks in turn", Operands: "NAME...", Refine: mixRefineDo},
		{Names: "hex.user hex.config hex.organization hex.repo", Does: action.Cloud, Traits: action.Secret, Note: "prints or changes your keys to a package registry",
			Flags: "--key=SECRET --auth-key=SECRET", Operands: "NAME SECRET..."},
		{Names: "deps deps.tree archive escript help", Does: action.Build, Note: noteListsDeps, Operands: "NAME..."},
		{Names: "deps.get deps.update deps.unlock deps.clean", Does: action.Packages, Note: noteInstalls, Operands: "NAME..."},
		{Names: "hex.info hex.search hex.outdated hex.audit", Does: action.Fetch, Note: noteLooksUp, Operands: "NAME..."},
		{Names: "local.* archive.* escript.install escript.uninstall", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Operands: "NAME..."},
		{Names: "hex.publish hex.retire hex.owner", Does: action.Publish, Note: notePublishes, Operands: "NAME..."},
		{Names: "ecto.migrations", Does: action.Query, Note: "lists the migrations that the database has had"},
		{Names: "ecto.create ecto.migrate ecto.setup ecto.load", Does: action.Database, Note: "changes the project's database", Operands: "NAME..."},
		{Names: "ecto.rollback", Does: action.Database, Traits: action.Irreversible, Note: "undoes a migration, which can drop data", Operands: "NAME..."},
		{Names: "ecto.drop ecto.reset", Does: action.Database, Traits: action.Wipes, Note: "erases everything in the project's database", Operands: "NAME..."},
	}},
	{Names: "zig", Does: action.Inspect, Note: noteUsage, Sub: []Command{
		{Names: "build", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "NAME...", Refine: zigRefineBuild,
			Flags: "-D*=TEXT -p=WRITETREE --prefix=WRITETREE --build-file=LOAD --build-runner=LOAD --cache-dir=WRITETREE --summary=TEXT"},
		{Names: "test", Does: action.Test, Note: noteTests, Style: SingleDash | OtherFlags, Flags: "-test-filter=TEXT -test-cmd=CODE -test-runner=LOAD -femit-bin=?WRITE", Operands: "LOAD..."},
		{Names: "fmt ast-check build-exe build-lib build-obj init", Does: action.Build, Note: "builds or formats the project", Style: SingleDash | OtherFlags, Flags: "-femit-bin=?WRITE", Operands: "USE...", Refine: refineResponseFiles},
		{Names: "run", Does: action.ProjectCode, Note: noteRunsProject, Style: SingleDash | OtherFlags, Operands: "LOAD USE..."},
		{Names: "fetch", Does: action.Packages, Note: noteChangesDeps, Flags: "--save=?NAME", Operands: "NAME", Refine: refinePackageOperands},
		{Names: "version env targets", Does: action.Inspect, Note: noteShowsSetup},
	}},
	{Names: "cabal stack dune rebar3 gleam", Does: action.Inspect, Note: noteUsage, Sub: []Command{
		{Names: "build compile check clean haddock fmt format dialyzer", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Flags: haskellFlags, Operands: "USE...",
			When: []Variant{{Flags: "--copy-bins", Traits: action.ChangesMachine, Note: noteMachineWide}}},
		{Names: "test bench runtest eunit ct", Does: action.Test, Note: noteTests, Style: OtherFlags, Flags: haskellFlags, Operands: "USE..."},
		{Names: "run", Does: action.ProjectCode, Note: noteRunsProject, Style: OtherFlags, Flags: haskellFlags, Operands: "LOAD USE..."},
		{Names: "exec", Does: action.Build, Note: noteWraps, Operands: "COMMAND"},
		{Names: "update freeze add deps get-deps", Does: action.Packages, Note: noteChangesDeps, Style: OtherFlags, Operands: "NAME..."},
		{Names: "install setup upgrade", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME..."},
		{Names: "upload publish hex", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "-p=SECRET --password=SECRET -t=SECRET --token=SECRET", Operands: "NAME..."},
	}},
	{Names: "ghc", Does: action.Build, Note: "compiles code", Style: SingleDash | OtherFlags, Flags: "-o=WRITE -outputdir=WRITETREE -e=CODE -pgm*=CODE -fplugin*=CODE -interactive=?CODE", Operands: "LOAD...", Refine: refineResponseFiles},
	{Names: "hlint ormolu fourmolu ocamlformat", Does: action.Build, Note: noteLints, Style: OtherFlags, Flags: "--with-refactor=CODE -o=WRITE --output=WRITE", Operands: "USE..."},
}}

const haskellFlags = "--exec=CODE -w=CODE --with-*=CODE --test-wrapper=CODE --ghc-options=CODE --ghc-option=CODE --diff-command=CODE --builddir=WRITETREE --build-dir=WRITETREE"

func mixRefine(c *Call) {
	if len(c.Subcommands) == 0 && len(c.Operands) > 0 {
		runNamedTasks(c, c.Operands[:1])
		takeToolArguments(c, c.Operands[1:])
	}
	migrationEnvironment(c, c.Env)
}

// mixRefineDo adds the harm of each task in "do a, b" or "do a + b".
func mixRefineDo(c *Call) {
	for i, operand := range c.Operands {
		if i == 0 || c.Operands[i-1] == "+" || strings.HasSuffix(c.Operands[i-1], ",") {
			c.Run(Run{Argv: []string{"mix", strings.TrimSuffix(operand, ",")}})
		}
	}
}

func zigRefineBuild(c *Call) {
	steps, args := splitAtDashes(c)
	// Zig installs into the project's own output folder.
	takeBuildSteps(c, slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == "install" }), buildStepNamed)
	takeToolArguments(c, args)
}
