package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/tasks"
	"leastgrant.example/leastgrant/core/word"
)

const (
	pyIndexFlags = "-i --index-url --extra-index-url --index --default-index -f --find-links"
	pipFlags     = "-q --quiet -v --verbose --isolated --no-input --no-color --no-cache-dir --disable-pip-version-check --require-virtualenv --timeout=TEXT --retries=TEXT " +
		"--log=WRITE --cache-dir=WRITETREE --proxy=CODE --python=NAME"
	pipInstallFlags = "-r=LOAD --requirement=LOAD --requirements=LOAD -c=LOAD --constraint=LOAD -e=NAME --editable=NAME -i=NAME --index-url=NAME --extra-index-url=NAME -f=NAME --find-links=NAME " +
		"-t=WRITETREE --target=WRITETREE --prefix=WRITETREE --root=WRITETREE --src=WRITETREE --report=WRITE --user --system --break-system-packages --pre --upgrade --no-index"
	uvFlags = "-q --quiet -v --verbose -n --no-cache --offline --no-progress --no-config --native-tls --color=TEXT --directory=DIR --project=LOAD --config-file=LOAD --cache-dir=WRITETREE " +
		"-p=NAME --python=NAME --index=NAME --default-index=NAME -i=NAME --index-url=NAME --extra-index-url=NAME -f=NAME --find-links=NAME --no-managed-python --managed-python " +
		"--no-python-downloads --system-certs --no-index --index-strategy=TEXT --exclude-newer=TEXT --exclude-newer-package=TEXT --link-mode=TEXT"
	uvRunFlags = "--frozen --locked --no-sync --no-project --isolated --active --exact --dev --no-dev --only-dev --all-extras --all-groups --all-packages --no-default-groups --no-editable " +
		"--no-env-file --refresh --reinstall -U --upgrade --extra=NAME --group=NAME --only-group=NAME --no-group=NAME --package=NAME --env-file=LIST --resolution=TEXT --prerelease=TEXT " +
		"-w=NAME --with=NAME --with-editable=LOAD --with-requirements=NAME " +
		"--no-extra=NAME -P=NAME --upgrade-package=NAME --reinstall-package=NAME --refresh-package=NAME --no-sources --no-build --no-binary --no-build-isolation " +
		"--compile-bytecode --python-platform=TEXT --fork-strategy=TEXT"
)

var pipCommands = []Command{
	{Names: "install sync uninstall", Does: action.Packages, Note: "changes the packages of the Python environment", Style: OtherFlags, Flags: pipInstallFlags, Operands: "NAME...", Refine: pyRefineInstall},
	{Names: "download wheel compile lock", Does: action.Packages, Note: "fetches or resolves packages without installing them", Style: OtherFlags, Operands: "NAME...", Refine: pyRefineInstall,
		Flags: pipInstallFlags + " -d=WRITETREE --dest=WRITETREE -w=WRITETREE --wheel-dir=WRITETREE -o=WRITE --output-file=WRITE"},
	{Names: "list show freeze check inspect tree debug help", Does: action.Inspect, Note: "lists the installed Python packages", Style: OtherFlags, Flags: "-f", Operands: "TEXT...",
		When: []Variant{{Flags: "-o --outdated -u --uptodate", Does: action.Fetch, Note: noteLooksUp}}, Refine: pyRefineLookup},
	{Names: "index search", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Flags: "-i=NAME --index-url=NAME --extra-index-url=NAME", Operands: "NAME...", Refine: pyRefineLookup},
	{Names: "cache", Does: action.Inspect, Note: noteUsage, Sub: pyCacheCommands},
	{Names: "config", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
		{Names: "list get debug", Does: action.Inspect, Traits: action.Secret, Note: noteShowsSecrets, Operands: "NAME"},
		{Names: "set unset edit", Does: action.Packages, Traits: action.ChangesMachine, Note: noteReconfigures, Operands: "NAME SECRET"},
	}},
}

