package hook

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// How much of an event is held in memory, and how deeply it may nest.
const (
	maxInput = 64 << 20
	maxDepth = 1000
)

// A receiver reads one JSON object from a stream. It stops at the object's
// closing brace, so an agent that leaves the stream open is answered at once.
// A member that is past a limit is left out, and the others still say
// which event this is and so how to answer it.
type receiver struct {
	limit int

	mu   sync.Mutex // the watchdog looks at what has arrived
	text []byte
	// whole is the length of text up to the end of its last complete member.
	whole int
	// dropped, if a member was left out, says why.
	dropped string

	dropping        bool
	depth           int
	quoted, escaped bool
}

var errNoInput = errors.New("standard input is empty")

// receive returns the object's text. The parser judges whether it is JSON.
func (r *receiver) receive(stdin io.Reader) ([]byte, error) {
	chunk := make([]byte, 4<<10)
	for {
		n, err := stdin.Read(chunk)
		if r.take(chunk[:n]) {
			return r.text, nil
		}
		if errors.Is(err, io.EOF) {
			if len(r.text) == 0 {
				return nil, errNoInput
			}
			return r.text, nil
		}
		if err != nil {
			return nil, err
		}
		if n == len(chunk) && n < 256<<10 {
			chunk = make([]byte, 4*n)
		}
	}
}

// take adds a chunk, and reports whether there is no point in reading more.
func (r *receiver) take(chunk []byte) (done bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(chunk) > 0 {
		n, found := r.scan(chunk)
		r.keep(chunk[:n])
		if !found {
			break
		}
		r.endMember(chunk[n])
		if r.depth <= 0 && chunk[n] != '{' {
			return true
		}
		chunk = chunk[n+1:]
	}
	return r.dropping && r.whole == 0 // endless, and not even an object
}

// scan finds the next brace or comma of the outermost object.
func (r *receiver) scan(chunk []byte) (index int, found bool) {
	for i := 0; i < len(chunk); i++ {
		switch c := chunk[i]; {
		case r.escaped:
			r.escaped = false
		case r.quoted:
			i += r.skipText(chunk[i:])
		case c == '"':
			r.quoted = true
		case c == '{' || c == '[':
			if r.depth++; r.depth == 1 {
				return i, true
			} else if r.depth > maxDepth {
				r.drop("it is nested more than 1000 levels deep")
			}
		case c == '}' || c == ']':
			if r.depth--; r.depth <= 0 {
				return i, true
			}
		case c == ',' && r.depth == 1:
			return i, true
		}
	}
	return len(chunk), false
}

// skipText passes over a string up to its next quote or the end of the chunk,
// and returns the index of the last byte that it has dealt with.
func (r *receiver) skipText(text []byte) int {
	end := bytes.IndexByte(text, '"')
	before := text
	if end >= 0 {
		before = text[:end]
	}
	escapes := (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1
	if end < 0 {
		r.escaped = escapes
		return len(text) - 1
	}
	r.quoted = escapes
	return end
}

func (r *receiver) drop(why string) {
	r.text, r.dropping, r.dropped = r.text[:r.whole], true, why
}

func (r *receiver) keep(part []byte) {
	if len(r.text)+len(part) > r.limit {
		r.drop("it is larger than 64 MB")
	}
	if r.dropping {
		return
	}
	if len(r.text)+len(part) > cap(r.text) {
		// Pages cost nothing until they are written, and every copy costs them
		// again, so a large event gets all the room at once.
		room := 2*len(r.text) + len(part)
		if room > 1<<20 {
			room = r.limit
		}
		r.text = append(make([]byte, 0, room+1), r.text...)
	}
	r.text = append(r.text, part...)
}

func (r *receiver) endMember(mark byte) {
	if r.dropping && mark != ',' {
		r.text = bytes.TrimSuffix(r.text, []byte(","))
	}
	if !r.dropping || mark != ',' {
		r.text = append(r.text, mark)
	}
	r.whole, r.dropping = len(r.text), false
}

// sofar returns an object of the members that have arrived complete.
func (r *receiver) sofar() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := r.text[:r.whole:r.whole]
	if r.depth <= 0 {
		return text
	}
	return append(bytes.Clone(bytes.TrimSuffix(text, []byte(","))), '}')
}
