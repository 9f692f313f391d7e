// Package benchmark times a hook and the engine, in a home directory of their
// own that is removed afterwards.
package benchmark

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/config"
)

// A Plan says what to time.
type Plan struct {
	// Hook is the path of Claude Code's hook program.
	Hook string
	// Baseline is the command line of a process that does nothing.
	Baseline []string
	Runs     int
}

// A Report holds medians, but for Engine.Slow.
type Report struct {
	Runs     int       `json:"runs"`
	Baseline Process   `json:"baseline"`
	Hook     []Process `json:"hook"`
	Engine   Engine    `json:"engine"`
}

// Engine is the time of one verdict, with the project and configuration read afresh.
type Engine struct {
	Commands int          `json:"commands"`
	Median   Microseconds `json:"medianMicros"`
	Slow     Microseconds `json:"p95Micros"`
}

// Microseconds is the unit of every time in a report.
type Microseconds float64

// Run carries out a plan.
func Run(plan Plan) (report Report, err error) {
	home, err := os.MkdirTemp("", "leastgrant-benchmark")
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	b := bench{Plan: plan, project: filepath.Join(home, "project"),
		machine: core.Machine{Home: home, StateDir: filepath.Join(home, ".leastgrant")}}
	if err := b.furnish(); err != nil {
		return report, fmt.Errorf("cannot make a project to measure in: %w", err)
	}
	processes, err := b.timeProcesses()
	if err != nil {
		return report, err
	}
	return Report{Runs: plan.Runs, Baseline: processes[0], Hook: processes[1:], Engine: b.timeEngine()}, nil
}

type bench struct {
	Plan
	machine core.Machine
	project string
}

func (b *bench) furnish() error {
	for name, text := range projectFiles {
		file := filepath.Join(b.project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return config.Create(b.machine.StateDir)
}

func (b *bench) timeEngine() Engine {
	engine := core.Open(b.machine)
	var times []time.Duration
	for range b.Runs {
		for _, command := range everydayCommands {
			began := time.Now()
			engine.Check(core.Request{Start: b.project, AgentChecks: true,
				Operations: []core.Operation{{Kind: core.Shell, Dialect: core.Bash, Command: command}}})
			times = append(times, time.Since(began))
		}
	}
	return Engine{Commands: len(everydayCommands), Median: percentile(times, 50), Slow: percentile(times, 95)}
}

func percentile(times []time.Duration, percent int) Microseconds {
	slices.Sort(times)
	return Microseconds(times[len(times)*percent/100]) / Microseconds(time.Microsecond)
}

func (m Microseconds) String() string {
	if m < 1000 {
		return fmt.Sprintf("%.0f µs", float64(m))
	}
	return fmt.Sprintf("%.2f ms", float64(m)/1000)
}