var pyClearsEnvironment = []Variant{{Flags: "-c --clear", Note: "empties a folder and creates a Python environment in it", Operands: "DELETETREE"}}

var pyCacheCommands = []Command{
	{Names: "dir info list size", Does: action.Inspect, Note: "describes its download cache", Operands: "TEXT..."},
	{Names: "purge remove clean prune clear", Does: action.Packages, Note: noteClearsCache, Style: OtherFlags, Operands: "TEXT..."},
}

var pythonPackagingModule = Module{Describe: "Python installers, environments and publishing", Programs: []Command{
	{Names: "pip pip3 pip3.9 pip3.10 pip3.11 pip3.12 pip3.13 pip3.14", Does: action.Inspect, Note: noteUsage, Flags: pipFlags + " -V -h", Sub: pipCommands},
	{Names: "pip-compile pip-sync", Does: action.Packages, Note: noteChangesDeps, Style: OtherFlags, Flags: pipInstallFlags + " -o=WRITE --output-file=WRITE --pip-args=CODE", Operands: "NAME...", Refine: pyRefineInstall},
	{Names: "uv", Does: action.Inspect, Note: noteUsage, Flags: uvFlags + " -V -h", Sub: []Command{
		{Names: "run", Does: action.Meta, Note: noteWraps, Flags: uvRunFlags + " -m --module -s --script", Operands: "COMMAND", Refine: uvRefineRun},
		{Names: "sync lock add remove", Does: action.Packages, Note: noteInstalls, Style: OtherFlags, Operands: "NAME...", Refine: pyRefineInstall,
			Flags: "-r=LOAD --requirements=LOAD --script=WRITE --extra=NAME --group=NAME --package=NAME",
			When:  []Variant{{Flags: "--check --dry-run", Does: action.Build, Note: noteDryRun}}},
		{Names: "pip", Does: action.Inspect, Note: noteUsage, Sub: pipCommands},
		{Names: "venv", Does: action.Build, Note: "creates a Python environment", Style: OtherFlags, Flags: "--prompt=TEXT", Operands: "WRITETREE", When: pyClearsEnvironment},
		{Names: "init", Does: action.Build, Note: noteScaffolds, Style: OtherFlags, Flags: "--name=TEXT --description=TEXT", Operands: "WRITETREE"},
		{Names: "build", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Flags: "-o=WRITETREE --out-dir=WRITETREE --package=NAME", Operands: "LOAD", Refine: uvRefineBuild},
		{Names: "format", Does: action.Build, Note: noteFormats, Flags: "--check --diff", Operands: "USE..."},
		{Names: "check", Does: action.Build, Note: noteLints, Flags: "--fix --frozen --locked --no-sync --all-packages --all-extras --package=NAME --extra=NAME", Refine: pyRefineEnvironment},
		{Names: "audit", Does: action.Fetch, Note: "checks the dependencies for known flaws", Flags: "--frozen --locked --no-dev --no-default-groups --no-extra=NAME --no-group=NAME", Refine: pyRefineEnvironment},
		{Names: "workspace", Does: action.Inspect, Note: noteUsage, Sub: []Command{
			{Names: "list dir metadata", Does: action.Build, Note: "describes the workspace", Flags: "--package=NAME"},
		}},
		{Names: "tree export version", Does: action.Build, Note: "reads or updates the project's metadata", Style: OtherFlags, Flags: "-o=WRITE --output-file=WRITE", Operands: "NAME..."},
		{Names: "publish", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "-t=SECRET --token=SECRET -p=SECRET --password=SECRET", Operands: "USE..."},
		{Names: "auth", Does: action.Cloud, Traits: action.Secret, Note: noteSignsIn, Style: OtherFlags, Flags: "-t=SECRET --token=SECRET --password=SECRET", Operands: "NAME..."},
		{Names: "help", Does: action.Inspect, Note: noteUsage, Operands: "TEXT..."},
		{Names: "cache", Does: action.Inspect, Note: noteUsage, Sub: pyCacheCommands},
		{Names: "tool", Does: action.Inspect, Note: noteUsage, Sub: []Command{
			{Names: "run", Does: action.Meta, Note: noteWraps, Flags: uvRunFlags + " --from=NAME", Operands: "COMMAND", Refine: pyRefineToolRun},
			{Names: "list dir", Does: action.Inspect, Note: noteShowsSetup, Style: OtherFlags},
			{Names: "install upgrade uninstall update-shell", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME..."},
		}},
		{Names: "python", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
			{Names: "list find dir", Does: action.Inspect, Note: noteShowsSetup, Operands: "NAME"},
			{Names: "pin", Does: action.Packages, Note: "picks the project's version of Python", Operands: "NAME", When: []Variant{{Flags: "--global", Traits: action.ChangesMachine, Note: noteReconfigures}}},
			{Names: "install uninstall upgrade update-shell", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Operands: "NAME..."},
		}},
		{Names: "self", Does: action.Inspect, Note: noteUsage, Sub: []Command{
			{Names: "version", Does: action.Inspect, Note: noteVersion, Flags: "--short --output-format=TEXT"},
			{Names: "update", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Operands: "NAME"},
		}},
	}},
	{Names: "uvx", Does: action.Meta, Note: noteWraps, Flags: uvFlags + " " + uvRunFlags + " --from=NAME", Operands: "COMMAND", Refine: pyRefineToolRun},
	{Names: "pipx", Does: action.Inspect, Note: noteUsage, Flags: "-q --quiet -v --verbose", Sub: []Command{
		{Names: "run", Does: action.Meta, Note: noteWraps, Flags: "--spec=NAME --python=NAME --no-cache", Operands: "COMMAND", Refine: pyRefineToolRun},
		{Names: "list environment", Does: action.Inspect, Note: noteShowsSetup, Style: OtherFlags},
		{Names: "install install-all inject uninject upgrade upgrade-all uninstall uninstall-all reinstall reinstall-all ensurepath runpip", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide,
			Style: OtherFlags, Operands: "NAME..."},
	}},
	{Names: "poetry pdm pipenv rye", Does: action.Inspect, Note: noteUsage, Flags: "-V -q --quiet -v --verbose -n --no-interaction --no-ansi --no-cache --venv --where --py -C=DIR --directory=DIR -P=LOAD --project=LOAD", Sub: []Command{
		{Names: "run", Does: action.Meta, Note: noteWraps, Operands: "COMMAND", Refine: pyRefineManagerRun},
		{Names: "install sync add remove uninstall update upgrade lock clean use", Does: action.Packages, Note: noteInstalls, Style: OtherFlags, Operands: "NAME...", Refine: pyRefineInstall,
			Flags: "-r=LOAD -G=NAME --group=NAME -E=NAME --extras=NAME -i=NAME --index=NAME --system --global"},
		{Names: "show list graph info about check verify requirements debug", Does: action.Inspect, Note: noteListsDeps, Style: OtherFlags, Operands: "NAME..."},
		{Names: "search outdated", Does: action.Fetch, Note: noteLooksUp, Operands: "NAME...", Refine: refineLookup},
		{Names: "build", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Flags: "-f=TEXT --format=TEXT -o=WRITETREE --output=WRITETREE -d=WRITETREE --dest=WRITETREE --clean --no-clean", Refine: pyRefineManagerBuild},
		{Names: "export version", Does: action.Build, Note: "reads or updates the project's metadata", Style: OtherFlags, Flags: "-o=WRITE --output=WRITE", Operands: "NAME...",
			When: []Variant{{Flags: "--with-credentials", Traits: action.Secret, Note: noteShowsSecrets}}},
		{Names: "init new", Does: action.Build, Note: noteScaffolds, Style: OtherFlags, Operands: "USE...", Refine: refineLookup},
		{Names: "publish", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "-p=SECRET -P=SECRET --password=SECRET --token=SECRET", Operands: "NAME..."},
		{Names: "self python", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME...", Sub: []Command{
			{Names: "show list", Does: action.Inspect, Note: noteShowsSetup, Operands: "NAME"}}},
		{Names: "help", Does: action.Inspect, Note: noteUsage, Operands: "TEXT..."},
		{Names: "config", Does: action.Packages, Traits: action.ChangesMachine, Note: noteReconfigures, Style: OtherFlags, Operands: "NAME SECRET...", Refine: poetryRefineConfig, When: []Variant{
			{Flags: "--list", Does: action.Inspect, Note: noteShowsSetup},
			{Flags: "--local", Does: action.Packages, Note: "changes its settings for this project"},
		}},
		{Names: "env venv", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
			{Names: "info list activate", Does: action.Inspect, Note: noteShowsSetup},
			{Names: "use create remove", Does: action.Packages, Note: "changes the project's Python environment", Operands: "LOAD..."},
		}},
		{Names: "cache", Does: action.Inspect, Note: noteUsage, Sub: pyCacheCommands},
	}},
	{Names: "hatch flit maturin", Does: action.Inspect, Note: noteUsage, Flags: "-q -v --verbose -e=NAME --env=NAME --no-color --config=LOAD", Sub: []Command{
		{Names: "run", Does: action.Meta, Note: noteWraps, Operands: "COMMAND", Refine: pyRefineManagerRun},
		{Names: "test", Does: action.Test, Note: noteTests, Style: OtherFlags, Flags: "-k=TEXT -m=TEXT", Operands: "LOAD..."},
		{Names: "build sdist clean fmt version", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Flags: "-o=WRITETREE --out=WRITETREE", Operands: "USE..."},
		{Names: "develop install", Does: action.Packages, Note: "installs the project into the Python environment", Style: OtherFlags, Operands: "NAME..."},
		{Names: "status dep project", Does: action.Inspect, Note: noteListsDeps, Style: OtherFlags, Operands: "NAME..."},
		{Names: "env", Does: action.Inspect, Note: noteUsage, Sub: []Command{
			{Names: "show find", Does: action.Inspect, Note: noteShowsSetup, Style: OtherFlags, Operands: "NAME..."},
			{Names: "create remove prune", Does: action.Packages, Note: "changes the project's Python environment", Operands: "NAME"},
		}},
		{Names: "publish upload", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "-a=SECRET --auth=SECRET -p=SECRET --password=SECRET", Operands: "USE..."},
	}},
	{Names: "twine", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
		{Names: "check", Does: action.Build, Note: "checks a built package", Operands: "USE..."},
		{Names: "upload register", Does: action.Publish, Note: notePublishes, Flags: "-p=SECRET --password=SECRET -u=NAME -r=NAME --repository=NAME --repository-url=HOST", Operands: "USE..."},
	}},
	{Names: "virtualenv", Does: action.Build, Note: "creates a Python environment", Style: OtherFlags, Flags: "-p=NAME --python=NAME", Operands: "WRITETREE", When: pyClearsEnvironment, Refine: pyRefineEnvironment},
	{Names: "conda mamba micromamba", Does: action.Inspect, Note: noteUsage, Flags: "-V -q --quiet -y --yes -v --json -n=NAME --name=NAME -p=USE --prefix=USE", Sub: []Command{
		{Names: "run", Does: action.Meta, Note: "runs a command in a conda environment", Flags: "--no-capture-output --live-stream --cwd=DIR", Operands: "COMMAND"},
		{Names: "activate deactivate", Does: action.Meta, Note: "picks a conda environment for this shell", Operands: "USE"},
		{Names: "list info", Does: action.Inspect, Note: noteShowsSetup, Style: OtherFlags, Operands: "TEXT"},
		{Names: "search repoquery", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Operands: "NAME...", Refine: refineLookup},
		{Names: "install create update upgrade remove uninstall", Does: action.Packages, Note: "changes a conda environment", Style: OtherFlags, Flags: "-c=NAME --channel=NAME -f=LOAD --file=LOAD --all", Operands: "NAME...", Refine: condaRefineInstall},
		{Names: "clean", Does: action.Packages, Note: noteClearsCache, Style: OtherFlags},
		{Names: "init config self-update", Does: action.Packages, Traits: action.ChangesMachine, Note: noteReconfigures, Style: OtherFlags, Operands: "NAME...",
			When: []Variant{{Flags: "--show --show-sources --get", Does: action.Inspect, Note: noteShowsSetup}}},
		{Names: "env", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Sub: []Command{
			{Names: "list", Does: action.Inspect, Note: noteShowsSetup},
			{Names: "export", Does: action.Build, Note: noteListsDeps, Flags: "-f=WRITE --file=WRITE"},
			{Names: "create update", Does: action.Packages, Note: "changes a conda environment", Flags: "-f=NAME --file=NAME", Refine: condaRefineFile},
			{Names: "remove", Does: action.Packages, Traits: action.ChangesMachine, Note: "deletes a conda environment"},
		}},
	}},
	{Names: "pyenv rbenv nodenv goenv", Does: action.Inspect, Note: noteUsage, Sub: []Command{
		{Names: "version versions version-name which whence prefix root shims commands init", Does: action.Inspect, Note: noteShowsSetup, Flags: "--bare --path", Operands: "NAME..."},
		{Names: "shell rehash", Does: action.Meta, Note: "picks a version for this shell", Operands: "NAME..."},
		{Names: "local", Does: action.Build, Note: "shows or picks the project's version", Operands: "NAME..."},
		{Names: "exec", Does: action.Meta, Note: noteWraps, Operands: "COMMAND"},
		{Names: "install uninstall global virtualenv", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME...",
			When: []Variant{{Flags: "-l --list", Does: action.Inspect, Note: "lists the versions on offer"}}},
	}},
}}

