package cursor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestHistory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the transcript has Unix paths")
	}
	text, err := os.ReadFile("testdata/transcript.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	present := filepath.Join(home, "my.work", "web-app")
	write(t, filepath.Join(present, "README.md"), "")
	write(t, filepath.Join(home, "my", "work", "README.md"), "")

	// One project is found on disk. The other is gone, and known from its paths.
	for root, file := range map[string]string{present: "chat/subagents/child.jsonl", project: "chat/chat.jsonl"} {
		file = filepath.Join(home, ".cursor/projects", slug(root), "agent-transcripts", file)
		write(t, file, string(text)+`{"role":"assistant","message":{"content":[{"type":"tool_use"`)
		if !slices.Contains(transcripts(home), file) {
			t.Errorf("%s is not among %v", file, transcripts(home))
		}
		var got []string
		tally, err := history(home, file, func(call agent.Call) {
			if r := call.Request; r.Start != root || r.Session != "chat" || call.Result != core.Dropped || call.Time.IsZero() {
				t.Errorf("in %s, got %+v", root, call)
			}
			o := call.Request.Operations[0]
			got = append(got, string(o.Kind)+" "+o.Command+strings.TrimPrefix(o.Path, project+"/"))
		})
		if want := []string{"shell npm test", "read README.md", "edit README.md", "write new.txt"}; !slices.Equal(got, want) || tally.Damaged != 1 || err != nil {
			t.Errorf("got %q, %+v, %v", got, tally, err)
		}
	}
}

func TestDiagnose(t *testing.T) {
	place := agent.Place{Home: t.TempDir()}
	file, program := hookFiles(place)[0], filepath.Join(place.Home, "leastgrant-cursor")
	write(t, program, "")
	if _, err := Agent().Install(agent.Setup{Place: place, Program: program}); err != nil {
		t.Fatal(err)
	}
	installed, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, edited, want string }{
		{`"preToolUse"`, `"stop": [{"command": "true"}], "preToolUse"`, ""},
		{`"preToolUse"`, `"Stop": [{"command": "true"}], "preToolUse"`, "event-unknown"},
		{`"version": 1,`, "", "version-missing"},
	} {
		write(t, file, strings.Replace(string(installed), c.old, c.edited, 1))
		var codes []string
		for _, finding := range Agent().Diagnose(place) {
			codes = append(codes, finding.Code)
		}
		if got := strings.Join(codes, " "); got != c.want {
			t.Errorf("with %q for %q: found %q, want %q", c.edited, c.old, got, c.want)
		}
	}
}
