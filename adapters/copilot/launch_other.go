//go:build !linux

package copilot

// launchArguments finds nothing here, so --deny-tool cannot be seen.
func launchArguments() []string { return nil }
