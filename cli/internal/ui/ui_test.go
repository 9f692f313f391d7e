package ui

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestCommandsAreSafeToPaste(t *testing.T) {
	words := []string{"a b", `it's "$HOME" \n \\ !! <path> *`, "", "~", "=ls", "`a`;b", "é"}
	command, ok := Command(words...)
	if _, shown := Command("a\nb"); !ok || shown {
		t.Fatal("only a word that cannot be shown should be refused")
	}
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell, "is not installed")
			}
			run := exec.Command(shell, "-c", "printf '%s|' "+ansi.Strip(string(command)))
			run.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8"}
			got, err := run.Output()
			if want := "leastgrant|" + strings.Join(words, "|") + "|"; err != nil || string(got) != want {
				t.Errorf("read back %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestEveryKindOfStringIsEscaped(t *testing.T) {
	type named string
	var out strings.Builder
	screen := Screen{out: &out, color: true, width: unlimited}
	screen.Say("%s %s %s", "\x1b[2J", named("\r"), Text("as is"))
	if err := screen.JSON("\u202e\u009b"); err != nil || out.String() != `  \x1b[2J \r as is`+"\n"+`"\u202e\u009b"`+"\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestWrapKeepsFlagsWhole(t *testing.T) {
	if got := strings.Join(wrap("run 界界 --force-with-lease now", 8), "|"); got != "run 界界|--force-with-lease|now" {
		t.Errorf("got %q", got)
	}
}
