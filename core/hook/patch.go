package hook

import (
	"strings"

	"leastgrant.example/leastgrant/core"
)

// ParsePatch returns what a patch in the apply_patch format does to each file.
// A header that it does not know becomes an operation of unknown kind.
//
// Clients differ in how much space they accept around a header, so any line
// that could be one counts: a file too many costs a question at worst.
func ParsePatch(patch string) []core.Operation {
	var operations []core.Operation
	for line := range strings.Lines(patch) {
		header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if !ok {
			continue
		}
		verb, path, _ := strings.Cut(header, ":")
		path = strings.TrimSpace(path)
		last := len(operations) - 1
		switch {
		case verb == "Begin Patch" || verb == "End Patch" || verb == "End of File":
		case verb == "Add File" && path != "":
			operations = append(operations, core.Operation{Kind: core.Write, Path: path})
		case verb == "Update File" && path != "":
			operations = append(operations, core.Operation{Kind: core.Edit, Path: path})
		case verb == "Delete File" && path != "":
			operations = append(operations, core.Operation{Kind: core.Delete, Path: path})
		case verb == "Move to" && path != "" && last >= 0:
			operations = append(operations, core.Operation{Kind: core.Move, Path: operations[last].Path, To: path})
		case line[0] == ' ':
			// A line of context that happens to start with stars.
		default:
			operations = append(operations, core.Operation{})
		}
	}
	return operations
}
