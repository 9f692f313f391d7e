package hook

import (
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/jsondoc"
)

// MCPTool returns the operation of a tool named mcp__SERVER__TOOL, and nothing
// for any other name.
func MCPTool(tool string, input jsondoc.Value) []core.Operation {
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		if server, name, ok := strings.Cut(rest, "__"); ok {
			return []core.Operation{{Kind: core.MCP, Server: server, Name: name, Arguments: input.Raw()}}
		}
	}
	return nil
}
