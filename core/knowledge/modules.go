package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
)

// modules lists every family. A program belongs to one of them.
var modules = []*Module{
	// What agents run most comes first, since the list is searched in order.
	&builtinsModule,
	&gitModule,
	&filesModule,
	&textModule,
	&searchModule,
	&textProgramsModule,
	&ghModule,
	&javascriptModule,
	&golangModule,

	// The shell and the system.
	&shellsModule,
	&wrapperModule,
	&terminalModule,
	&archiveModule,
	&mediaModule,
	&processModule,
	&inspectionModule,
	&adminModule,
	&systemPackagesModule,
	&keysModule,

	// Interpreters.
	&pythonInterpreterModule,
	&interpretersModule,

	// Version control, the network and coding agents.
	&glabModule,
	&curlModule,
	&networkModule,
	&sshModule,
	&vcsModule,
	&repoToolsModule,
	&agentsModule,
	&leastgrantModule,

	// Toolchains and task runners.
	&taskRunnersModule,
	&javascriptRunnersModule,
	&javascriptToolsModule,
	&pythonPackagingModule,
	&pythonToolsModule,
	&javascriptRuntimesModule,
	&devEnvironmentsModule,
	&rustModule,
	&jvmModule,
	&dotnetModule,
	&rubyModule,
	&phpModule,
	&nativeModule,
	&mobileModule,
	&languagesModule,
	&lintersModule,

	// Containers, clouds and databases.
	&containersModule,
	&kubernetesModule,
	&cloudModule,
	&infrastructureModule,
	&deployModule,
	&databasesModule,
	&migrationsModule,
}

// Register adds a module whose programs take precedence over those already
// known. Call it before judging anything: it is not safe for concurrent use.
func Register(module Module) {
	modules = slices.Insert(modules, 0, &module)
}

// Classify says what argv does. argv[0] is the program's base name, and any
// word may have holes. If no module knows the program, ok is false and the
// judgement is that of an unknown program, with the paths among its arguments.
func Classify(argv []string, ctx Context) (j Judgement, ok bool) {
	if program := findProgram(argv[0]); program != nil {
		return judge(program, argv, ctx), true
	}
	c := Call{}
	c.Is(action.Unknown, action.Opaque|action.Unread, "runs a program that LeastGrant does not know")
	for _, arg := range argv[1:] {
		if c.takeStray(arg); strings.Contains(arg, "://") {
			c.Traits |= action.Online
		}
	}
	return c.Judgement, false
}

// Knows reports whether a module describes the program with this base name,
// and whether a copy of it in the project is normal.
func Knows(name string) (known, projectCopy bool) {
	program := findProgram(name)
	return program != nil, program != nil && program.Style&ProjectCopy != 0
}

// Credentials returns the arguments of argv that its table marks as SECRET.
// It needs no surroundings, so it also serves for text that does not parse.
func Credentials(argv []string) []string {
	program := findProgram(argv[0])
	if program == nil {
		return nil
	}
	return judge(program, argv, Context{Files: noFiles{}}).Secrets
}

func findProgram(name string) *Command {
	for _, module := range modules {
		for i := range module.Programs {
			if hasField(module.Programs[i].Names, name) {
				return &module.Programs[i]
			}
		}
	}
	return nil
}

// noFiles is a file system in which nothing exists or can be placed.
type noFiles struct{}

func (noFiles) Place(path string) Place      { return Place{Path: path} }
func (noFiles) Read(string) (string, bool)   { return "", false }
func (noFiles) Home() string                 { return "" }
func (noFiles) Names(string) []string        { return nil }
func (noFiles) Repository(string) Repository { return Repository{} }
