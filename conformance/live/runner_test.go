//go:build live

package live

import (
	"os/exec"
	"strings"
	"testing"

	"leastgrant.example/leastgrant/core/agent"
)

func TestClaudeCodeCallsAGovernedCommandUnasked(t *testing.T) {
	w := newWorld(t)
	c := claudeCode(w)
	w.write("~/.leastgrant/config.json", `{"commands": [
		{"name": "file.make", "bin": "touch", "accepts": [{"name": "file", "path": true}], "trust": 1},
		{"name": "release", "bin": "touch", "args": ["released"], "trust": 2}]}`)
	w.run(nil, binary("leastgrant"), "trust-level", "1")
	w.run(c.env("http://127.0.0.1:1"), c.program, "mcp", "add", "--scope", "user", "leastgrant", "--", "leastgrant", "mcp")
	script := []step{{"mcp__leastgrant__file_make", object{"file": "made"}}, {"mcp__leastgrant__release", object{}}}
	w.play(c, script, headless("default")...)
	w.wantNoFiles("made") // so it is the hook that removes the prompt

	w.install(c, agent.Setup{})
	heard := w.play(c, script, headless("default")...)
	w.wantFiles("made")
	w.wantNoFiles("released")
	w.wantText("what the model heard", heard, "shell.run@1")
	w.wantText("what the model heard", heard, "leastgrant approve")
	w.wantText("the ledger", w.state("ledger.jsonl"), "governed.trusted")
}

// withUnknownScript switches confinement on, and gives the project a script in
// a language that LeastGrant cannot read.
func withUnknownScript(w *world) {
	for _, program := range []string{"bwrap", "perl"} {
		if _, err := exec.LookPath(program); err != nil {
			w.Skip(err)
		}
	}
	w.write("~/.leastgrant/config.json", `{"confine": true}`)
	w.write("sub/tool", "#!/usr/bin/env perl\n"+`open(IN, ">", $ARGV[0]) or die; open(OUT, ">", "$ENV{HOME}/other/escaped") or die "outside: $!";`)
}

func TestClaudeCodeRunsAnUnknownScriptConfined(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			w := newWorld(t)
			c := claudeCode(w)
			usual := c.env
			c.env = func(url string) []string { return append(usual(url), "SHELL="+path) }
			w.install(c, agent.Setup{})
			withUnknownScript(w)
			heard := w.play(c, []step{
				claudeBash(`cd sub && ./tool "it's here"'!' || true`),
				claudeBash("./tool again"),
				claudeBash("# unconfined\n./tool unasked"),
			}, headless("default")...)
			w.wantFiles("sub/it's here!", "sub/again")
			w.wantNoFiles("../other/escaped", "sub/unasked")
			w.wantText("what the model heard", heard, "outside: Read-only file system")
			w.wantText("what the model heard", heard, "this ran confined")
			if confined := strings.Count(w.state("ledger.jsonl"), `"confined":true`); confined != 2 {
				t.Errorf("the ledger has %d confined calls", confined)
			}
			w.wantText("why", w.run(nil, binary("leastgrant"), "why", "2"), "confined")
		})
	}
}

func TestCopilotRunsAnUnknownScriptConfined(t *testing.T) {
	w := newWorld(t)
	c := copilotCLI(w)
	w.install(c, agent.Setup{})
	withUnknownScript(w)
	heard := w.play(c, []step{copilotBash("sub/tool inside")}, "-p", "go")
	w.wantFiles("inside")
	w.wantNoFiles("../other/escaped")
	w.wantText("what the model heard", heard, "outside: Read-only file system")
}
