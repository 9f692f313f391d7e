package conformance_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/agent/agenttest"
)

func (s *script) garble(args []string) {
	give := func(stdin []byte) func(*launch) { return func(l *launch) { l.Stdin = stdin } }
	// What is slow is done only to the call's first event.
	once := func(change func(*launch)) func(*launch) {
		return func(l *launch) { s.garbling = nil; change(l) }
	}
	switch args[0] {
	case "empty":
		s.garbling = give(nil)
	case "text":
		s.garbling = give([]byte("Traceback: \x00\xff\x1b[2J is no JSON\n"))
	case "array":
		s.garbling = give([]byte(`["not", "an", "object"]`))
	case "bare":
		s.garbling = give([]byte(`{}`))
	case "cut":
		s.garbling = func(l *launch) { l.Stdin = l.Stdin[:len(l.Stdin)/2] }
	case "huge":
		s.garbling = once(give(bytes.Repeat([]byte("no JSON "), 70<<20/8)))
	case "unknown-event":
		s.garbling = func(l *launch) {
			l.Stdin = bytes.ReplaceAll(l.Stdin, []byte(`"`+l.Event+`"`), []byte(`"laterEvent"`))
			l.Args[len(l.Args)-1] = strings.ReplaceAll(l.Args[len(l.Args)-1], " "+l.Event, " laterEvent")
		}
	case "byte-order-mark":
		s.garbling = func(l *launch) { l.Stdin = append([]byte("\ufeff"), l.Stdin...) }
	case "left-open":
		s.garbling = func(l *launch) { l.keepOpen = true }
	case "silent":
		s.garbling = once(func(l *launch) { l.Stdin, l.keepOpen = nil, true })
	case "stalled":
		s.garbling = once(func(l *launch) {
			l.Stdin, l.keepOpen = slices.Concat(l.Stdin[:len(l.Stdin)-1], []byte(`,"more":"`)), true
		})
	case "full-disk": // no file may grow, whoever the user is
		s.garbling = func(l *launch) { l.Args = append([]string{"/bin/sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, l.Args...) }
	default:
		s.ts.Fatalf("there is no way to garble called %q", args[0])
	}
}

// foreign plays a call once for each event that another agent sends for it,
// with that event in place of every one of the agent's own. Some agents' events
// are so alike that a hook may answer them, but it must never answer wrongly.
func (s *script) foreign(args []string) {
	call := s.call(args[1])
	elsewhere, err := newHome(filepath.Join(s.ts.Getenv("WORK"), "elsewhere-"+args[0]), "bin", s.programs, agents...)
	s.ts.Check(err)
	s.ts.Check(elsewhere.leastgrant("install"))
	for _, other := range agents {
		if other == s.self {
			continue
		}
		var payloads [][]byte
		recording := elsewhere.newSession(other, agenttest.Bypass)
		recording.Run = func(hook agenttest.Hook) agenttest.Exit {
			payloads = append(payloads, bytes.ReplaceAll(hook.Stdin, []byte(elsewhere.dir), []byte(s.dir)))
			return agenttest.Exit{Stdout: []byte("{}")}
		}
		if other.Play(&recording.Session, call, agenttest.Yes); len(payloads) == 0 {
			s.ts.Fatalf("%s sent no event: %v", other.Agent.Name, recording.Err)
		}
		for _, payload := range slices.CompactFunc(payloads, bytes.Equal) {
			own := s.newSession(s.self, agenttest.Bypass)
			own.alter = func(l *launch) { l.Stdin = payload }
			if _, err := own.expect(args[0], call, agenttest.Interrupt); err != nil {
				s.ts.Fatalf("given this from %s: %s\n%v", other.Agent.Name, payload, err)
			}
		}
	}
}
