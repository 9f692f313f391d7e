package conformance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"leastgrant.example/leastgrant/core/agent/agenttest"
)

// The sessions are dealt out among the agents, which share one state directory.
func TestParallelHooksLeaveExactCounts(t *testing.T) {
	const sessions, calls, command = 32, 100, "npm install"
	built := builtPrograms(t)
	for _, sim := range subjects {
		results.add(t, "parallel", sim.Agent.Name)
	}
	h, err := newHome(filepath.Join(scratch, fmt.Sprint("parallel-", sessionCount.Add(1))), "bin", built, subjects...)
	if err == nil {
		err = h.leastgrant("init", "--yes")
	}
	if err != nil {
		t.Fatal(err)
	}

	var running sync.WaitGroup
	for i := range sessions {
		running.Go(func() {
			s := h.newSession(subjects[i%len(subjects)], agenttest.Bypass)
			for range calls {
				o, err := s.expect("aside", agenttest.Call{Tool: agenttest.Shell, Command: command}, agenttest.Interrupt)
				if err != nil && !strings.Contains(o.Message, "took too long") {
					t.Errorf("%s: %v", s.sim.Agent.Name, err)
					return
				}
			}
			if err := s.end(); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()

	// On a starved machine a hook may give up on the lock, or be ended by its
	// watchdog. It logs that, and may lose its own call and the one before.
	// With nothing in the log, the counts must be exact.
	log, _ := os.ReadFile(filepath.Join(h.state(), "leastgrant.log"))
	mishaps := strings.Count(string(log), "\n")
	if t.Logf("%d lines in the log\n%s", mishaps, log); mishaps > sessions*calls/100 {
		t.Error("too many hooks gave up")
	}
	exact := func(count int) bool { return sessions*calls-2*mishaps <= count && count <= sessions*calls }
	if decisions, err := h.ledger(); !exact(len(decisions)) || err != nil {
		t.Errorf("the ledger has %d lines, want %d: %v", len(decisions), sessions*calls, err)
	}
	if known, err := h.evidence(command); !exact(known.Calls) || known.Approvals != 0 || err != nil {
		t.Errorf("the evidence is %d calls and %d approvals, want %d and 0: %v", known.Calls, known.Approvals, sessions*calls, err)
	}
}
