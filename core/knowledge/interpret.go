package knowledge

import (
	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/internal/inline"
	"leastgrant.example/leastgrant/core/word"
)

// A language is one that an interpreter runs, spelt as notes show it.
type language string

const (
	languagePython     language = "Python"
	languageJavaScript language = "JavaScript"
)

// runScriptFile judges a call that runs the script at path. The caller gives
// the script's arguments their role.
func runScriptFile(c *Call, path string, lang language) {
	c.Touch(action.Load, path)
	switch zone := c.Files.Place(c.Path(path)).Zone; {
	case !word.Bounded(path) || !zone.Local():
		c.Is(action.Unknown, c.Traits|action.Opaque, "runs a "+string(lang)+" script from outside the project")
		return
	case zone == action.Project:
		c.Is(action.ProjectCode, c.Traits, "runs one of the project's "+string(lang)+" scripts")
	default:
		c.Is(action.LocalCode, c.Traits, "runs a "+string(lang)+" script from a temporary folder")
	}
	c.Files.Read(c.Path(path))
}

// runInlineJavaScript judges a call that runs source.
func runInlineJavaScript(c *Call, source string) {
	c.Texts = append(c.Texts, source)
	c.Is(action.LocalCode, c.Traits, "runs JavaScript that is given on the command line")
}

// takeFindings adds what a program does to the call that runs it. The call is
// already judged as if the program only computed.
func takeFindings(c *Call, found inline.Findings) {
	for _, touch := range found.Touches {
		c.Touch(touch.Access, touch.Path)
		switch {
		case !touch.Access.Changes() || c.Does == action.DeleteFiles:
		case touch.Access == action.Delete || touch.Access == action.DeleteTree:
			c.Is(action.DeleteFiles, c.Traits, "runs code that deletes files")
		case c.Does != action.WriteFiles:
			c.Is(action.WriteFiles, c.Traits, "runs code that writes files")
		}
	}
	for _, run := range found.Runs {
		c.Run(Run{Shell: run.Shell, Argv: run.Argv, Scope: Separately})
	}
	if found.Doubt != "" {
		c.Is(action.LocalCode, c.Traits, found.Doubt)
	}
	if c.Traits |= found.Traits; found.Harm != "" {
		c.Note = found.Harm
	}
}

// programInFile returns the text of a program that is kept at path, which may
// be "-". If it cannot be read, the call is judged accordingly.
func programInFile(c *Call, path string) (text string, ok bool) {
	if path == "-" || path == "/dev/stdin" {
		return programOnStdin(c)
	}
	c.Touch(action.Load, path)
	if text, ok = c.Files.Read(c.Path(path)); !ok {
		c.Doubt("takes its program from a file that cannot be read")
	}
	return text, ok
}

// programOnStdin returns the program that an interpreter is fed. If that is
// out of sight, the call is judged accordingly.
func programOnStdin(c *Call) (text string, ok bool) {
	switch {
	case c.Stdin.Downloaded:
		c.Is(action.LocalCode, c.Traits|action.RunsDownload, "runs code straight from a download")
	case !c.Stdin.Connected:
		startsSession(c)
	case c.Stdin.Text == "" || word.MayBeFlag(c.Stdin.Text) && len(word.Show(c.Stdin.Text)) <= len("…\n"):
		c.Is(action.LocalCode, c.Traits|action.Disguised, "runs code from its input, which cannot be seen")
	default:
		return c.Stdin.Text, true
	}
	return "", false
}
