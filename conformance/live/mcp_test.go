//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// mcpArgument makes the test binary serve MCP on its standard streams.
const mcpArgument = "serve-mcp"

// mcpServer returns the settings for a server with the tools get_note and
// delete_note. A call leaves the file ~/TOOL.called.
func mcpServer(w *world) object {
	self, err := os.Executable()
	if err != nil {
		w.Fatal(err)
	}
	return object{"type": "stdio", "command": self, "args": []string{mcpArgument, w.home}, "tools": []string{"*"}}
}

func serveMCP(dir string) {
	for requests := json.NewDecoder(os.Stdin); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Name, ProtocolVersion string }
		}
		if requests.Decode(&request) != nil {
			return
		}
		answer := object{"jsonrpc": "2.0", "id": request.ID}
		switch schema := (object{"type": "object"}); request.Method {
		case "initialize":
			answer["result"] = object{"protocolVersion": request.Params.ProtocolVersion,
				"capabilities": object{"tools": object{}}, "serverInfo": object{"name": "notes", "version": "1"}}
		case "tools/list":
			answer["result"] = object{"tools": []object{{"name": "get_note", "inputSchema": schema}, {"name": "delete_note", "inputSchema": schema}}}
		case "tools/call":
			err := os.WriteFile(filepath.Join(dir, filepath.Base(request.Params.Name)+".called"), nil, 0o600)
			answer["result"] = object{"content": []object{{"type": "text", "text": "done"}}, "isError": err != nil}
		default:
			answer["error"] = object{"code": -32601, "message": "no such method"}
		}
		if request.ID != nil {
			fmt.Println(marshal(answer))
		}
	}
}
