package agenttest

import (
	"encoding/json"
	"fmt"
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

// Settings reads one of the agent's settings files, which need not exist.
func (s *Session) Settings(file string) jsondoc.Value {
	settings, err := agent.ReadSettings(file)
	s.check(err)
	return settings
}

// JSON encodes one object with the members of all the parts.
func (s *Session) JSON(parts ...Object) []byte {
	whole := Object{}
	for _, part := range parts {
		for key, value := range part {
			whole[key] = value
		}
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
