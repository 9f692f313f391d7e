package runner_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core/config"
	"leastgrant.example/leastgrant/core/store"
	"leastgrant.example/leastgrant/runner"
	"leastgrant.example/leastgrant/runner/confine"
	"leastgrant.example/leastgrant/runner/internal/fixture"
)

func load(t *testing.T, w *fixture.World) *runner.Runner {
	t.Helper()
	r, problems, err := runner.Load(w.Machine, w.Project)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	return r
}

// runScript runs a script that the engine cannot read, as a trusted command.
func runScript(ctx context.Context, t *testing.T, w *fixture.World, script string, c runner.Command, args ...string) (*runner.Observation, error) {
	t.Helper()
	w.Write("script", script)
	w.Write("tool", "#!/usr/bin/env sh\n"+`exec sh script "$@"`)
	r, err := runner.New(w.Machine, w.Path(".git"))
	if err != nil {
		t.Fatal(err)
	}
	c.Name, c.Bin = "tool", "./tool"
	if err := r.Add(c); err != nil {
		t.Fatal(err)
	}
	return r.Run(ctx, "tool", args)
}

func observe(t *testing.T, w *fixture.World, script string, c runner.Command, args ...string) *runner.Observation {
	t.Helper()
	seen, err := runScript(t.Context(), t, w, script, c, args...)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestArgumentsReachTheProgramAsTheyAre(t *testing.T) {
	w := fixture.New(t)
	text := `a b; touch pwned $(touch pwned) 'c' * ~`
	seen := observe(t, w, `printf '[%s]' "$@"; pwd >&2; exit 3`, runner.Command{Args: []string{"fixed"}, Accepts: []runner.Parameter{
		{Name: "mode", Values: []string{"--fast"}}, {Name: "filter", Flag: "-t", Pattern: ".+"}, {Name: "file", Flag: "--file=", Path: true, Many: true},
	}}, "", text, "x", "y/z")
	if want := "[fixed][-t][" + text + "][--file=x][--file=y/z]"; seen.Stdout != want || w.Read("pwned") != "(absent)" {
		t.Errorf("got %q, want %q", seen.Stdout, want)
	}
	if seen.Schema != "shell.run@1" || seen.Stderr != w.Project+"\n" || seen.ExitCode != 3 || seen.TimedOut || seen.StdoutTruncated {
		t.Errorf("got %+v", seen)
	}
}

func TestRejectedArgumentsStartNothing(t *testing.T) {
	w := fixture.New(t)
	declared := runner.Command{Accepts: []runner.Parameter{{Name: "word", Pattern: "[a-z@-]+|ok", Required: true}, {Name: "file", Path: true}}}
	for _, args := range [][]string{{}, {""}, {"UPPER"}, {"aok!"}, {"-x"}, {"@a"}, {"a\n"}, {"a", "../b"}, {"a", "/b"}, {"a", "b\x00"}, {"a", "b", "c"}} {
		if _, err := runScript(t.Context(), t, w, ">ran", declared, args...); !errors.Is(err, runner.ErrRejected) {
			t.Errorf("%q: got %v", args, err)
		}
	}
	refuses := runner.Command{Match: func([]string) ([]string, error) { return nil, os.ErrInvalid }}
	if _, err := runScript(t.Context(), t, w, ">ran", refuses); !errors.Is(err, runner.ErrRejected) || !errors.Is(err, os.ErrInvalid) || w.Read("ran") != "(absent)" {
		t.Errorf("got %v, ran: %s", err, w.Read("ran"))
	}
}

func TestTheEnvironmentIsNotPassedOn(t *testing.T) {
	w := fixture.New(t)
	t.Setenv("FROM_HOST", "1")
	t.Setenv("PATH", ".:"+os.Getenv("PATH"))
	seen := observe(t, w, `ls -A "$HOME" >&2; >"$HOME/x"; env`, runner.Command{Env: map[string]string{"DECLARED": "yes"}})
	got := map[string]string{}
	for line := range strings.Lines(seen.Stdout) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if got[name] = value; !slices.Contains(strings.Fields("HOME PATH DECLARED GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM PWD OLDPWD SHLVL _"), name) {
			t.Errorf("%s was passed on", name)
		}
	}
	if _, err := os.Stat(got["HOME"]); err == nil || seen.Stderr != "" {
		t.Errorf("its home %q was not empty (%q), or was left behind", got["HOME"], seen.Stderr)
	}
	if got["DECLARED"] != "yes" || got["GIT_CONFIG_GLOBAL"] != os.DevNull || got["GIT_CONFIG_NOSYSTEM"] != "1" || strings.HasPrefix(got["PATH"], ".") {
		t.Errorf("got %v", got)
	}
}

