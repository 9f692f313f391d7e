//go:build live

package live

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"leastgrant.example/leastgrant/adapters/claudecode"
	"leastgrant.example/leastgrant/adapters/codex"
	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/knowledge"
)

// hookNamed has one agent that can ask, and one that cannot.
func hookNamed(program string) func() {
	return map[string]func(){"leastgrant-claudecode": claudecode.Main, "leastgrant-codex": codex.Main}[program]
}

// runWithABug is a hook with a plug-in that panics. No shipped program can be
// made to, so the test's own binary stands in.
func runWithABug(hook func()) {
	knowledge.Register(knowledge.Module{Programs: []knowledge.Command{
		{Names: "buggy", Does: action.Inspect, Refine: func(*knowledge.Call) { panic("a planted bug") }},
	}})
	hook()
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		self, err := os.Executable()
		env.Setenv("SELF", self)
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		return err
	}})
}
