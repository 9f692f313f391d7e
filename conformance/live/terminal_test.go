//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A terminal is an interactive client in a tmux server of its own.
type terminal struct {
	*world
	socket string
}

// open starts the client interactively, with a script for its model.
func (w *world) open(c client, script []step, args ...string) *terminal {
	w.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		w.Skip("tmux is not installed")
	}
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		w.Fatal(err)
	}
	term := &terminal{world: w, socket: filepath.Join(dir, "socket")}
	start := []string{"-S", term.socket, "-f", os.DevNull, "new-session", "-d", "-x", "160", "-y", "100", c.program}
	w.run(c.env(newModel(w.T, c.wire, script).url), "tmux", append(start, args...)...)
	w.Cleanup(func() {
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
		_ = os.RemoveAll(dir)
	})
	return term
}

// screen returns "" once the client has exited.
func (t *terminal) screen() string {
	out, _ := t.command(nil, "tmux", "-S", t.socket, "capture-pane", "-p", "-J").Output()
	return string(out)
}

// press sends keys by tmux's names for them, or text.
func (t *terminal) press(keys ...string) {
	t.Helper()
	for _, key := range keys {
		// Clients ignore keys that come just as a prompt opens, or as a paste.
		time.Sleep(700 * time.Millisecond)
		t.run(nil, "tmux", "-S", t.socket, "send-keys", key)
	}
}

func (t *terminal) until(what string, done func(screen string) bool) string {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(150 * time.Millisecond) {
		screen := t.screen()
		if done(screen) {
			return screen
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s:\n%s", what, strings.TrimSpace(screen))
		}
	}
}

// approveAll answers yes to every prompt until the script ends, and returns the
// screens that showed them. The marker is on the screen while a prompt is open.
func (t *terminal) approveAll(marker string) (prompts []string) {
	t.Helper()
	for {
		screen := t.until("a prompt or the end", func(s string) bool { return strings.Contains(s, marker) || strings.Contains(s, finished) })
		if !strings.Contains(screen, marker) {
			return prompts
		}
		prompts = append(prompts, screen)
		t.press("Enter")
		time.Sleep(time.Second)
	}
}

func (t *terminal) await(text string) string {
	t.Helper()
	return t.until(text, func(screen string) bool { return strings.Contains(screen, text) })
}

// quit types the client's command for leaving, and waits until it has gone.
func (t *terminal) quit(command string) {
	t.Helper()
	t.press(command, "Enter")
	t.until("the client to exit", func(screen string) bool { return screen == "" })
}