func TestTheWholeGroupIsKilled(t *testing.T) {
	t.Run("when its leader ends", func(t *testing.T) {
		w := fixture.New(t)
		if seen := observe(t, w, fixture.Heartbeat+"echo bye", runner.Command{}); seen.Stdout != "bye\n" || seen.TimedOut {
			t.Errorf("got %+v", seen)
		}
		w.WantNoHeartbeat()
	})
	t.Run("at the deadline", func(t *testing.T) {
		w := fixture.New(t)
		if seen := observe(t, w, "trap '' TERM; "+fixture.Heartbeat+"wait", runner.Command{Timeout: time.Second}); !seen.TimedOut || seen.ExitCode != 137 {
			t.Errorf("got %+v", seen)
		}
		w.WantNoHeartbeat()
	})
	t.Run("when the caller gives up", func(t *testing.T) {
		w := fixture.New(t)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			w.Await("beats")
			cancel()
		}()
		if _, err := runScript(ctx, t, w, fixture.Heartbeat+"wait", runner.Command{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		w.WantNoHeartbeat()
	})
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	w := fixture.New(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	seen := observe(t, w, "yes >&2 & yes", runner.Command{Timeout: time.Second, MaxOutput: 1000})
	runtime.ReadMemStats(&after)
	if len(seen.Stdout) != 1000 || len(seen.Stderr) != 1000 || !seen.StdoutTruncated || !seen.StderrTruncated || !seen.TimedOut {
		t.Errorf("got %d and %d bytes, timed out: %v", len(seen.Stdout), len(seen.Stderr), seen.TimedOut)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
		t.Errorf("it allocated %d bytes", used)
	}
	if exact := observe(t, w, "printf abc", runner.Command{MaxOutput: 3}); exact.StdoutTruncated {
		t.Error("output of exactly the cap was flagged")
	}
}

func TestArbitration(t *testing.T) {
	const commands = `"commands": [
		{"name": "mark", "bin": "touch", "args": ["ran"], "trust": 2}, // a comment
		{"name": "show", "bin": "cat", "accepts": [{"name": "file", "path": true}], "trust": 0},
		{"name": "clean", "bin": "rm", "args": ["-r", "src"], "trust": 1},
		{"name": "forge", "bin": "touch", "args": ["../.leastgrant/x"], "trust": 0},
	]`
	for _, c := range []struct {
		level      int
		more, call string
		want       string
	}{
		{2, "", "mark", "ran"},
		{1, "", "mark", "governed.untrusted"},
		{1, `"posture": "observe",`, "mark", "governed.untrusted"},
		{2, `"rules": [{"match": "touch *", "effect": "deny"}],`, "mark", "rule.deny"},
		{2, `"rules": [{"match": "touch *", "effect": "ask"}],`, "mark", "rule.ask"},
		{9, "", "forge", "guard.self-write"},
		{1, "", "clean", "ran"},
		{9, "", "show src/a", "ran"},
		{9, "", "show .env", "guard.secret-read"},
	} {
		w := fixture.New(t)
		w.Write("src/a", "")
		w.Configure(c.level, c.more+commands)
		call := strings.Fields(c.call)
		got := "ran"
		if _, err := load(t, w).Run(t.Context(), call[0], call[1:]); err != nil {
			refusal, ok := errors.AsType[*runner.Refusal](err)
			if !ok {
				t.Fatal(err)
			}
			got = refusal.Verdict.Reasons[0].Code
			if (refusal.ApprovalID == "") != (refusal.Verdict.Decision == "deny") || w.Read("ran") != "(absent)" {
				t.Errorf("%s: got %v, ran: %s", c.call, err, w.Read("ran"))
			}
		}
		if got != c.want {
			t.Errorf("%s at level %d with %s: got %s, want %s", c.call, c.level, c.more, got, c.want)
		}
	}
}

func TestAnApprovalLetsOneCallThroughAndOutputIsNotStored(t *testing.T) {
	for _, posture := range []string{"assist", "observe"} {
		w := fixture.New(t)
		w.Write("a", "the-output")
		w.Configure(0, `"posture": "`+posture+`", "commands": [{"name": "show", "bin": "cat", "accepts": [{"name": "file", "path": true}], "trust": 1}]`)
		r := load(t, w)
		held := func(file string) string {
			_, err := r.Run(t.Context(), "show", []string{file})
			refusal, ok := errors.AsType[*runner.Refusal](err)
			if !ok || !strings.Contains(err.Error(), "leastgrant approve "+refusal.ApprovalID) {
				t.Fatalf("%s: got %v", file, err)
			}
			return refusal.ApprovalID
		}
		if _, err := store.Open(w.StateDir).Approve(held("a"), time.Now()); err != nil {
			t.Fatal(err)
		}
		held("b")
		if seen, err := r.Run(t.Context(), "show", []string{"a"}); err != nil || seen.Stdout != "the-output" {
			t.Fatal(seen, err)
		}
		held("a")
		if ledger := w.Read("~/.leastgrant/ledger.jsonl"); strings.Count(ledger, `"tool":"show"`) != 4 || strings.Contains(ledger, "the-output") {
			t.Error(ledger)
		}
	}
}

func TestATeamsCommandsNeedTrust(t *testing.T) {
	w := fixture.New(t)
	w.Write(config.TeamFile, `{"commands": [{"name": "a", "bin": "true", "trust": 0}]}`)
	r := load(t, w)
	if _, err := r.Run(t.Context(), "a", nil); !errors.Is(err, runner.ErrUnknown) {
		t.Fatal(err)
	}
	if err := config.Trust(w.StateDir, w.Project, r.Config().Team.Digest); err != nil {
		t.Fatal(err)
	}
	if _, err := load(t, w).Run(t.Context(), "a", nil); err != nil {
		t.Error(err)
	}
}

func TestAWrongDeclarationIsNamedAndLeftOut(t *testing.T) {
	for entry, want := range map[string]string{
		`"go-test"`:                                                             "must be an object",
		`{"preset": "junit"}`:                                                   "no preset",
		`{"preset": "pytest"}`:                                                  "another command has this name",
		`{"preset": "go-test", "confined": true}`:                               `unknown field "confined"`,
		`{"preset": "go-test", "trust": "high"}`:                                "trust cannot be this string",
		`{"name": "a", "bin": "b"}`:                                             "trust is missing",
		`{"name": "a b", "bin": "b", "trust": 0}`:                               "name must be",
		`{"preset": "go-test", "accepts": [{"name": "x"}]}`:                     "needs values",
		`{"preset": "go-test", "accepts": [{"name": "x", "pattern": "a)|(b"}]}`: "parameter x",
		`{"preset": "go-test", "timeoutSeconds": -1}`:                           "negative",
	} {
		w := fixture.New(t)
		w.Configure(0, `"commands": [{"preset": "pytest"}, `+entry+`]`)
		r, problems, err := runner.Load(w.Machine, w.Project)
		if err != nil || len(r.Commands()) != 1 || len(problems) != 1 || !strings.Contains(problems[0].Error(), want) || !strings.Contains(problems[0].Error(), "line 2") {
			t.Errorf("%s: got %v, %v", entry, problems, err)
		}
	}
}

func TestPresets(t *testing.T) {
	for preset, want := range map[string]string{
		"go-test": "go test ./... -run=Some", "npm-test": "npm test -- Some", "bun-test": "bun test -t Some", "pytest": "pytest -k Some", "cargo-test": "cargo test Some",
	} {
		t.Run(preset, func(t *testing.T) {
			w := fixture.New(t)
			bin, _, _ := strings.Cut(want, " ")
			w.Write("~/bin/"+bin, "#!/bin/sh\necho "+bin+` "$@"`)
			t.Setenv("PATH", w.Path("~/bin"))
			w.Configure(1, `"commands": [{"preset": "`+preset+`"}]`)
			if seen, err := load(t, w).Run(t.Context(), preset, []string{"Some"}); err != nil || seen.Stdout != want+"\n" {
				t.Errorf("got %+v, %v", seen, err)
			}
		})
	}
}

func TestACommandCanAskToBeConfined(t *testing.T) {
	w := fixture.New(t)
	if _, err := exec.LookPath("bwrap"); err != nil {
		t.Skip(err)
	} else if err := confine.Check(t.Context(), w.Machine); errors.Is(err, confine.ErrUnavailable) {
		t.Skip(err)
	}
	w.Write("beat.sh", fixture.Heartbeat)
	seen := observe(t, w, `echo >"$HOME/a" && echo home; echo >../outside; setsid sh beat.sh; sleep 20`, runner.Command{Confine: true, Timeout: 2 * time.Second})
	if !seen.Confined || !seen.TimedOut || seen.Stdout != "home\n" || w.Read("~/outside") != "(absent)" {
		t.Errorf("got %+v", seen)
	}
	w.WantNoHeartbeat()
	if ledger := w.Read("~/.leastgrant/ledger.jsonl"); !strings.Contains(ledger, `"confined":true`) {
		t.Error(ledger)
	}
}
