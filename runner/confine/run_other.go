//go:build !linux

package confine

import (
	"context"
	"os"
)

// Signals returns those that a caller should pass on through [Job.Signals].
func Signals() []os.Signal { return nil }

func run(context.Context, Job) (Result, error) {
	return Result{}, unavailable("it needs Linux")
}
