package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
)

// skill returns an operation for each file that the name could stand for. The
// shell commands inside a skill run without a hook being told, so the engine
// has to read them now.
func (s session) skill(name, cwd string) []core.Operation {
	name = strings.TrimPrefix(strings.TrimSpace(name), "/")
	if name == "" || strings.Contains(name, "..") {
		return nil
	}
	folders := []string{s.folder()}
	for _, dir := range [...]string{s.start, cwd} {
		for ; filepath.IsAbs(dir) && dir != s.home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if folder := filepath.Join(dir, ".claude"); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	var files []string
	for _, folder := range folders {
		files = append(files, skillFiles(folder, name)...)
	}
	plugin, inPlugin, qualified := strings.Cut(name, ":")
	if !qualified {
		plugin, inPlugin = "*", name
	}
	// A plugin lies in cache/MARKETPLACE/PLUGIN/VERSION.
	for _, version := range agent.Glob(filepath.Join(s.folder(), "plugins", "cache"), "*/"+plugin+"/*") {
		files = append(files, skillFiles(version, inPlugin)...)
	}

	var operations []core.Operation
	for _, file := range files {
		if _, err := os.Stat(file); err == nil {
			operations = append(operations, core.Operation{Kind: core.Skill, Name: name, Path: file})
		}
	}
	if operations == nil { // it may be one that Claude Code itself brings
		return []core.Operation{{Kind: core.Skill, Name: name}}
	}
	return operations
}

func skillFiles(folder, name string) []string {
	return []string{
		filepath.Join(folder, "skills", name, "SKILL.md"),
		filepath.Join(folder, "commands", strings.ReplaceAll(name, ":", "/")+".md"),
	}
}
