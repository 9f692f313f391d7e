// Package program holds what governed and confined commands have in common:
// how a program is found, and how its end is reported.
package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Getenv returns a variable's last value in env.
func Getenv(env []string, name string) (value string) {
	for _, setting := range env {
		if rest, ok := strings.CutPrefix(setting, name+"="); ok {
			value = rest
		}
	}
	return value
}

// Find returns the absolute path of the program that name means to a process
// in dir with the environment env. Relative folders on its PATH are skipped.
func Find(name, dir string, env []string) (path string, found bool) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		_, err := os.Stat(name)
		return name, err == nil
	}
	for _, folder := range filepath.SplitList(Getenv(env, "PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, true
		}
	}
	return "", false
}

// ExitCode is the process's own, or 128 plus the signal that ended it.
func ExitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
