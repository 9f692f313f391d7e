package conformance_test

import (
	"slices"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core/agent/agenttest"
)

// BenchmarkEachHook reports the median time of the first hook that each agent
// starts for a routine call. They take turns, so that a busy machine slows all
// alike, and all go through the same shell.
func BenchmarkEachHook(b *testing.B) {
	built := builtPrograms(b)
	// A copy starts as an installed program does; scripts/build says why.
	for name, file := range built {
		copied, err := built.with(name, file)
		if err != nil {
			b.Fatal(err)
		}
		built = copied
	}
	h, err := newHome(b.TempDir(), "bin", built, subjects...)
	if err == nil {
		err = h.leastgrant("init", "--yes")
	}
	if err != nil {
		b.Fatal(err)
	}
	sessions, times, round := make([]*session, len(subjects)), make([][]time.Duration, len(subjects)), 0
	for i, sim := range subjects {
		s := h.newSession(sim, agenttest.Bypass)
		s.alter = func(l *launch) { l.Args = []string{"/bin/sh", "-c", l.Args[len(l.Args)-1]} }
		run := s.Run
		s.Run = func(hook agenttest.Hook) agenttest.Exit {
			began := time.Now()
			exit := run(hook)
			if len(times[i]) == round {
				times[i] = append(times[i], time.Since(began))
			}
			return exit
		}
		sessions[i] = s
	}
	for ; b.Loop(); round++ {
		for _, s := range sessions {
			if _, err := s.expect("allowed", agenttest.Call{Tool: agenttest.Shell, Command: "git status"}, agenttest.Interrupt); err != nil {
				b.Fatal(err)
			}
		}
	}
	for i, sim := range subjects {
		slices.Sort(times[i])
		b.ReportMetric(float64(times[i][round/2].Microseconds()), sim.Agent.Name+"-µs")
	}
}
