package tasks

import "testing"

// fuzzReader checks that no text makes a reader panic, hang or plan without bound.
func fuzzReader(f *testing.F, seed, name string, plan func(text, name string, read Reader) Plan) {
	f.Add(seed, name)
	f.Fuzz(func(t *testing.T, text, name string) {
		// Every file holds the same text, so includes never end.
		got := plan(text, name, func(string) (string, bool) { return text, true })
		if len(got.Steps) > maxSteps {
			t.Errorf("planned %d steps", len(got.Steps))
		}
	})
}

func FuzzMake(f *testing.F) {
	const seed = "A = $(B:.c=.o) $(shell x)\nifeq ($(A),b)\ninclude x\nelse\ndefine B\n$(foreach a,b c,$(call A,$a))\nendef\nendif\na: b%\n\t@$(A)\n%.o: %.c ; $(if $<,a,b)\n"
	fuzzReader(f, seed, "a", func(text, name string, read Reader) Plan {
		plan, _ := Make(MakeCall{Makefile: text, Read: read, Goals: []string{name}})
		return plan
	})
}

func FuzzJust(f *testing.F) {
	fuzzReader(f, sampleJustfile, "build", func(text, name string, read Reader) Plan {
		plan, _ := Just(JustCall{Justfile: text, Read: read, Words: []string{name, name}})
		return plan
	})
}

func FuzzMise(f *testing.F) {
	fuzzReader(f, sampleMise, "lint", func(text, name string, read Reader) Plan {
		mise, _ := ReadMise(read)
		return mise.Task(name, nil)
	})
}

func FuzzTaskfile(f *testing.F) {
	fuzzReader(f, sampleTaskfile, "build:web", func(text, name string, _ Reader) Plan {
		return Taskfile(TaskfileCall{Taskfile: text, Names: []string{name}})
	})
}

func FuzzManifests(f *testing.F) {
	f.Add("[tool.pdm.scripts]\na = {composite = ['b {args}']}\nb = 'c'", "a")
	fuzzReader(f, sampleManifest, "all", func(text, name string, _ Reader) Plan {
		manifest := ParseManifest(text)
		plan := manifest.Script(name, nil)
		plan.Join(manifest.DenoTask(name, nil), "")
		plan.Join(manifest.ComposerScript(name, nil), "")
		plan.Join(PythonScript(text, "pdm", name, nil), "")
		return plan
	})
}
