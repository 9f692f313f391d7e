package agenttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"leastgrant.example/leastgrant/core/agent"
	"leastgrant.example/leastgrant/core/jsondoc"
)

// A Session is one run of an agent, started at the top of a project.
type Session struct {
	ID, Home, Project string
	Mode              Mode
	// Run starts a hook and waits for it.
	Run func(Hook) Exit
	// Err is the first thing that went wrong in the simulation itself.
	Err error

	ids int
}

// A Hook is one run of a registered command.
type Hook struct {
	// Event is the event's name as the payload or the command line spells it.
	Event string
	// Args is the whole command, such as /bin/sh, -c and the registered line.
	Args []string
	Dir  string
	// Env is what the agent adds to the environment.
	Env     []string
	Stdin   []byte
	Timeout time.Duration
}

// An Exit is how a hook ended.
type Exit struct {
	// Code is -1 after a signal or a timeout.
	Code           int
	TimedOut       bool
	Stdout, Stderr []byte
}

// An Object is a JSON object.
type Object = map[string]any

// NewID returns an ID that no other call or line has.
func (s *Session) NewID() string {
	s.ids++
	return fmt.Sprint(s.ID, "-", s.ids)
}

// Abs returns a call's path made absolute, with ".." resolved by its spelling.
func (s *Session) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Project, path)
}

// Inside reports whether a call's path is spelt as one in the project.
func (s *Session) Inside(path string) bool {
	rest, err := filepath.Rel(s.Project, s.Abs(path))
	return err == nil && filepath.IsLocal(rest)
}

// Arguments returns those of an MCP call.
func (s *Session) Arguments(call Call) (arguments Object) {
	s.check(json.Unmarshal([]byte(call.Arguments), &arguments))
	return arguments
}

// An Entry is one hook in a settings file.
type Entry struct {
	jsondoc.Value
	// Nested is true if it is in the list "hooks" of a group.
	Nested bool
	// Matcher is its own, or its group's.
	Matcher jsondoc.Value
}

// Hooks returns what settings files register under "hooks" and an event's
// name, in order. The files need not exist.
func (s *Session) Hooks(event string, files ...string) []Entry {
	var entries []Entry
	for _, file := range files {
		settings, err := agent.ReadSettings(file)
		s.check(err)
		for item := range settings.Get("hooks", event).Items() {
			if item.Get("hooks").Kind() == jsondoc.Missing {
				entries = append(entries, Entry{Value: item, Matcher: item.Get("matcher")})
			}
			for inner := range item.Get("hooks").Items() {
				entries = append(entries, Entry{Value: inner, Nested: true, Matcher: item.Get("matcher")})
			}
		}
	}
	return entries
}

// JSON encodes one object with the members of all the parts.
func (s *Session) JSON(parts ...Object) []byte {
	whole := Object{}
	for _, part := range parts {
		maps.Copy(whole, part)
	}
	text, err := json.Marshal(whole)
	s.check(err)
	return text
}

// Append adds a line to a transcript, encoded as by [Session.JSON].
func (s *Session) Append(file string, parts ...Object) {
	s.check(os.MkdirAll(filepath.Dir(file), 0o700))
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if s.check(err); err == nil {
		_, err = f.Write(append(s.JSON(parts...), '\n'))
		s.check(err)
		s.check(f.Close())
	}
}

func (s *Session) check(err error) {
	if s.Err == nil {
		s.Err = err
	}
}
