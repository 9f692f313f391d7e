//go:build !unix

package runner

import (
	"os"
	"os/exec"
)

// There are no process groups here, so only the command itself is killed.

func startInGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) error { return leader.Kill() }