// pyRefineEnvironment judges the interpreter and the indexes that flags choose.
func pyRefineEnvironment(c *Call) {
	takeRegistries(c, pyIndexFlags)
	for _, python := range c.Values("-p --python") {
		if strings.Contains(python, "/") && !strings.HasPrefix(python, "/usr/") && !strings.HasPrefix(python, "/opt/homebrew/") || !word.Bounded(python) || strings.Contains(python, "..") {
			c.Touch(action.Load, python)
		}
	}
}

func pyRefineInstall(c *Call) {
	pyRefineEnvironment(c)
	takePackages(c, append(c.Values("-e --editable"), c.Operands...))
	for _, list := range c.Values("-r --requirement --requirements -c --constraint") {
		if strings.Contains(list, "://") {
			takePackages(c, []string{list})
		}
	}
	if c.Has("--user --system --break-system-packages --global") {
		c.Also(action.ChangesMachine, noteMachineWide)
	}
}

func pyRefineLookup(c *Call) {
	refineLookup(c)
	pyRefineEnvironment(c)
}

func uvRefineBuild(c *Call) {
	pyRefineEnvironment(c)
	if folder := c.Value("-o --out-dir"); folder != "" && c.Has("--clear") {
		c.Touch(action.DeleteTree, folder)
	}
}

