// Package cli is the leastgrant command. It is a package so that test suites
// can run it beside the hooks; to judge calls from Go, use package core.
package cli

import (
	"os"

	"leastgrant.example/leastgrant/cli/internal/command"
)

// Main runs the command line in [os.Args], and exits with 0 on success, 2 for
// a mistake in that line and 1 for any other failure.
func Main() { os.Exit(command.Run(os.Args[1:])) }
