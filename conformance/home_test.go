package conformance_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"leastgrant.example/leastgrant/conformance/corpus"
	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent/agenttest"
)

// A home is a made-up home directory, with LeastGrant's programs and a project.
type home struct {
	dir, bin, project string
	programs          programs
	corpus            *corpus.Corpus
}

// newHome has the folders of the given agents, and no hook installed yet.
func newHome(dir, bin string, built programs, present ...*agenttest.Simulator) (h *home, err error) {
	h = &home{dir: dir, bin: filepath.Join(dir, bin), programs: built}
	if h.corpus, err = corpus.Load(); err != nil {
		return nil, err
	}
	h.project, err = h.corpus.Plant(dir)
	errs := []error{err, os.MkdirAll(h.bin, 0o700)}
	for name, file := range built {
		// Through a symbolic link, a program would find itself in another folder.
		errs = append(errs, os.Link(file, filepath.Join(h.bin, name)))
	}
	for _, sim := range present {
		errs = append(errs, os.MkdirAll(filepath.Join(dir, sim.Folder), 0o700))
	}
	return h, errors.Join(errs...)
}

func (h *home) state() string { return filepath.Join(h.dir, ".leastgrant") }

func (h *home) engine() *core.Engine {
	return core.Open(core.Machine{Home: h.dir, StateDir: h.state(), TempDirs: []string{"/tmp"}, Binaries: h.bin})
}

func (h *home) environment() []string {
	return []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/bash"}
}

func (h *home) leastgrant(args ...string) error {
	command := exec.Command(filepath.Join(h.bin, "leastgrant"), args...)
	command.Dir, command.Env = h.project, h.environment()
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("leastgrant %s: %w\n%s", args, err, out)
	}
	return nil
}

// ledger returns the decision on each line of the ledger.
func (h *home) ledger() (decisions []string, err error) {
	text, err := os.ReadFile(filepath.Join(h.state(), "ledger.jsonl"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		if len(line) == 1 { // a writer that could not get the lock may start with a newline
			continue
		}
		var entry struct{ Decision string }
		if err := json.Unmarshal(line, &entry); err != nil {
			return nil, fmt.Errorf("line %d of the ledger, %q: %w", len(decisions)+1, line, err)
		}
		decisions = append(decisions, entry.Decision)
	}
	return decisions, nil
}

// evidence returns what the project has learned about a signature.
func (h *home) evidence(signature string) (core.Progress, error) {
	all, err := h.engine().Progress(h.project)
	for _, one := range all {
		if one.Signature == signature {
			return one, err
		}
	}
	return core.Progress{}, err
}

// A launch is a hook about to be started.
type launch struct {
	agenttest.Hook
	// keepOpen is true if its standard input is never closed.
	keepOpen bool
}

func (h *home) start(l launch) (agenttest.Exit, error) {
	ctx, cancel := context.WithTimeout(context.Background(), l.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, l.Args[0], l.Args[1:]...)
	command.Dir, command.Env = l.Dir, append(h.environment(), l.Env...)
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, 5*time.Second
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return agenttest.Exit{}, err
	}
	go func() {
		// A hook need not read it all, and Wait closes the pipe.
		if _, _ = stdin.Write(l.Stdin); !l.keepOpen {
			stdin.Close()
		}
	}()
	_ = command.Wait() // the exit code says it
	return agenttest.Exit{Code: command.ProcessState.ExitCode(), TimedOut: ctx.Err() != nil, Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}, nil
}
