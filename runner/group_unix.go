//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"
)

// startInGroup uses a whole session, so that the command has no terminal to ask on.
func startInGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
