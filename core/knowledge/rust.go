package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
)

const cargoFlags = "-q --quiet -v --verbose --color=TEXT --frozen --locked --offline -C=DIR -Z=CODE --config=TEXT --manifest-path=LOAD --target-dir=WRITETREE --artifact-dir=WRITETREE --lockfile-path=WRITE " +
	"-p=NAME --package=NAME --exclude=NAME --workspace --all -F=TEXT --features=TEXT --all-features --no-default-features -r --release --profile=TEXT --target=USE -j=TEXT --jobs=TEXT " +
	"--bin=NAME --example=NAME --test=NAME --bench=NAME --message-format=TEXT"

var cargoCommands = []Command{
	{Names: "build b check c doc d rustc rustdoc fix expand", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "NAME..."},
	{Names: "clippy machete udeps shear sort deny hack semver-checks", Does: action.Build, Note: noteLints, Style: OtherFlags, Operands: "NAME...", Refine: cargoRefinePlugin},
	{Names: "fmt", Does: action.Build, Note: noteFormats, Style: OtherFlags, Operands: "NAME..."},
	{Names: "test t bench nextest miri llvm-cov tarpaulin insta mutants fuzz", Does: action.Test, Note: noteTests, Style: OtherFlags, Operands: "NAME...",
		Flags: "-E=TEXT --filterset=TEXT --config-file=LOAD --output-path=WRITE --output-dir=WRITETREE --archive-file=USE --debugger=CODE --tracer=CODE"},
	{Names: "run r", Does: action.ProjectCode, Note: noteRunsProject, Style: OtherFlags, Operands: "NAME..."},
	{Names: "tauri sqlx", Does: action.Meta, Note: "runs one of cargo's plug-ins", Style: FlagsFirst | OtherFlags, Operands: "NAME...", Refine: cargoRefineProgram},
	{Names: "xtask make", Does: action.ProjectCode, Note: "runs one of the project's tasks", Operands: "COMMAND", Refine: cargoRefineTask},
	{Names: "clean", Does: action.Build, Note: noteCleans, Style: OtherFlags, Flags: "--target-dir=DELETETREE"},
	{Names: "package", Does: action.Build, Note: "packs the project into an archive", Style: OtherFlags},
	{Names: "new init", Does: action.Build, Note: noteScaffolds, Style: OtherFlags, Flags: "--bin --lib --registry=NAME --name=TEXT --vcs=TEXT --edition=TEXT", Operands: "WRITETREE"},
	{Names: "tree metadata pkgid locate-project verify-project read-manifest report", Does: action.Build, Note: noteListsDeps, Style: OtherFlags, Operands: "NAME..."},
	{Names: "version help", Does: action.Inspect, Note: noteUsage, Operands: "NAME"},
	{Names: "add remove rm update upgrade fetch generate-lockfile", Does: action.Packages, Note: noteChangesDeps, Style: OtherFlags, Flags: "--path=LOAD", Operands: "NAME...",
		When: []Variant{{Flags: "--git=HOST --registry=NAME", Traits: action.FetchesCode, Note: "adds code from a source named on the command line"}}},
	{Names: "vendor", Does: action.Packages, Note: "copies the dependencies into the project", Style: OtherFlags, Operands: "WRITETREE"},
	{Names: "search info audit outdated", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Flags: "--index=CODE --url=CODE", Operands: "NAME..."},
	{Names: "install uninstall binstall install-update", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME...",
		When: []Variant{{Flags: "--list", Does: action.Inspect, Note: noteShowsSetup}}},
	{Names: "publish", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "--token=SECRET",
		When: []Variant{{Flags: "-n --dry-run", Does: action.Build, Note: "packs the project without publishing it"}}},
	{Names: "yank owner release", Does: action.Publish, Note: noteEditsListing, Style: OtherFlags, Flags: "--token=SECRET", Operands: "NAME..."},
	{Names: "login logout", Does: action.Cloud, Traits: action.Secret, Note: noteSignsIn, Style: OtherFlags, Operands: "SECRET"},
	{Names: "+*", Does: action.Meta, Note: "runs cargo from another toolchain", Style: FlagsFirst | OtherFlags, Operands: "NAME...", Refine: cargoRefineToolchain},
}

