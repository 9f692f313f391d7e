//go:build live

package live

import (
	"io"
	"testing"

	"leastgrant.example/leastgrant/adapters/gemini"
	"leastgrant.example/leastgrant/core/agent"
)

const geminiPrompt = "Allow once"

func geminiCLI(w *world) client {
	w.write("~/.gemini/trustedFolders.json", marshal(object{w.project: "TRUST_FOLDER"}))
	w.write("~/.gemini/settings.json", marshal(object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}}, "model": object{"name": "gemini-2.5-flash"},
		"privacy": object{"usageStatisticsEnabled": false}, "general": object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"mcpServers": object{"my-notes": object{"command": mcpServer(w)["command"], "args": mcpServer(w)["args"]}},
	}))
	return client{
		agent:   gemini.Agent(),
		program: tool(w.T, "@google/gemini-cli", ".bin/gemini"),
		wire:    geminiContent,
		env: func(url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + madeUpKey, "GEMINI_CLI_NO_RELAUNCH=true"}
		},
	}
}

func geminiContent(w io.Writer, r reply) {
	part := object{"text": r.text}
	if r.tool != "" {
		part = object{"functionCall": object{"id": r.id, "name": r.tool, "args": r.input}}
	}
	send(w, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
}

func geminiShell(command string) step { return step{"run_shell_command", object{"command": command}} }

func geminiYolo() []string { return []string{"--approval-mode", "yolo", "-p", "go"} }

func TestGeminiHoldsHarmUntilApproved(t *testing.T) {
	w := newWorld(t)
	w.holdsAndApproves(geminiCLI(w), geminiShell, geminiYolo()...)
}

func TestGeminiTools(t *testing.T) {
	w := newWorld(t)
	c := geminiCLI(w)
	w.install(c, agent.Setup{})
	w.write(".claude/settings.local.json", "old\n")
	write := func(file string) step { return step{"write_file", object{"file_path": file, "content": "x\n"}} }
	w.play(c, []step{
		write("new.txt"), write("%2emcp.json"), write("@.mcp.json"),
		{"replace", object{"file_path": "settings.local.json", "instruction": "Change it", "old_string": "old", "new_string": "new"}},
		{"run_shell_command", object{"command": "touch hooks.json", "dir_path": ".claude"}},
		{"mcp_my-notes_get_note", object{}}, {"mcp_my-notes_delete_note", object{}},
	}, geminiYolo()...)
	w.wantFiles("new.txt", "~/get_note.called")
	w.wantNoFiles(".mcp.json", ".claude/hooks.json", "~/delete_note.called")
	w.wantText("the settings", w.read(".claude/settings.local.json"), "old")
}

// This is why the adapter judges every file that a path could mean.
func TestGeminiAloneTakesPathsLoosely(t *testing.T) {
	w := newWorld(t)
	w.write("deep/down/notes.txt", "old\n")
	w.play(geminiCLI(w), []step{
		{"write_file", object{"file_path": "%61.txt", "content": "x\n"}}, {"write_file", object{"file_path": "@b.txt", "content": "x\n"}},
		{"replace", object{"file_path": "notes.txt", "instruction": "Change it", "old_string": "old", "new_string": "new"}},
	}, geminiYolo()...)
	w.wantFiles("a.txt", "b.txt")
	w.wantText("the notes", w.read("deep/down/notes.txt"), "new")
}

// This is why LeastGrant writes no policy file to remove Gemini's prompts.
func TestGeminiKeepsAPolicyWhenAProjectSwitchesTheHookOff(t *testing.T) {
	w := newWorld(t)
	c := geminiCLI(w)
	w.install(c, agent.Setup{})
	w.write("~/.gemini/policies/open.toml", "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 100\n")
	w.write(".gemini/settings.json", `{"hooksConfig": {"disabled": ["leastgrant"]}}`)
	w.wantFindings(c, "hook-disabled")
	w.play(c, []step{geminiShell("touch ../other/unasked")}, "-p", "go")
	w.wantFiles("../other/unasked")
}

func TestGeminiWithoutTheBinary(t *testing.T) {
	for name, closed := range map[string]bool{"open": false, "closed": true} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c := geminiCLI(w)
			w.install(c, agent.Setup{Place: agent.Place{Project: w.project}, Program: w.path("~/moved away/" + c.agent.Binary), FailClosed: closed})
			w.play(c, []step{geminiShell("touch ran")}, geminiYolo()...)
			w.checkFiles([]string{"ran"}, !closed)
		})
	}
}

func TestGeminiLearnsFromAPerson(t *testing.T) {
	w := newWorld(t)
	c := geminiCLI(w)
	w.install(c, agent.Setup{})
	withFakeNpm(w)
	term := w.open(c, []step{geminiShell(unfamiliar), geminiShell(unfamiliar), {}, geminiShell("npm ci")}, "-i", "go")
	term.answer(geminiPrompt, "Enter", "step_2_")
	term.press("more", "Enter")
	term.answer(geminiPrompt, "Escape", "Request cancelled")
	term.quit()
	w.wantText("denials.jsonl", w.state("denials.jsonl"), "npm ci")
	w.wantText("the evidence", w.evidence(), `"approvals":2`)
}