// pyRefineManagerBuild notes that poetry empties its output folder when asked, and pdm unless asked not to.
func pyRefineManagerBuild(c *Call) {
	if c.Has("--clean") || c.Argv[0] == "pdm" && !c.Has("--no-clean") {
		for _, folder := range c.Values("-o --output -d --dest") {
			c.Touch(action.DeleteTree, folder)
		}
	}
}

func poetryRefineConfig(c *Call) {
	if c.Argv[0] != "poetry" || len(c.Operands) == 0 {
		return
	}
	// Credentials go to the keyring even with --local.
	if section, _, _ := strings.Cut(c.Operands[0], "."); hasField("http-basic pypi-token", section) || !word.Known(section) {
		c.Also(action.Secret, noteSignsIn)
	} else if len(c.Argv) == 3 && word.Known(c.Operands[0]) {
		c.Is(action.Inspect, 0, noteShowsSetup)
	}
}

func uvRefineRun(c *Call) {
	argv := takeCommand(c)
	switch {
	case len(argv) == 0:
	case strings.Contains(argv[0], "://"):
		c.Is(action.Unknown, action.RunsDownload|action.Online, "downloads a script and runs it")
	case c.Has("-m --module"):
		c.Run(Run{Argv: append([]string{"python", "-m"}, argv...)})
	case c.Has("-s --script") || strings.HasSuffix(word.Plain(argv[0]), ".py") || argv[0] == "-":
		c.Run(Run{Argv: append([]string{"python"}, argv...)})
	default:
		c.Run(Run{Argv: argv})
	}
	pyRefineExtras(c)
}

