package core

// A Bundle grants a kind of work by capability, so it needs no history.
type Bundle struct {
	Name        string `json:"name"`
	Default     bool   `json:"default"`
	Description string `json:"description"`
}

// Bundles returns every bundle, those granted by default first.
func Bundles() []Bundle {
	return []Bundle{
		{"read", true, "read and search the project and temporary folders, inspect the machine, and keep the agent's own notes"},
		{"edit", true, "create, change and move files there, and delete named files and build output"},
		{"build", true, "build, test, lint and format, which runs the project's own code"},
		{"git-read", true, "read git history, fetch, and make read-only queries of a forge"},
		{"git-local", true, "add, commit, branch, switch, stash, merge, rebase and pull"},
		{"project-code", false, "run the project's own scripts and binaries unread, and make requests to this machine"},
		{"deps", false, "install dependencies into the project"},
		{"read-outside", false, "read files outside the project, other than secrets"},
		{"web", false, "search the web and fetch pages, when the request carries no local data"},
		{"share", false, "push a side branch without force, and open or comment on pull requests and issues"},
		{"mcp-read", false, "call MCP tools whose names say that they only read (a heuristic)"},
	}
}
