package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
)

const (
	jsConfigFlags = "-c=LOAD --config=LOAD"
	jestFlags     = jsConfigFlags + " -t=TEXT --testNamePattern=TEXT --testPathPattern=TEXT --testPathPatterns=TEXT --testPathIgnorePatterns=TEXT " +
		"--collectCoverageFrom=TEXT -w=TEXT --maxWorkers=TEXT --rootDir=LOAD --roots=LOAD --projects=LOAD --preset=LOAD --setupFiles=LOAD --setupFilesAfterEnv=LOAD " +
		"--globalSetup=LOAD --globalTeardown=LOAD --reporters=LOAD --runner=LOAD --testRunner=LOAD --testSequencer=LOAD --testResultsProcessor=LOAD --resolver=LOAD " +
		"--transform=CODE --env=LOAD --testEnvironment=LOAD --filter=LOAD --outputFile=WRITE --coverageDirectory=WRITETREE --cacheDirectory=WRITETREE"
	viteFlags = jsConfigFlags + " -m=TEXT --mode=TEXT --base=TEXT -l=TEXT --logLevel=TEXT --port=TEXT --outDir=WRITETREE"
)

var jsFrameworkCommands = []Command{
	{Names: "build b export generate prepare sync typegen analyze", Does: action.Build, Note: noteBuilds, Operands: "LOAD..."},
	{Names: "lint check typecheck", Does: action.Build, Note: noteLints, Operands: "USE..."},
	{Names: "test t e2e", Does: action.Test, Note: noteTests, Operands: "LOAD..."},
	{Names: "dev start serve s preview develop", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Operands: "LOAD..."},
	{Names: "info version", Does: action.Inspect, Note: noteShowsSetup},
	{Names: "deploy", Does: action.Publish, Traits: action.Production, Note: "deploys the site", Operands: "NAME..."},
	{Names: "add", Does: action.Packages, Traits: action.FetchesCode, Note: noteFetchesCode, Operands: "NAME..."},
}

