// Package patch reads the apply_patch format, which reaches us both as a tool's
// input and through the shell.
package patch

import "strings"

// A Change is what a patch does to one file. To belongs to Move.
type Change struct{ Kind, Path, To string }

// The kinds of change, spelt as the kinds of operation in package core are.
const (
	Write  = "write"
	Edit   = "edit"
	Delete = "delete"
	Move   = "move"
)

// Parse returns what a patch does to each file. A header that it does not know
// becomes the zero Change.
//
// Clients differ in how much space they accept around a header, so any line
// that could be one counts: a file too many costs a question at worst.
func Parse(patch string) []Change {
	var changes []Change
	for line := range strings.Lines(patch) {
		header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if !ok {
			continue
		}
		verb, path, _ := strings.Cut(header, ":")
		path = strings.TrimSpace(path)
		last := len(changes) - 1
		switch {
		case verb == "Begin Patch" || verb == "End Patch" || verb == "End of File":
		case verb == "Add File" && path != "":
			changes = append(changes, Change{Kind: Write, Path: path})
		case verb == "Update File" && path != "":
			changes = append(changes, Change{Kind: Edit, Path: path})
		case verb == "Delete File" && path != "":
			changes = append(changes, Change{Kind: Delete, Path: path})
		case verb == "Move to" && path != "" && last >= 0:
			changes = append(changes, Change{Kind: Move, Path: changes[last].Path, To: path})
		case line[0] == ' ':
			// A line of context that happens to start with stars.
		default:
			changes = append(changes, Change{})
		}
	}
	return changes
}
