package config

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

// lock keeps other editors out until unlock is called or the process ends, by
// holding a file that cannot be shared.
func lock(stateDir string) (unlock func(), err error) {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return nil, err
	}
	name, err := syscall.UTF16PtrFromString(Path(stateDir) + ".lock")
	if err != nil {
		return nil, err
	}
	const deleteOnClose = 0x04000000
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		handle, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_ALWAYS, deleteOnClose, 0)
		if err == nil {
			return func() { _ = syscall.CloseHandle(handle) }, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("cannot lock %s: %w", Path(stateDir), err)
		}
	}
}
