package claudecode

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
	"leastgrant.example/leastgrant/core/config"
)

func rules(place agent.Place) ([]agent.Rule, error) {
	var found []agent.Rule
	var errs []error
	for _, scope := range place.Scopes() {
		for _, file := range settingsFiles(scope) {
			settings, err := agent.ReadSettings(file)
			errs = append(errs, err)
			for _, effect := range [...]config.Effect{config.Deny, config.Ask, config.Allow} {
				for text := range settings.Get("permissions", string(effect)).Items() {
					rule := agent.Rule{Effect: effect, Text: text.Text(), File: file, Project: scope.Project}
					rule.Kind, rule.Pattern = readRule(rule.Text, scope)
					found = append(found, rule)
				}
			}
		}
	}
	return found, errors.Join(errs...)
}

// readRule translates a rule of the form Tool or Tool(specifier).
func readRule(text string, place agent.Place) (core.Kind, string) {
	tool, specifier, limited := strings.Cut(strings.TrimSpace(text), "(")
	specifier, closed := strings.CutSuffix(specifier, ")")
	if limited && !closed {
		return "", ""
	}
	specifier = cmp.Or(strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(specifier), "*")
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok && tool != "WebFetch" {
		specifier = prefix + " *"
	}
	switch tool {
	case "Bash":
		return core.Shell, specifier
	case "Read", "Grep", "Glob":
		return core.Read, pathPattern(specifier, place)
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return core.Edit, pathPattern(specifier, place)
	case "WebFetch":
		return core.Fetch, strings.TrimPrefix(specifier, "domain:")
	case "WebSearch":
		return core.WebSearch, "*"
	case "Agent", "Task":
		return core.Subagent, specifier
	case "Skill":
		return core.Skill, strings.TrimSuffix(specifier, " *")
	}
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok && !limited {
		server, name, _ := strings.Cut(rest, "__")
		return core.MCP, server + "/" + cmp.Or(name, "*")
	}
	return "", ""
}

// pathPattern makes a path absolute. Two slashes start at the root, one starts
// where the settings belong, and a bare name matches at any depth.
func pathPattern(path string, place agent.Place) string {
	project := cmp.Or(filepath.ToSlash(place.Project), "**")
	switch {
	case path == "*":
		return path
	case strings.HasPrefix(path, "//"):
		return path[1:]
	case strings.HasPrefix(path, "~/"):
		return filepath.ToSlash(place.Home) + path[1:]
	case strings.HasPrefix(path, "/"):
		return filepath.ToSlash(cmp.Or(place.Project, folder(place.Home))) + path
	case !strings.Contains(path, "/") && place.Project != "":
		return project + "/**/" + path
	}
	return project + "/" + strings.TrimPrefix(path, "./")
}
