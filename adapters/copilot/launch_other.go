//go:build !linux

package copilot

// launcher finds nothing here, so --deny-tool cannot be seen.
func launcher() (pid string, arguments []string) { return "", nil }