var javascriptToolsModule = Module{Describe: "JavaScript compilers, bundlers, linters and test runners", Programs: []Command{
	{Names: "tsc tsgo vue-tsc", Does: action.Build, Note: "checks and compiles TypeScript", Style: OtherFlags, Operands: "USE...",
		Flags: "-p=USE --project=USE --outDir=WRITETREE --outdir=WRITETREE --outFile=WRITE --out=WRITE --declarationDir=WRITETREE --tsBuildInfoFile=WRITE --generateTrace=WRITETREE --declaration"},
	{Names: "svelte-check tsc-alias tsd publint attw type-coverage", Does: action.Build, Note: noteLints, Style: OtherFlags, Operands: "USE..."},
	{Names: "eslint eslint_d xo standard", Does: action.Build, Note: noteLints, Style: OtherFlags, Operands: "USE...",
		Flags: jsConfigFlags + " -f=LOAD --format=LOAD --parser=LOAD --plugin=LOAD --rulesdir=LOAD --resolve-plugins-relative-to=LOAD -o=WRITE --output-file=WRITE " +
			"--cache --cache-location=WRITE --cache-file=WRITE --suppressions-location=WRITE --rule=TEXT --ext=TEXT --ignore-pattern=TEXT --max-warnings=TEXT",
		When: []Variant{{Flags: "--init --inspect-config --mcp", Does: action.Unknown, Traits: action.FetchesCode, Note: noteFetchesCode}}},
	{Names: "biome", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Flags: "--config-path=LOAD --log-file=WRITE --reporter-file=WRITE --only=TEXT --skip=TEXT --stdin-file-path=TEXT", Sub: []Command{
		{Names: "check lint ci search", Does: action.Build, Note: noteLints, Operands: "USE..."},
		{Names: "format", Does: action.Build, Note: noteFormats, Operands: "USE..."},
		{Names: "init migrate", Does: action.Build, Note: "writes its settings for the project", Operands: "NAME"},
		{Names: "version rage explain", Does: action.Inspect, Note: noteShowsSetup, Operands: "TEXT"},
	}},
	{Names: "prettier oxfmt", Does: action.Build, Note: noteFormats, Style: OtherFlags, Operands: "USE...",
		Flags: "--config=LOAD --plugin=LOAD --cache --cache-location=WRITE --ignore-path=LIST --stdin-filepath=TEXT --parser=TEXT"},
	{Names: "oxlint stylelint markdownlint markdownlint-cli2 cspell knip madge depcheck depcruise jscpd commitlint sort-package-json", Does: action.Build, Note: noteLints, Style: OtherFlags, Operands: "USE...",
		Flags: jsConfigFlags + " -o=WRITE --output=WRITE --output-file=WRITE --output-to=WRITE --image=WRITE -r=LOAD --rules=LOAD --reporter=LOAD --preprocessor=LOAD --custom-formatter=LOAD --custom-syntax=LOAD"},

	{Names: "jest", Does: action.Test, Note: noteTests, Style: OtherFlags, Flags: jestFlags + " --coverage", Operands: "LOAD...", Refine: jestRefine},
	{Names: "vitest", Does: action.Test, Note: noteTests, Style: OtherFlags, Operands: "LOAD...",
		Flags: jsConfigFlags + " -t=TEXT --testNamePattern=TEXT -r=LOAD --root=LOAD --dir=LOAD --workspace=LOAD --reporter=LOAD --environment=LOAD --pool=LOAD --execArgv=CODE " +
			"--outputFile=WRITE --coverage --coverage.reportsDirectory=WRITETREE --exclude=TEXT --project=TEXT --diff=LOAD --attachmentsDir=WRITETREE",
		When: []Variant{{Flags: "--ui --api=?TEXT --inspect=?TEXT --inspectBrk=?TEXT", Traits: action.Online, Note: "runs the project's tests behind a local server"}}},
	{Names: "mocha _mocha ava tap uvu jasmine karma", Does: action.Test, Note: noteTests, Style: OtherFlags, Operands: "LOAD...",
		Flags: "--config=LOAD -r=LOAD --require=LOAD --import=LOAD --loader=LOAD --file=LOAD -R=LOAD --reporter=LOAD -g=TEXT --grep=TEXT -f=TEXT --fgrep=TEXT -m=TEXT --match=TEXT " +
			"-n=CODE --node-option=CODE --node-arguments=CODE --node-arg=CODE --before=LOAD --after=LOAD --output-file=WRITE"},
	{Names: "c8 nyc", Does: action.Test, Note: "measures which code a command runs", Operands: "COMMAND",
		Flags: "-r=LOAD --reporter=LOAD -o=WRITETREE --reports-dir=WRITETREE --report-dir=WRITETREE --temp-directory=WRITETREE --require=LOAD -a --all --check-coverage --100 --clean " +
			"--lines=TEXT --branches=TEXT --functions=TEXT --statements=TEXT -n=TEXT --include=TEXT -x=TEXT --exclude=TEXT --src=USE",
		Sub: []Command{{Names: "report check-coverage", Does: action.Test, Note: "reports which code the tests ran"}}},
	{Names: "playwright", Does: action.Inspect, Note: noteUsage, Flags: "-V", Sub: []Command{
		{Names: "test", Does: action.Test, Traits: action.Online, Note: "runs the project's tests in a browser", Style: OtherFlags, Operands: "LOAD...",
			Flags: jsConfigFlags + " -g=TEXT --grep=TEXT --grep-invert=TEXT --project=TEXT --reporter=LOAD --output=WRITETREE"},
		{Names: "merge-reports clear-cache", Does: action.Build, Note: "tidies the tests' output", Style: OtherFlags, Flags: jsConfigFlags + " --reporter=LOAD", Operands: "USE"},
		{Names: "show-report show-trace", Does: action.Process, Note: "opens a test report in a browser", Style: OtherFlags, Operands: "USE..."},
		{Names: "install uninstall", Does: action.Packages, Note: "downloads browsers for the project's tests", Flags: "--force --only-shell --no-shell --dry-run --list", Operands: "NAME...",
			When: []Variant{{Flags: "--with-deps", Traits: action.ChangesMachine, Note: noteMachineWide}}},
		{Names: "install-deps", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Operands: "NAME..."},
	}},
	{Names: "cypress", Does: action.Inspect, Note: noteUsage, Sub: []Command{
		{Names: "run open", Does: action.Test, Traits: action.Online, Note: "runs the project's tests in a browser", Style: OtherFlags, Operands: "USE...",
			Flags: "-C=LOAD --config-file=LOAD -P=LOAD --project=LOAD -s=LOAD --spec=LOAD -r=LOAD --reporter=LOAD -b=LOAD --browser=LOAD -c=TEXT --config=TEXT -e=TEXT --env=TEXT -k=SECRET --key=SECRET",
			When:  []Variant{{Flags: "--record", Traits: action.Sends, Note: "runs the tests and uploads a recording of them"}}},
		{Names: "verify info version", Does: action.Inspect, Note: noteShowsSetup},
		{Names: "install", Does: action.Packages, Note: "downloads a browser for the project's tests", Flags: "--force"},
	}},

	{Names: "vite", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Style: OtherFlags, Flags: viteFlags, Operands: "LOAD...", Sub: []Command{
		{Names: "build optimize", Does: action.Build, Note: noteBuilds, Operands: "LOAD..."},
	}},
	{Names: "next nuxt nuxi astro svelte-kit remix react-router react-scripts vue-cli-service ng nest gatsby docusaurus vitepress storybook parcel rsbuild", Does: action.ProjectCode, Traits: action.Online,
		Note: noteServes, Style: OtherFlags, Sub: jsFrameworkCommands,
		Flags: "--config=LOAD --config-dir=LOAD --root=LOAD -p=TEXT --port=TEXT -o=WRITETREE --outDir=WRITETREE --out-dir=WRITETREE --output-dir=WRITETREE --output-path=WRITETREE " +
			"--dist-dir=WRITETREE --output-file=WRITE -e=CODE --exec=CODE"},
	{Names: "webpack webpack-cli rspack", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "USE...",
		Flags: jsConfigFlags + " -o=WRITETREE --output-path=WRITETREE --json=?WRITE --env=TEXT --mode=TEXT",
		Sub:   []Command{{Names: "serve server s", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Operands: "USE..."}}},
	{Names: "esbuild", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "USE...", Flags: "--outfile=WRITE --outdir=WRITETREE --metafile=WRITE --define:*=TEXT --external:*=TEXT",
		When: []Variant{{Flags: "--serve=?TEXT --servedir=SEARCH", Does: action.ProjectCode, Traits: action.Online, Note: noteServes}}},
	{Names: "tsup tsdown unbuild bunchee", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "USE...",
		Flags: jsConfigFlags + " -d=WRITETREE --out-dir=WRITETREE --outDir=WRITETREE --onSuccess=SHELL --on-success=SHELL"},
	{Names: "rollup rolldown", Does: action.Build, Note: noteBuilds, Style: OtherFlags, Operands: "LOAD...",
		Flags: "-c=?LOAD --config=?LOAD -o=WRITE --file=WRITE -d=WRITETREE --dir=WRITETREE -p=CODE --plugin=CODE --configPlugin=LOAD --watch.*=CODE"},
	{Names: "babel swc terser postcss tailwindcss sass lessc", Does: action.Build, Note: "compiles the project's scripts or styles", Style: OtherFlags, Operands: "USE...",
		Flags: "--config=LOAD --config-file=LOAD --plugins=LOAD --presets=LOAD -u=LOAD --use=LOAD -o=WRITE --output=WRITE --out-file=WRITE -d=WRITETREE --out-dir=WRITETREE --dir=WRITETREE"},
	{Names: "typedoc jsdoc", Does: action.Build, Note: noteDocuments, Style: OtherFlags, Operands: "USE...",
		Flags: "-c=LOAD --options=LOAD --plugin=LOAD -t=LOAD --out=WRITETREE -d=WRITETREE --json=WRITE"},
	{Names: "graphql-codegen orval", Does: action.Build, Note: noteGenerates, Style: OtherFlags, Flags: jsConfigFlags + " -r=LOAD --require=LOAD -o=WRITETREE --output=WRITETREE", Operands: "USE..."},
	{Names: "tauri", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Flags: "-c=CODE --config=CODE -r=CODE --runner=CODE", Sub: []Command{
		{Names: "build bundle icon", Does: action.Build, Note: noteBuilds, Flags: "-o=WRITETREE --output=WRITETREE", Operands: "USE..."},
		{Names: "dev", Does: action.ProjectCode, Traits: action.Online, Note: noteRunsProject, Operands: "USE..."},
		{Names: "info", Does: action.Inspect, Note: noteShowsSetup},
	}},
}}

// jestRefine notices settings given as JSON, which can name code anywhere.
func jestRefine(c *Call) {
	if strings.HasPrefix(strings.TrimSpace(c.Value("-c --config")), "{") {
		c.Doubt("takes its settings from the command line")
	}
}
