package tasks

import (
	"slices"
	"strings"
	"testing"
)

func readerOf(files map[string]string) Reader {
	return func(name string) (string, bool) {
		text, ok := files[name]
		return text, ok
	}
}

// summary lists a plan's steps, then "missing" and "partial" where they apply.
func summary(plan Plan) []string {
	var lines []string
	for _, step := range plan.Steps {
		line := strings.TrimSpace(step.Shell) + step.Script
		if step.Dir != "" {
			line = step.Dir + ": " + line
		}
		if step.Typed {
			line = "typed: " + line
		}
		lines = append(lines, line)
	}
	if plan.Missing {
		lines = append(lines, "missing")
	}
	if plan.Partial {
		lines = append(lines, "partial")
	}
	return lines
}

func expect(t *testing.T, plan Plan, want ...string) {
	t.Helper()
	if got := summary(plan); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKindOf(t *testing.T) {
	for want, names := range map[Kind]string{
		Test:          "test test:unit test-e2e test:run test:db integrationTest coverage",
		Build:         "build build:web lint:fix rust:lint check-types tsc:check fmt ci clean api:generate",
		Serve:         "dev start:http serve web:dev",
		Consequential: "deploy build:prod test-and-publish db:reset migrate buildAndPush",
		Other:         "render docker:build db:clean cache:clean web:install latest contest",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := KindOf(name); got != want {
				t.Errorf("KindOf(%q) = %d, want %d", name, got, want)
			}
		}
	}
}

func TestMake(t *testing.T) {
	read := readerOf(map[string]string{"rules.mk": "b:\n\tincluded\n"})
	for _, tc := range []struct {
		name, makefile, args string
		want                 []string
	}{
		{"default goal", ".PHONY: a\na: b\n\t@one\nb: ; -two", "", []string{"two", "one"}},
		{"chosen default", "a:\n\tone\nb:\n\ttwo\n.DEFAULT_GOAL := b", "", []string{"two"}},
		{"no such goal", "a:\n\tone", "b", []string{"missing"}},
		{"variables", "A = $(B) # why\nB := x\nB += y\nC ?= z\na:\n\tdo $(A)${C} $$D $@", "a", []string{"do x y z $D a"}},
		{"unset names", "a:\n\tdo $(U) '$(HOME)/x'", "a", []string{`do ${U} ''"${HOME}"'/x'`}},
		{"override", "P = go\nT = x\na:\n\t$(P) test\n\tgo test $(T)", "a P=evil T=y", []string{"typed: evil test", "go test y"}},
		{"shell", "V := $(shell git describe)\na:\n\techo $(V)", "a", []string{"git describe", "echo $( git describe )"}},
		{"decided condition", "M = 1\na:\nifeq ($(M),1)\n\tone\nelse\n\ttwo\nendif", "a", []string{"one"}},
		{"open condition", "ifdef CI\nP = one\nelse ifdef X\nP = two\nelse\nP = three\nendif\na:\n\t$(P)", "a", []string{"one", "two", "three"}},
		{"pattern", "S = x.c\na: $(S:.c=.o)\n%.o: %.c\n\t$(CC) -c $< -o $@", "a", []string{"cc -c x.c -o x.o"}},
		{"define", "define two\n@one $(1)\ntwo\nendef\na:\n\t$(call two,x)", "a", []string{"one x", "two"}},
		{"foreach", "a:\n\t$(foreach d,x y,do $(d);)", "a", []string{"do x; do y;"}},
		{"target variable", "D = x\na: D = y\na:\n\tdo $(D)\nb:\n\tdo $(D)", "a b", []string{"do y", "do x"}},
		{"continued line", "a:\n\tone &&\\\n\ttwo", "a", []string{"one && \ttwo"}},
		{"include", "include rules.mk\n-include absent\na: b", "a", []string{"included"}},
		{"absent include", "include absent\na:\n\tone", "a", []string{"one", "partial"}},
		{"made rules", "$(eval b: ; two)\na:\n\tone", "a", []string{"one", "partial"}},
		{"endless variable", "A = $(A)$(A)\na:\n\t$(A)", "a", []string{"${TASK_VALUE}", "partial"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			call := MakeCall{Makefile: tc.makefile, Read: read}
			for arg := range strings.FieldsSeq(tc.args) {
				if strings.Contains(arg, "=") {
					call.Overrides = append(call.Overrides, arg)
				} else {
					call.Goals = append(call.Goals, arg)
				}
			}
			plan, _ := Make(call)
			expect(t, plan, tc.want...)
		})
	}
}

