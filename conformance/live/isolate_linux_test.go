//go:build live

package live

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate runs the tests with no network but loopback, and as a user other than
// root, for whom Claude Code refuses bypass mode. That takes two namespaces:
// only the first one's root can bring loopback up.
func isolate() error {
	err := inNamespace(again("network"), syscall.CLONE_NEWNET, 0).Run()
	if exit := new(exec.ExitError); err == nil || errors.As(err, &exit) {
		return err
	}
	fmt.Fprintln(os.Stderr, "live: running without a network namespace:", err)
	cmd := again("tests")
	if os.Getuid() == 0 {
		// The build folder of "go test" is closed to other users.
		const nobody = 65534
		self, err := os.ReadFile(cmd.Path)
		cmd.Path = runDir() + "/live.test"
		if err := errors.Join(err, os.WriteFile(cmd.Path, self, 0o755), os.Chown(runDir(), nobody, nobody)); err != nil {
			return err
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd.Run()
}

func nextStage() error {
	if os.Getenv(stageVariable) != "network" {
		return errLastStage
	}
	if err := raiseLoopback(); err != nil {
		return fmt.Errorf("bringing up loopback: %w", err)
	}
	return inNamespace(again("tests"), 0, 1000).Run()
}

func inNamespace(cmd *exec.Cmd, flags uintptr, id int) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | flags,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getgid(), Size: 1}},
	}
	return cmd
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}
