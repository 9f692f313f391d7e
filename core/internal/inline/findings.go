// Package inline reads the small programs that commands carry in their
// arguments and here-documents: sed, awk, jq, Python, JavaScript and Perl.
//
// A program is understood only if allowlists prove that it does nothing but
// compute, touch the paths and run the commands that are reported. Otherwise
// [Findings.Doubt] says why not, and what is plain in the text is still
// reported. That part is a courtesy and is never complete.
//
// Source may have holes (see package word). Token and Below are data inside a
// string literal. Any other hole could end the literal, so it is doubted.
//
// No reader runs anything or opens a file.
package inline

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/environ"
	"leastgrant.example/leastgrant/core/word"
)

const (
	// maxSource bounds the Python and JavaScript that is read.
	maxSource = 128 << 10
	// maxDepth bounds the nesting of brackets, and of values within values.
	maxDepth = 64
	// maxEffects bounds the paths, and the commands, reported for one program.
	maxEffects = 256
)

// The doubts that several readers share.
const (
	doubtHole   = "runs code with a part that cannot be seen"
	doubtSyntax = "runs code that LeastGrant cannot parse"
	doubtPath   = "runs code that works out which files to touch as it goes"
	doubtSize   = "runs code that is too involved to follow"
	doubtRuns   = "runs code that starts other commands"
)

// Findings are what a program does.
type Findings struct {
	// Doubt is the first reason why the program is not understood, as a note.
	// It is empty if the other fields account for all that the program does.
	Doubt string
	// Traits hold any harm that is plain in the text, and Harm describes it.
	Traits action.Traits
	Harm   string

	Touches []Touch
	Runs    []Run
	// Evaluates is true if it runs text that cannot be seen as code.
	Evaluates bool
	// Imports are the top-level modules that a Python program names.
	Imports []string
	// Required are the JSON files that a JavaScript program loads as modules.
	Required []string
}

// A Touch is a path as the program spells it, and what is done to it.
type Touch struct {
	Path   string
	Access action.Access
}

// A Run is a command that the program starts. One of its fields is set.
type Run struct {
	Shell string
	Argv  []string
}

func (f *Findings) doubt(note string) {
	if f.Doubt == "" {
		f.Doubt = note
	}
}

// doubtName doubts a program because of a name that it uses.
func (f *Findings) doubtName(name string) {
	if f.Doubt != "" {
		return
	}
	// The note is stored, so it never quotes more than a short, plain name.
	if len(name) > 40 || strings.TrimFunc(name, func(r rune) bool { return r < 0x80 && (isNameByte(byte(r)) || r == '.') }) != "" {
		name = "a name"
	}
	f.Doubt = "runs code that uses " + name + ", which LeastGrant does not follow"
}

// doubtHoles doubts source that has holes which could hold anything.
func (f *Findings) doubtHoles(source string) {
	if !word.Bounded(source) {
		f.doubt(doubtHole)
	}
}

func (f *Findings) harm(traits action.Traits, note string) {
	f.Traits |= traits
	f.Harm = note
}

func (f *Findings) touch(access action.Access, path string) {
	touch := Touch{Path: path, Access: access}
	switch {
	case !word.Bounded(path) || strings.ContainsRune(path, 0):
		f.doubt(doubtPath)
	case path == "" || isStandardStream(touch) || slices.Contains(f.Touches, touch):
	case len(f.Touches) == maxEffects:
		f.doubt(doubtSize)
	default:
		f.Touches = append(f.Touches, touch)
	}
}

func isStandardStream(t Touch) bool {
	return t.Access == action.Read && in("/dev/stdin /dev/null", t.Path) ||
		t.Access == action.Write && in("/dev/stdout /dev/stderr /dev/null", t.Path)
}

// run records a command. Its surroundings (folder, environment, input) are out
// of sight, so the program is doubted however plain the command is.
func (f *Findings) run(run Run) {
	f.doubt(doubtRuns)
	program := run.Shell
	if len(run.Argv) > 0 {
		program = run.Argv[0]
	}
	if program != "" && !word.MayBeFlag(program) && len(f.Runs) < maxEffects {
		// The program is doubted already. What is plain in the line is judged
		// as if the rest were ordinary words.
		run.Shell = strings.ReplaceAll(run.Shell, word.Any, word.Token)
		f.Runs = append(f.Runs, run)
	}
}

// readVariable records that the program reads one environment variable.
func (f *Findings) readVariable(name string) {
	if !word.Known(name) {
		f.doubt("runs code that picks an environment variable as it goes")
	} else if environ.HoldsSecret(name) {
		f.harm(action.Secret, "runs code that reads a credential from the environment")
	}
}

func (f *Findings) readEnvironment() {
	f.harm(action.Secret, "runs code that reads the whole environment, which may hold credentials")
}

// in reports whether the space-separated list holds name.
func in(list, name string) bool {
	if name == "" || strings.Contains(name, " ") {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = end
	}
}
