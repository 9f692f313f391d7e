package copilot

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// launcher returns the nearest ancestor that is not the shell which runs the
// hook's command line.
func launcher() (pid string, arguments []string) {
	pid = strconv.Itoa(os.Getppid())
	for range 3 {
		arguments = strings.Split(string(readProc(pid, "cmdline")), "\x00")
		if !slices.Contains(arguments[:min(len(arguments), 4)], "-c") {
			return pid, arguments
		}
		// The parent is the second field after the name, which may hold anything.
		stat := readProc(pid, "stat")
		fields := bytes.SplitN(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" "), 4)
		if len(fields) < 4 {
			break
		}
		pid = string(fields[2])
	}
	return "", nil
}

// readProc makes a third of the system calls that os.ReadFile would.
func readProc(pid, file string) []byte {
	fd, err := syscall.Open("/proc/"+pid+"/"+file, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(fd) }()
	for text := make([]byte, 0, 1024); ; text = slices.Grow(text, len(text)) {
		n, _ := syscall.Read(fd, text[len(text):cap(text)])
		if text = text[:len(text)+max(n, 0)]; len(text) < cap(text) {
			return text
		}
	}
}
