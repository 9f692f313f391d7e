package conformance_test

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"testing"
	"text/tabwriter"
)

// A table counts the scripts that passed and failed, by area and agent.
type table struct {
	mu    sync.Mutex
	areas map[string]map[string]tally
}

type tally struct{ passed, failed int }

var results = table{areas: map[string]map[string]tally{}}

// add counts a test when it ends, unless it is skipped.
func (r *table) add(t *testing.T, area, agent string) {
	t.Cleanup(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.areas[area] == nil {
			r.areas[area] = map[string]tally{}
		}
		count := r.areas[area][agent]
		if t.Failed() {
			count.failed++
		} else if !t.Skipped() {
			count.passed++
		}
		r.areas[area][agent] = count
	})
}

func (r *table) print(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprint(w, "\narea")
	for _, sim := range subjects {
		fmt.Fprint(w, "\t", sim.Agent.Name)
	}
	for _, area := range slices.Sorted(maps.Keys(r.areas)) {
		fmt.Fprint(w, "\n", area)
		for _, sim := range subjects {
			switch count := r.areas[area][sim.Agent.Name]; {
			case count.failed > 0:
				fmt.Fprintf(w, "\tFAIL %d/%d", count.passed, count.passed+count.failed)
			case count.passed > 0:
				fmt.Fprintf(w, "\tok %d/%[1]d", count.passed)
			default:
				fmt.Fprint(w, "\t-")
			}
		}
	}
	fmt.Fprint(w, "\n\n")
	_ = w.Flush()
}
