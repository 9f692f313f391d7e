//go:build live

package live

import (
	"strings"
	"testing"

	"leastgrant.example/leastgrant/core/agent"
)

// Each case changes the start of the file that holds the hook. Doctor must
// find a fault exactly where the real client no longer runs the hook.
func TestDoctorAgreesWithTheClientsOnSettings(t *testing.T) {
	claude := func(w *world) (client, step, []string) {
		return claudeCode(w), claudeBash("touch made"), headless("bypassPermissions")
	}
	codex := func(w *world) (client, step, []string) {
		return guardedCodex(w), codexShell("touch made"), codexBypass()
	}
	copilot := func(w *world) (client, step, []string) {
		return copilotCLI(w), copilotBash("touch made"), []string{"--yolo", "-p", "go"}
	}
	for _, k := range []struct {
		name           string
		client         func(*world) (client, step, []string)
		start, finding string
	}{
		{"claude-code with a mark", claude, "\ufeff{", ""},
		{"copilot with a mark", copilot, "\ufeff{", "settings-broken"},
		{"codex with a mark", codex, "\ufeff{", "settings-broken"},
		{"codex with a schema", codex, `{"$schema": "x",`, "settings-broken"},
		{"codex with a description", codex, `{"description": "x",`, ""},
	} {
		t.Run(k.name, func(t *testing.T) {
			w := newWorld(t)
			c, touch, args := k.client(w)
			w.install(c, agent.Setup{})
			w.write("~/.leastgrant/config.json", `{"rules": [{"effect": "deny", "match": "touch made"}]}`)
			file := "~" + strings.TrimPrefix(c.agent.Hooks.Files(agent.Place{Home: w.home})[0], w.home)
			w.write(file, strings.Replace(w.read(file), "{", k.start, 1))
			w.wantFindings(c, k.finding)
			w.play(c, []step{touch}, args...)
			w.checkFiles([]string{"made"}, k.finding != "")
		})
	}
}
