//go:build live && !linux

package live

// There are no namespaces here: only their settings keep the clients offline.
func isolate() error { return again("tests").Run() }

func nextStage() error { return errLastStage }
