package command

import (
	"cmp"
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/jsondoc"
)

var tools = []struct {
	name string
	kind core.Kind
}{
	{"Bash", core.Shell}, {"Read", core.Read}, {"Write", core.Write}, {"Edit", core.Edit}, {"Delete", core.Delete},
	{"Grep", core.Search}, {"Glob", core.List}, {"WebFetch", core.Fetch}, {"WebSearch", core.WebSearch},
	{"Task", core.Subagent}, {"Skill", core.Skill},
}

func toolNames() (names []string) {
	for _, tool := range tools {
		names = append(names, tool.name)
	}
	return names
}

func operationOf(tool, subject string) (core.Operation, error) {
	if parts := strings.SplitN(tool, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		arguments, err := jsondoc.Parse([]byte(cmp.Or(subject, "{}")))
		if err != nil || arguments.Kind() != jsondoc.Object {
			return core.Operation{}, usagef("an MCP tool's arguments must be a JSON object")
		}
		return core.Operation{Kind: core.MCP, Server: parts[1], Name: parts[2], Arguments: arguments.Raw()}, nil
	}
	var operation core.Operation
	for _, known := range tools {
		if strings.EqualFold(tool, known.name) || strings.EqualFold(tool, string(known.kind)) {
			operation.Kind = known.kind
		}
	}
	switch operation.Kind {
	case "":
		return operation, unknown("tool", tool, toolNames())
	case core.Shell:
		operation.Command, operation.Dialect = subject, core.Bash
	case core.Fetch:
		operation.URL = subject
	case core.Subagent, core.Skill:
		operation.Name = subject
	case core.WebSearch:
	default:
		operation.Path = subject
	}
	if strings.TrimSpace(subject) == "" {
		return operation, usagef("there is nothing to check").try("give it a command, such as:", "check", "git status")
	}
	return operation, nil
}

func shellRequest(dir, command string) core.Request {
	operation := core.Operation{Kind: core.Shell, Command: command, Dialect: core.Bash}
	return core.Request{Tool: "Bash", Start: dir, AgentChecks: true, Operations: []core.Operation{operation}}
}