var rustModule = Module{Describe: "the Rust toolchain", Programs: []Command{
	{Names: "cargo cross", Does: action.Inspect, Note: noteUsage, Flags: cargoFlags + " -V -h --list --explain=TEXT", Sub: cargoCommands, Refine: cargoRefine},
	{Names: "rustc rustdoc", Does: action.Build, Note: "compiles Rust code", Style: OtherFlags, Operands: "USE...", Refine: rustcRefine,
		Flags: "-o=WRITE --out-dir=WRITETREE -C=TEXT --codegen=TEXT -Z=CODE --extern=CODE --sysroot=LOAD --emit=TEXT --edition=TEXT --print=TEXT --explain=TEXT -l=TEXT -L=NAME -A=TEXT -W=TEXT -D=TEXT -F=TEXT --cfg=TEXT --check-cfg=TEXT " +
			"--test-builder=CODE --test-builder-wrapper=CODE --test-runtool=CODE --runtool=CODE"},
	{Names: "rustfmt", Does: action.Build, Note: noteFormats, Style: OtherFlags, Flags: "--config=TEXT --config-path=USE --edition=TEXT", Operands: "USE..."},
	{Names: "rustup", Does: action.Inspect, Note: noteUsage, Flags: "-V -v -q --toolchain=NAME", Sub: []Command{
		{Names: "show which", Does: action.Inspect, Note: noteShowsSetup, Operands: "NAME"},
		{Names: "help completions", Does: action.Inspect, Note: noteUsage, Operands: "TEXT..."},
		{Names: "default", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME...", Refine: rustupRefineDefault},
		{Names: "check", Does: action.Fetch, Note: "looks for newer toolchains"},
		{Names: "run", Does: action.Meta, Note: "runs a command with another toolchain", Operands: "NAME COMMAND"},
		{Names: "install uninstall update self set", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME..."},
		{Names: "toolchain target component override", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
			{Names: "list", Does: action.Inspect, Note: noteShowsSetup},
			{Names: "add install remove uninstall link set unset", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Operands: "NAME..."},
		}},
	}},
	{Names: "wasm-pack trunk mdbook", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Flags: "-d=WRITETREE --out-dir=WRITETREE --dist=WRITETREE --dest-dir=WRITETREE", Sub: []Command{
		{Names: "build pack clean", Does: action.Build, Note: noteBuilds, Operands: "LOAD...", Refine: cargoRefine},
		{Names: "test", Does: action.Test, Note: noteTests, Operands: "LOAD...", Refine: cargoRefine},
		{Names: "serve watch", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Operands: "LOAD..."},
		{Names: "publish", Does: action.Publish, Note: notePublishes, Operands: "USE..."},
	}},
}}

func cargoRefine(c *Call) {
	// Most of cargo's settings can name a program: a runner, a linker, a wrapper, an alias.
	for _, setting := range c.Values("--config") {
		if section, _, _ := strings.Cut(setting, "."); !hasField("profile term net", section) || strings.Contains(setting, "rustflags") || strings.Contains(setting, "\n") {
			c.Doubt("changes a setting that can make cargo run another program")
		}
	}
	if c.Does == action.ProjectCode {
		for _, arg := range c.Operands {
			c.takeStray(arg)
		}
		return
	}
	_, args := splitAtDashes(c)
	takeToolArguments(c, args)
	rustTakeCodegen(c, args)
	if len(c.Operands) > 0 && c.Operands[0] == "self" {
		c.Also(action.ChangesMachine, noteMachineWide)
	}
}

// cargoRefinePlugin allows for "cargo hack", which runs any other subcommand.
func cargoRefinePlugin(c *Call) {
	cargoRefine(c)
	before, _ := splitAtDashes(c)
	if c.Subcommands[0] == "hack" && len(before) > 0 {
		c.Run(Run{Argv: append([]string{"cargo"}, before...)})
	}
}

func cargoRefineTask(c *Call) {
	cargoRefine(c)
	if argv := takeCommand(c); len(argv) > 0 {
		runNamedTasks(c, argv[:1])
		takeToolArguments(c, argv[1:])
	}
}

// cargoRefineProgram is for plug-ins that are also programs by the same name.
func cargoRefineProgram(c *Call) {
	cargoRefine(c)
	c.Touches, c.Runs = nil, []Run{{Argv: c.Argv[slices.Index(c.Argv, c.Subcommands[0]):]}}
}

func cargoRefineToolchain(c *Call) {
	if strings.Contains(c.Argv[1], "/") || c.Argv[1] != c.Subcommands[0] {
		c.Doubt("runs a toolchain named by its path")
	}
	c.Touches, c.Runs = nil, []Run{{Argv: append([]string{"cargo"}, c.Argv[2:]...)}}
}

func rustcRefine(c *Call) {
	refineResponseFiles(c)
	rustTakeCodegen(c, c.Values("-C --codegen"))
	for _, folder := range c.Values("-L") {
		if kind, rest, ok := strings.Cut(folder, "="); ok && hasField("dependency crate native framework all", kind) {
			folder = rest
		}
		c.Take(Use, folder)
	}
	for _, list := range c.Values("--emit --print") {
		for output := range strings.SplitSeq(list, ",") {
			if _, file, ok := strings.Cut(output, "="); ok {
				c.Take(Write, file)
			}
		}
	}
}

func rustTakeCodegen(c *Call, options []string) {
	for _, option := range options {
		if strings.Contains(option, "linker=") || strings.Contains(option, "link-arg") || strings.Contains(option, "llvm-plugins") || strings.Contains(option, "codegen-backend") {
			c.Doubt("tells the compiler to run another program")
		}
	}
}

func rustupRefineDefault(c *Call) {
	if len(c.Operands) == 0 {
		c.Is(action.Inspect, 0, noteShowsSetup)
	}
}
