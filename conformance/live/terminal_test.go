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

func (t *terminal) until(what string, done func(screen string) bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(150 * time.Millisecond) {
		screen := t.screen()
		if done(screen) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s:\n%s", what, strings.TrimSpace(screen))
		}
	}
}

// answer presses a key whenever a prompt is open, which the marker shows, until
// the text end is on the screen. It reports whether it saw a prompt. A busy
// client can miss a key, so only the client's own record can count prompts.
func (t *terminal) answer(marker, key, end string) (prompted bool) {
	t.Helper()
	t.until(end, func(screen string) bool {
		if !strings.Contains(screen, marker) {
			return strings.Contains(screen, end)
		}
		prompted = true
		t.press(key)
		time.Sleep(time.Second)
		return false
	})
	return prompted
}

// quit leaves the client, and waits until it has gone.
func (t *terminal) quit() {
	t.Helper()
	t.press("/exit", "Enter")
	t.until("the client to exit", func(screen string) bool { return screen == "" })
}
