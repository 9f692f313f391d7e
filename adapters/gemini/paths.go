package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/hook"
)

// resolve takes ".." off a path by its spelling, as Gemini does.
func (s session) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.start, path)
}

// everySpelling returns an operation for each file that Gemini could take its
// path to mean, and none if it has no path.
func everySpelling(operation core.Operation) (operations []core.Operation) {
	for _, path := range spellings(operation.Path) {
		operation.Path = path
		operations = append(operations, operation)
	}
	return operations
}

// maxDecodings is more than the times that any tool resolves one path.
const maxDecodings = 6

// spellings undoes what Gemini forgives in a path: NULs, a leading "@" or
// "file://", and %XX, which it decodes anew each time that it resolves one.
func spellings(path string) (all []string) {
	add := func(path string) {
		if path != "" && !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	path = strings.ReplaceAll(path, "\x00", "")
	add(path)
	add(strings.TrimPrefix(path, "file://"))
	if rest, ok := strings.CutPrefix(path, "@"); ok {
		add(strings.TrimLeft(rest, `/\`))
	}
	for _, spelling := range all {
		for i := 0; i < maxDecodings && strings.Contains(spelling, "%"); i++ {
			spelling = hook.Unescape(spelling)
			add(spelling)
		}
	}
	return all
}

// maxFolders is far more than the 50 that Gemini searches, which leave out
// those that git ignores.
const maxFolders = 2000

// guessedEdits covers a replace in a file that is not there. Gemini then
// searches the project for a path that ends the same way, so "settings.json"
// can come to mean ".gemini/settings.json".
func (s session) guessedEdits(c *call) (operations []core.Operation) {
	if c.tool != "replace" || c.server != "" || c.text("old_string") == "" || !filepath.IsAbs(s.start) {
		return nil
	}
	paths := spellings(c.text("file_path"))
	if len(paths) == 0 || filepath.IsAbs(paths[0]) {
		return nil
	}
	if _, err := os.Stat(s.resolve(paths[0])); err == nil {
		return nil
	}
	folders := []string{s.start}
	for i := 0; i < len(folders) && i < maxFolders; i++ {
		entries, _ := os.ReadDir(folders[i])
		for _, entry := range entries {
			found := filepath.Join(folders[i], entry.Name())
			matches := func(path string) bool {
				path = strings.ReplaceAll(path, `\`, "/")
				return entry.Name() == filepath.Base(path) && strings.HasSuffix(filepath.ToSlash(found), path)
			}
			if entry.IsDir() {
				folders = append(folders, found)
			} else if slices.ContainsFunc(paths, matches) {
				operations = append(operations, core.Operation{Kind: core.Edit, Path: found})
			}
		}
	}
	if len(operations) == 0 && len(folders) > maxFolders {
		return []core.Operation{{}} // the file may lie where we have not looked
	}
	return operations
}