const sampleJustfile = `out := "dist" / "web"
alias b := build

# Builds.
build target="all": (say target) && done
    @cc -o {{out}} {{ target }} {{ os() }}

say +words:
    echo {{words}}
done:
    #!/usr/bin/env bash
    one
    two
other:
    #!/usr/bin/env python3
    print(1)
`

func TestJust(t *testing.T) {
	just := func(words ...string) Plan {
		plan, _ := Just(JustCall{Justfile: sampleJustfile, Read: readerOf(nil), Words: words})
		return plan
	}
	expect(t, just(), "echo all", "#!/usr/bin/env bash\none\ntwo", "cc -o dist/web all ${TASK_VALUE}")
	expect(t, just("b", "x", "say", "y", "z"), "echo x", "#!/usr/bin/env bash\none\ntwo", "cc -o dist/web x ${TASK_VALUE}", "echo y z")
	expect(t, just("other"), "partial")
	expect(t, just("absent"), "missing")
}

const sampleMise = `[vars]
out = "dist"
[tasks]
short = 'one' # why
inline = { run = ["two", "three {{vars.out}}"], depends = ["short"], alias = "i" }
[tasks."lint:a"]
dir = "web"
run = """
four \
  "five"
"""
[tasks.lint]
depends = [
  "lint:*",
  "go:vet",
]
`

func TestMise(t *testing.T) {
	mise, found := ReadMise(readerOf(map[string]string{"mise.toml": sampleMise, "mise-tasks/go/vet": "#!/bin/sh\n#MISE depends=[\"short\"]\ngo vet"}))
	if !found {
		t.Fatal("mise.toml was not found")
	}
	expect(t, mise.Task("short", []string{"x"}), `one "$@"`)
	expect(t, mise.Task("i", nil), "two", "three dist", "one")
	expect(t, mise.Task("lint", nil), `web: four "five"`, "mise-tasks/go/vet", "one")
	expect(t, mise.Task("absent", nil), "missing")
}

const sampleTaskfile = `version: '3'
vars:
  OUT: dist
tasks:
  build:web:
    desc: "Builds: all"
    deps: [short, {task: other}]
    cmds:
    - cc -o {{.OUT}} {{.CLI_ARGS}} # why
    - cmd: 'echo ''a'''
    - |
      one
      two
    - task: absent
  short: three
  other:
    - four
`

func TestTaskfile(t *testing.T) {
	expect(t, Taskfile(TaskfileCall{Taskfile: sampleTaskfile, Names: []string{"build:web"}}), `cc -o dist "$@"`, "echo 'a'", "one\ntwo", "three", "four", "partial")
	expect(t, Taskfile(TaskfileCall{Taskfile: sampleTaskfile, Names: []string{"absent"}}), "missing")
}

const sampleManifest = `{"scripts": {"pretest": "one", "test": "two", "posttest": "three", "all": ["@test", "@php x.php", "A\\B::c"]}}`

func TestManifest(t *testing.T) {
	manifest := ParseManifest(sampleManifest)
	expect(t, manifest.Script("test", []string{"x"}), "one", `two "$@"`, "three")
	expect(t, manifest.Script("absent", nil), "missing")
	expect(t, manifest.ComposerScript("all", nil), "php x.php", "two", "partial")
	if got := PnpmWorkspaces("packages:\n  - 'apps/*'\n  - lib # why\nother: 1"); !slices.Equal(got, []string{"apps/*", "lib"}) {
		t.Errorf("got workspaces %q", got)
	}
}