// pyRefineExtras judges the packages that uv adds for one run.
func pyRefineExtras(c *Call) {
	for _, list := range c.Values("-w --with --with-requirements") {
		for name := range strings.SplitSeq(list, ",") {
			if isLocalPath(name) {
				c.Touch(action.Load, name)
			} else if !hasField(pyTools, name) {
				c.Is(action.Packages, action.FetchesCode, noteFetchesCode)
			}
		}
	}
	pyRefineEnvironment(c)
}

// pyTools are the checkers so widely used that fetching one by its bare name
// is taken as running it.
const pyTools = "ruff black isort mypy pyright ty flake8 pylint pytest pytest-cov coverage tox nox codespell yamllint"

func pyRefineToolRun(c *Call) {
	argv := takeCommand(c)
	if len(argv) == 0 {
		return
	}
	if !hasField(pyTools, argv[0]) || c.Has("--from --spec") {
		c.Is(action.Unknown, action.FetchesCode|action.Online, noteFetchesCode)
	}
	if name, _, _ := strings.Cut(argv[0], "@"); name != "" && !strings.Contains(name, "/") {
		c.Run(Run{Argv: append([]string{name}, argv[1:]...)})
	}
	pyRefineExtras(c)
}

// pyRefineManagerRun tells a script of pdm, hatch, pipenv or rye from a program.
func pyRefineManagerRun(c *Call) {
	argv := takeCommand(c)
	if len(argv) == 0 {
		return
	}
	file := "pyproject.toml"
	if c.Argv[0] == "pipenv" {
		file = "Pipfile"
	}
	dir, text := findUpwards(c, file)
	plan := tasks.PythonScript(text, c.Argv[0], argv[0], argv[1:])
	if plan.Missing && (c.Argv[0] == "poetry" || !hasField("test tests lint fmt format check typecheck cov", argv[0][strings.LastIndexByte(argv[0], ':')+1:])) {
		c.Run(Run{Argv: argv})
		return
	}
	runTasks(c, argv[:1], plan, dir)
	takeToolArguments(c, argv[1:])
}

func condaRefineInstall(c *Call) {
	takePackages(c, c.Operands)
	for _, channel := range c.Values("-c --channel") {
		if !hasField("conda-forge defaults bioconda pytorch nvidia", channel) {
			c.Also(action.FetchesCode, "takes code from a channel named on the command line")
		}
	}
	if c.Value("-n --name") == "base" || c.Has("--all") && hasField("remove uninstall", c.Subcommands[0]) {
		c.Also(action.ChangesMachine, noteMachineWide)
	}
}

func condaRefineFile(c *Call) { takePackages(c, c.Values("-f --file")) }
