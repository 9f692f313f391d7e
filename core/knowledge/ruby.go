package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
)

var rubyModule = Module{Describe: "Ruby's package managers, task runners and checkers", Programs: []Command{
	{Names: "bundle bundler", Does: action.Packages, Note: noteInstalls, Style: ProjectCopy, Flags: "--verbose --quiet --no-color --gemfile=LOAD -j=TEXT --jobs=TEXT --retry=TEXT",
		When: []Variant{{Flags: "-v", Does: action.Inspect, Note: noteVersion}}, Sub: []Command{
			{Names: "exec e", Does: action.Meta, Note: noteWraps, Operands: "COMMAND", Refine: jsRefineLocalExec},
			{Names: "install i update add remove lock cache package pristine binstubs", Does: action.Packages, Note: noteInstalls, Style: OtherFlags, Flags: "--lockfile=WRITE --binstubs=?WRITETREE --path=WRITETREE -s=NAME --source=NAME", Operands: "NAME...", Refine: rubyRefineSources,
				When: []Variant{
					{Flags: "--git=HOST --github=NAME", Traits: action.FetchesCode, Note: "adds code from a source named on the command line"},
					{Flags: "--system", Traits: action.ChangesMachine, Note: noteMachineWide},
				}},
			{Names: "clean", Does: action.Packages, Note: "removes the gems that the project no longer uses", Flags: "--dry-run",
				When: []Variant{{Flags: "--force", Traits: action.ChangesMachine, Note: "removes every gem on this machine that the project does not use"}}},
			{Names: "list show info check platform version doctor", Does: action.Build, Note: noteListsDeps, Style: OtherFlags, Operands: "NAME..."},
			{Names: "outdated audit", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Operands: "NAME..."},
			{Names: "init gem", Does: action.Build, Note: noteScaffolds, Style: OtherFlags, Flags: "-e=CODE --edit=CODE", Operands: "WRITETREE"},
			{Names: "config", Does: action.Packages, Traits: action.ChangesMachine, Note: noteReconfigures, Flags: "--global", Operands: "NAME SECRET...",
				When: []Variant{{Flags: "--local", Does: action.Packages, Note: "changes its settings for this project"}},
				Sub:  []Command{{Names: "list get", Does: action.Inspect, Traits: action.Secret, Note: noteShowsSecrets, Operands: "NAME"}}},
		}},
	{Names: "gem", Does: action.Inspect, Note: noteUsage, Flags: "-v", Sub: []Command{
		{Names: "list contents which env environment specification dependency stale help", Does: action.Inspect, Note: noteShowsSetup, Style: OtherFlags, Flags: "-s=CODE --source=CODE", Operands: "NAME..."},
		{Names: "search info outdated", Does: action.Fetch, Note: noteLooksUp, Style: OtherFlags, Flags: "-s=HOST --source=HOST", Operands: "NAME...", Refine: refineLookup},
		{Names: "build", Does: action.Build, Note: "packs the project into an archive", Style: OtherFlags, Flags: "-o=WRITE --output=WRITE -C=DIR", Operands: "LOAD"},
		{Names: "install i uninstall update cleanup pristine sources", Does: action.Packages, Traits: action.ChangesMachine, Note: noteMachineWide, Style: OtherFlags, Operands: "NAME..."},
		{Names: "exec", Does: action.Unknown, Traits: action.FetchesCode | action.Online, Note: noteFetchesCode, Style: OtherFlags, Operands: "NAME..."},
		{Names: "push yank owner", Does: action.Publish, Note: notePublishes, Style: OtherFlags, Flags: "--otp=SECRET", Operands: "NAME..."},
		{Names: "signin signout", Does: action.Cloud, Traits: action.Secret, Note: noteSignsIn, Style: OtherFlags},
	}},
	{Names: "rake", Does: action.Test, Note: "runs the project's default task, which by custom is its tests", Style: ProjectCopy, Operands: "NAME...", Refine: rakeRefine,
		Flags: "-t --trace -q --quiet -s --silent -v --verbose -j=?TEXT -C=DIR -f=LOAD --rakefile=LOAD -r=LOAD --require=LOAD -I=LOAD -e=CODE -E=CODE -p=CODE",
		When:  []Variant{{Flags: "-T --tasks -D --describe -P --prereqs -A -n --dry-run", Does: action.Build, Note: "lists the project's tasks"}}},
	{Names: "rails", Does: action.Inspect, Note: noteUsage, Style: ProjectCopy | OtherFlags, Flags: "-e=NAME --environment=NAME", Operands: "NAME...", Refine: railsRefine, Sub: []Command{
		{Names: "test t", Does: action.Test, Note: noteTests, Flags: "-n=TEXT --name=TEXT", Operands: "LOAD..."},
		{Names: "routes about stats notes middleware initializers version", Does: action.Build, Note: "describes the application", Operands: "NAME..."},
		{Names: "generate g destroy d", Does: action.Build, Note: "writes or removes generated files in the project", Operands: "NAME..."},
		{Names: "new", Does: action.Packages, Note: noteScaffolds, Flags: "-m=CODE --template=CODE -d=TEXT", Operands: "WRITETREE"},
		{Names: "server s", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Flags: "-p=TEXT -b=TEXT -c=LOAD"},
		{Names: "console c dbconsole db runner r", Does: action.Unknown, Note: "runs code against the project's database", Operands: "TEXT..."},
		{Names: "credentials:* secrets:* encrypted:*", Does: action.Inspect, Traits: action.Secret, Note: "shows or changes the project's stored secrets", Operands: "NAME..."},
	}},
	{Names: "rspec cucumber", Does: action.Test, Note: noteTests, Style: OtherFlags | ProjectCopy, Operands: "LOAD...",
		Flags: "-r=LOAD --require=LOAD -I=LOAD -O=LOAD --options=LOAD -e=TEXT --example=TEXT -E=TEXT -t=TEXT --tag=TEXT -f=TEXT --format=TEXT -o=WRITE --out=WRITE"},
	{Names: "rubocop standardrb brakeman reek erb_lint", Does: action.Build, Note: noteLints, Style: OtherFlags | ProjectCopy, Operands: "USE...",
		Flags: "-r=LOAD --require=LOAD --plugin=LOAD -c=LOAD --config=LOAD -o=WRITE --out=WRITE --output=WRITE --only=TEXT --except=TEXT"},
	{Names: "jekyll", Does: action.Inspect, Note: noteUsage, Style: OtherFlags, Flags: "-s=LOAD --source=LOAD -d=WRITETREE --destination=WRITETREE -p=LOAD --plugins=LOAD --config=LOAD -b=TEXT --baseurl=TEXT -P=TEXT --port=TEXT", Sub: []Command{
		{Names: "build b", Does: action.Build, Note: "builds the project's site", Refine: jekyllRefine},
		{Names: "doctor", Does: action.Build, Note: "checks the project's site"},
		{Names: "serve s", Does: action.ProjectCode, Traits: action.Online, Note: noteServes, Refine: jekyllRefine},
	}},
}}

