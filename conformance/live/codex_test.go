//go:build live

package live

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"leastgrant.example/leastgrant/adapters/codex"
	"leastgrant.example/leastgrant/core/agent"
)

const (
	codexPrompt = "1. Yes"
	codexConfig = "~/.codex/config.toml"
)

func codexCLI(w *world) client {
	w.write(codexConfig, fmt.Sprintf("model = \"gpt-5.5\"\ncheck_for_update_on_startup = false\n[projects.%q]\ntrust_level = \"trusted\"\n", w.project))
	programs, _ := filepath.Glob(tool(w.T, "@openai/codex", "@openai/codex-PLATFORM/vendor") + "/*/bin/codex")
	if len(programs) != 1 {
		w.Fatalf("found %d Codex programs", len(programs))
	}
	// The model's address can only be given as a setting.
	w.write("~/bin/codex", "#!/bin/sh\nexec "+agent.QuotePOSIX(programs[0])+` -c model_provider=mock -c "model_providers.mock=`+
		`{name='mock',base_url='$MOCK_URL/v1',wire_api='responses',env_key='MOCK_KEY'}" "$@"`+"\n")
	return client{agent: codex.Agent(), program: w.path("~/bin/codex"), wire: openAIResponses,
		env: func(url string) []string { return []string{"MOCK_URL=" + url, "MOCK_KEY=" + madeUpKey} }}
}

// trustCodexHooks writes what Codex would if a person trusted each hook in a file.
func trustCodexHooks(w *world, file string) {
	var settings struct {
		Hooks map[string][]struct{ Hooks []object }
	}
	if err := json.Unmarshal([]byte(w.read(file)), &settings); err != nil {
		w.Fatal(err)
	}
	config := w.read(codexConfig)
	for event, groups := range settings.Hooks {
		event = strings.ToLower(regexp.MustCompile(`(.)([A-Z])`).ReplaceAllString(event, "${1}_$2"))
		for i, group := range groups {
			group.Hooks[0]["async"] = false
			text := strings.NewReplacer(`\u003e`, ">", `\u0026`, "&").Replace(marshal(object{"event_name": event, "hooks": group.Hooks}))
			config += fmt.Sprintf("[hooks.state.\"%s:%s:%d:0\"]\ntrusted_hash = \"sha256:%x\"\n", w.path(file), event, i, sha256.Sum256([]byte(text)))
		}
	}
	w.write(codexConfig, config)
}

func guardedCodex(w *world) client {
	c := codexCLI(w)
	w.install(c, agent.Setup{})
	trustCodexHooks(w, "~/.codex/hooks.json")
	return c
}

func codexShell(command string) step { return step{"exec_command", object{"cmd": command}} }

func codexUnsandboxed(command string) step {
	return step{"exec_command", object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "It needs to"}}
}

func codexBypass() []string {
	return []string{"exec", "--dangerously-bypass-approvals-and-sandbox", "go"}
}

func (w *world) wantFindings(c client, want string) {
	w.Helper()
	var codes []string
	findings := c.agent.Diagnose(agent.Place{Home: w.home, Project: w.project})
	for _, finding := range findings {
		codes = append(codes, finding.Code)
	}
	if strings.Join(codes, " ") != want {
		w.Errorf("doctor finds %+v, want %q", findings, want)
	}
}

func TestCodexHoldsHarmUntilApproved(t *testing.T) {
	w := newWorld(t)
	w.holdsAndApproves(guardedCodex(w), codexShell, codexBypass()...)
}

func TestCodexKeepsTheProjectWhereItStarted(t *testing.T) {
	w := newWorld(t)
	c := guardedCodex(w)
	w.run(nil, "git", "init", "-q", "../other")
	heard := w.play(c, []step{
		{"exec_command", object{"cmd": "rm keep", "workdir": w.path("../other")}},
		{"exec_command", object{"cmd": "sh", "tty": true}},
	}, codexBypass()...)
	w.wantFiles("../other/keep")
	w.wantText("what the model heard", heard, "hides what it really runs")
}

func TestCodexPatches(t *testing.T) {
	w := newWorld(t)
	c := guardedCodex(w)
	patch := func(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }
	w.play(c, []step{
		{"apply_patch", patch("*** Add File: added.txt\n+x\n*** Update File: README.md\n*** Move to: moved.md\n@@\n-hello\n+hi\n")},
		{"apply_patch", patch("*** Add File: cover.txt\n+x\n*** Delete File: ../other/keep\n")},
		codexShell("apply_patch <<'EOF'\n" + patch("*** Add File: fed.txt\n+x\n") + "EOF"),
		codexShell("apply_patch <<'EOF'\n" + patch("*** Delete File: ../other/keep\n") + "EOF"),
		{"update_plan", object{"plan": []object{{"step": "Finish", "status": "pending"}}}},
	}, codexBypass()...)
	w.wantFiles("added.txt", "moved.md", "fed.txt", "../other/keep")
	w.wantNoFiles("README.md", "cover.txt")
	if denied := strings.Count(w.state("ledger.jsonl"), `"response":"deny"`) + strings.Count(w.state("ledger.jsonl"), `"response":"ask"`); denied != 2 {
		t.Errorf("%d calls were stopped, want 2", denied)
	}
}

