package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/environ"
	"leastgrant.example/leastgrant/core/word"
)

var shellsModule = Module{Describe: "shells", Programs: []Command{
	{Names: "sh bash dash zsh ksh ash", Does: action.Meta, Note: "runs shell commands", Style: FlagsFirst,
		Flags:    "-c -s -l -e -u -x -v -f -n -i -E -C -o=NAME -O=NAME --verbose --noediting --login --noprofile --norc --no-rcs --posix --rcfile=LOAD --init-file=LOAD",
		Operands: "NAME...", Refine: refineShell},
	{Names: "fish csh tcsh nu xonsh elvish", Does: action.LocalCode, Note: "runs commands in a shell that LeastGrant cannot read",
		Style: FlagsFirst | OtherFlags, Flags: "-c=TEXT --command=TEXT", Operands: "LOAD TEXT...", Refine: refineForeignShell},
}}

func refineShell(c *Call) {
	for _, option := range c.Values("-o -O") {
		if !hasField(harmlessShellOptions, option) {
			c.Also(action.Disguised, "changes how the shell reads its commands")
		}
	}
	if c.Has("--rcfile --init-file") {
		c.Also(action.Disguised, "runs a start-up file of its own choosing")
	}
	if c.Has("-O") && c.Argv[0] != "bash" {
		c.Doubt("is given -O, which takes a value only in bash")
	}
	operands := c.Operands
	// "+n" undoes "-n", and more flags may follow it.
	if len(operands) > 0 && strings.HasPrefix(operands[0], "+") {
		c.Also(action.Disguised, "changes how the shell reads its commands")
	}
	fromStdin := c.Has("-s") || len(operands) == 0
	if len(operands) > 0 && !c.Has("-c") && hasField("- /dev/stdin", operands[0]) {
		fromStdin, operands = true, operands[1:]
	}
	switch {
	case c.Has("-n") && !c.Has("-i"):
		c.Is(action.ReadFiles, c.Traits, "checks a script's syntax without running it")
		if len(operands) > 0 && !c.Has("-c") {
			c.Take(Read, operands[0])
		}
	case c.Has("-c") && len(operands) > 0:
		c.Take(Text, operands[0])
		c.Run(Run{Shell: operands[0], Args: operands[min(2, len(operands)):], Dialect: c.Argv[0]})
	case !fromStdin:
		c.Run(Run{Script: operands[0], Args: operands[1:], Dialect: c.Argv[0]})
	case c.Stdin.Downloaded:
		c.Is(action.Unknown, action.RunsDownload|action.Disguised, "runs whatever the download returned, as a shell script")
	case c.Stdin.Text != "":
		c.Run(Run{Shell: c.Stdin.Text, Args: operands, Scope: Separately, Dialect: c.Argv[0]})
	case c.Stdin.Connected:
		c.Is(action.Unknown, action.Disguised, "runs whatever it is fed, as a shell script")
	default:
		startsSession(c)
	}
}

func refineForeignShell(c *Call) {
	switch {
	case c.Has("-c --command") || len(c.Operands) > 0:
	case c.Stdin.Downloaded:
		c.Also(action.RunsDownload, "runs whatever the download returned, as a script")
	case c.Stdin.Connected:
		c.Also(action.Disguised, "runs whatever it is fed, as a script")
	default:
		startsSession(c)
	}
}

// startsSession marks a shell or an interpreter that waits to be typed into.
func startsSession(c *Call) {
	c.Is(action.Unknown, c.Traits|action.Opaque|action.Session, "starts a session that runs whatever is typed into it")
}

// secretVariable reports whether a variable may hold a credential.
func secretVariable(name string) bool {
	return !word.Known(name) || strings.Contains(name, "*") || environ.HoldsSecret(name)
}
