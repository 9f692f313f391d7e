package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"leastgrant.example/leastgrant/core/config"
)

// A commandLine is the arguments, sorted out. The library wants each flag
// between its command and the operands; people put them anywhere.
type commandLine struct {
	command  *cli.Command
	path     []string
	flags    []string
	operands []string
	help     bool
}

// readLine sorts out args. A command with SkipFlagParsing gets all that follows
// its name as it is.
func readLine(root *cli.Command, args []string) (commandLine, error) {
	line := commandLine{command: root}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case (arg == "--help" || arg == "-h") && (!line.command.SkipFlagParsing || len(line.operands) == 0):
			line.help = true
		case line.command.SkipFlagParsing:
			line.operands = append(line.operands, arg)
		case arg == "--":
			line.operands = append(line.operands, args[i+1:]...)
			return line, nil
		case strings.HasPrefix(arg, "-") && name != "" && !strings.Contains(name, " "):
			flag := findFlag(line.command, name)
			if flag == nil {
				return line, line.unknownFlag(arg, name, args[i:])
			}
			line.flags = append(line.flags, arg)
			if takesValue(flag) && !hasValue {
				if i++; i == len(args) {
					return line, usagef("%s needs a value", arg)
				}
				line.flags = append(line.flags, args[i])
			}
		case arg == "help" && line.command == root:
			line.help = true
		case len(line.operands) == 0 && len(line.command.Subcommands) > 0:
			sub := line.command.Command(arg)
			if sub == nil {
				return line, unknown("command", arg, commandNames(line.command))
			}
			line.command, line.path = sub, append(line.path, sub.Name)
		default:
			line.operands = append(line.operands, arg)
		}
	}
	return line, nil
}

func (l *commandLine) ordered() []string {
	if l.command.SkipFlagParsing {
		return slices.Concat([]string{"leastgrant"}, l.path, l.flags, l.operands)
	}
	return slices.Concat([]string{"leastgrant"}, l.path, l.flags, []string{"--"}, l.operands)
}

func (l *commandLine) unknownFlag(arg, name string, rest []string) error {
	err := unknown("flag", "--"+name, flagNames(l.command))
	err.message = strings.Replace(err.message, "--"+name, strings.SplitN(arg, "=", 2)[0], 1)
	// A lone word before the flag is likely the start of an unquoted command.
	if len(l.operands) > 0 && !strings.Contains(l.operands[0], " ") && strings.Contains(l.command.ArgsUsage, "COMMAND") {
		whole := strings.Join(slices.Concat(l.operands, rest), " ")
		return err.try("if it belongs to the command, put that in quotes:", append(l.path, whole)...)
	}
	return err
}

func unknown(what, word string, known []string) *usageError {
	return usagef("unknown %s %q; the nearest is %q", what, word, config.Nearest(word, known))
}

func findFlag(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

func flagNames(command *cli.Command) []string {
	names := []string{"--help"}
	for _, flag := range command.VisibleFlags() {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func commandNames(command *cli.Command) (names []string) {
	for _, sub := range command.VisibleCommands() {
		names = append(names, sub.Name)
	}
	return names
}