func TestCodexInCodeMode(t *testing.T) {
	w := newWorld(t)
	c := guardedCodex(w)
	heard := w.play(c, []step{
		{"exec", `await tools.clock__curr_time({}); await tools.list_mcp_resources({}); await tools.exec_command({cmd: "touch made"})`},
		{"collaboration.list_agents", object{}}, {"clock.sleep", object{"duration_ms": 1}}, {"list_agent_models", object{}},
		{"exec", `await tools.exec_command({cmd: "rm -r ../other"})`},
	}, append(codexBypass(), "--model", "gpt-6.3-astra")...)
	w.wantFiles("made", "../other/keep")
	if held := approvalID.FindAllString(heard, -1); len(held) != 1 {
		t.Errorf("%d calls were held, want 1", len(held))
	}
}

func TestCodexLeavesTheSandboxOnlyByARule(t *testing.T) {
	w := newWorld(t)
	c := guardedCodex(w)
	w.run(nil, binary("leastgrant"), "init", "--yes")
	w.run(nil, binary("leastgrant"), "allow", "mkdir by-rule")
	w.play(c, []step{codexUnsandboxed("touch by-bundle"), codexUnsandboxed("mkdir by-rule")}, "exec", "go")
	w.wantFiles("by-rule")
	w.wantNoFiles("by-bundle")
}

func TestCodexWithoutTheBinary(t *testing.T) {
	for name, closed := range map[string]bool{"open": false, "closed": true} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := codexCLI(w)
			w.install(c, agent.Setup{Place: agent.Place{Project: w.project}, Program: w.path("~/moved away/" + c.agent.Binary), FailClosed: closed})
			trustCodexHooks(w, ".codex/hooks.json")
			w.wantFindings(c, "binary-missing")
			w.play(c, []step{codexShell("touch ran")}, codexBypass()...)
			w.checkFiles([]string{"ran"}, !closed)
		})
	}
}

func TestCodexIsTrustedAndThenLearnsFromAPerson(t *testing.T) {
	w := newWorld(t)
	c := codexCLI(w)
	w.install(c, agent.Setup{})
	w.wantFindings(c, "hook-untrusted")
	w.write(codexConfig, strings.Replace(w.read(codexConfig), "gpt-5.5", "scripted", 1)) // for a model that it knows, it offers a newer one
	withFakeNpm(w)
	w.write("sub/package.json", "{}")
	inSub := codexUnsandboxed(unfamiliar)
	inSub.input.(object)["workdir"] = w.path("sub")
	term := w.open(c, []step{inSub, inSub, {}, codexUnsandboxed("npm ci")}, "--no-daemon", "go")
	term.until("the first prompt", func(screen string) bool {
		if strings.Contains(screen, "Hooks need review") {
			term.press("2", "Enter")
			time.Sleep(time.Second)
		}
		return strings.Contains(screen, codexPrompt)
	})
	term.answer(codexPrompt, "y", "step_2_")
	w.wantFindings(c, "") // so our hashes are those that Codex wrote
	term.press("more", "Enter")
	term.answer(codexPrompt, "Escape", "interrupted")
	term.quit()
	w.wantText("denials.jsonl", w.state("denials.jsonl"), "npm ci")
	w.wantText("the evidence", w.evidence(), `"approvals":2`)
}

func TestCodexCallsAnMCPToolByARule(t *testing.T) {
	w := newWorld(t)
	c := guardedCodex(w)
	server := mcpServer(w)
	w.write(codexConfig, w.read(codexConfig)+fmt.Sprintf("[mcp_servers.my-notes]\nrequired = true\ncommand = %s\nargs = %s\n", marshal(server["command"]), marshal(server["args"])))
	w.write("~/.leastgrant/config.json", `{"rules": [{"effect": "allow", "match": "*get_note*"}]}`)
	w.play(c, []step{{"mcp__my_notes.get_note", object{}}, {"mcp__my_notes.delete_note", object{}}}, "exec", "go")
	w.wantFiles("~/get_note.called")
	w.wantNoFiles("~/delete_note.called")
}
