// Package stack grows the main goroutine's stack once, at start-up.
//
// Left alone, the stack doubles several times while a call is judged, and each
// time the runtime reads the tables of every function on it. That was a tenth
// of a hook's time. This package imports nothing, so that it is initialised
// while the stack is still nearly empty.
package stack

// filled is never true. The compiler cannot know that, so it reserves the
// frame below without anything ever touching its pages.
var filled bool

func init() { reserve() }

//go:noinline
func reserve() {
	if filled {
		var frame [40 << 10]byte
		fill(frame[:])
	}
}

//go:noinline
func fill(frame []byte) { filled = frame[0] != 0 }