func rubyRefineSources(c *Call) { takeRegistries(c, "-s --source") }

func railsRefine(c *Call) {
	if len(c.Subcommands) == 0 {
		rakeRefine(c)
	} else if c.Does == action.Unknown && railsInProduction(c) {
		c.Also(action.Production, "runs code against the production database")
	}
}

// railsInProduction allows for Rails completing "-e prod".
func railsInProduction(c *Call) bool {
	name := c.Value("-e --environment")
	return name != "" && strings.HasPrefix("production", name) || slices.Contains(c.Env, "RAILS_ENV=production")
}

func rakeRefine(c *Call) {
	if c.Does == action.Build {
		return
	}
	settings, names := splitSettings(c.Operands)
	for _, setting := range settings {
		takeTaskSetting(c, setting)
	}
	takeBuildSteps(c, names, func(task string) buildStep {
		name, _, _ := strings.Cut(task, "[")
		switch verb, isDatabase := strings.CutPrefix(name, "db:"); {
		case hasField("assets:precompile assets:clobber tmp:clear log:clear routes rubocop zeitwerk:check db:schema:dump", name):
			return buildStep{0, action.Build, 0, noteBuilds}
		case name == "app:template":
			return buildStep{5, action.Unknown, action.Online, "runs a template, which may be any file or address"}
		case !isDatabase:
			return buildStepNamed(name)
		case strings.HasPrefix(verb, "test:"):
			return buildStep{1, action.Test, 0, "prepares the tests' own database"}
		case hasField("migrate:status version", verb):
			return buildStep{2, action.Query, 0, "lists the migrations that the database has had"}
		case strings.Contains(verb, "drop") || strings.Contains(verb, "reset") || strings.Contains(verb, "purge") || strings.Contains(verb, "truncate") ||
			strings.Contains(verb, ":load") || strings.Contains(verb, "replant") || strings.HasPrefix(verb, "setup"):
			return buildStep{7, action.Database, action.Wipes, "erases everything in the project's database"}
		case strings.Contains(verb, "rollback") || strings.Contains(verb, "down") || strings.Contains(verb, "redo") ||
			// Given a version that is behind the database, a migration goes back.
			slices.Contains(settings, "VERSION=0") || verb == "migrate" && slices.ContainsFunc(settings, func(s string) bool { return strings.HasPrefix(s, "VERSION=") }):
			return buildStep{6, action.Database, action.Irreversible, "undoes a migration, which can drop data"}
		default:
			return buildStep{4, action.Database, 0, "changes the project's database"}
		}
	})
	migrationEnvironment(c, slices.Concat(c.Env, settings))
	if c.Does == action.Database && railsInProduction(c) {
		c.Also(action.Production, "changes the production database")
	}
}

// jekyllRefine notes that a build deletes whatever else is in its destination.
// Naming the usual one is the same as naming none.
func jekyllRefine(c *Call) {
	for _, folder := range c.Values("-d --destination") {
		if !hasField("_site _site/ ./_site ./_site/", folder) {
			c.Touch(action.DeleteTree, folder)
		}
	}
}
