// Package history reads the transcripts of all agents as one stream of tool
// calls in order of time, and sums up the verdicts on them. It writes nothing.
package history

import (
	"container/heap"
	"fmt"
	"hash/maphash"
	"os"
	"runtime"
	"slices"
	"time"

	"leastgrant.example/leastgrant/core/agent"
)

// A Transcript is one file of an agent's history.
type Transcript struct {
	Agent *agent.Agent
	File  string
	Size  int64

	changed time.Time
	// began is the time of its first call.
	began time.Time
}

// Find lists the agents' transcripts that have changed since the given time.
func Find(agents []*agent.Agent, home string, since time.Time) (found []Transcript) {
	for _, a := range agents {
		if a.Transcripts == nil || a.History == nil {
			continue
		}
		for _, file := range a.Transcripts(home) {
			if info, err := os.Stat(file); err == nil && !info.ModTime().Before(since) {
				found = append(found, Transcript{Agent: a, File: file, Size: info.Size(), changed: info.ModTime()})
			}
		}
	}
	return found
}

// A Call is a tool call, and the agent that made it.
type Call struct {
	agent.Call
	Agent *agent.Agent
	// When is Time or, if the agent records none, when its transcript last changed.
	When time.Time

	order int
}

// A Reading says how much was read, and what was skipped.
type Reading struct {
	Files int `json:"files"`
	agent.Tally
	// Repeats counts calls that a resumed or forked session copied from another.
	Repeats int `json:"repeats"`
	// Errors name the files that could not be read to the end.
	Errors []string `json:"errors,omitempty"`
}

// Read passes each call to visit once, oldest first, and tells progress how
// many bytes are done. It holds only the calls of sessions that overlap in
// time. Both functions run on the caller's goroutine.
func Read(transcripts []Transcript, home string, progress func(done int64), visit func(*Call)) Reading {
	transcripts = slices.Clone(transcripts)
	for i := range transcripts {
		progress(0)
		transcripts[i].began = transcripts[i].firstCall(home)
	}
	slices.SortStableFunc(transcripts, func(a, b Transcript) int { return a.began.Compare(b.began) })

	// The next file is parsed while the calls of this one are judged.
	loaded := make(chan contents, 1)
	go func() {
		for i := range transcripts {
			loaded <- transcripts[i].load(home)
		}
	}()

	var reading Reading
	var waiting queue
	var done int64
	seen, seed, order := map[uint64]bool{}, maphash.MakeSeed(), 0
	for i, t := range transcripts {
		file := <-loaded
		reading.add(&file)
		for _, call := range file.calls {
			if call.Request.CallID != "" && !call.Time.IsZero() {
				identity := maphash.String(seed, call.Request.CallID) + uint64(call.Time.UnixMilli())
				if seen[identity] {
					reading.Repeats++
					continue
				}
				seen[identity] = true
			}
			order++
			call.order = order
			heap.Push(&waiting, call)
		}
		for len(waiting) > 0 && (i+1 == len(transcripts) || !waiting[0].When.After(transcripts[i+1].began)) {
			visit(heap.Pop(&waiting).(*Call))
		}
		done += t.Size
		progress(done)
	}
	return reading
}

// firstCall reads no further than it must. A reader cannot be told to stop, so
// it gets a goroutine of its own, which ends at the first call.
func (t *Transcript) firstCall(home string) time.Time {
	first, ended := t.changed, make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = t.read(home, func(call agent.Call) { // an error comes again when the file is loaded
			first = t.timeOf(&call)
			runtime.Goexit()
		})
	}()
	<-ended
	return first
}

func (t *Transcript) timeOf(call *agent.Call) time.Time {
	if call.Time.IsZero() {
		return t.changed
	}
	return call.Time
}

// read survives a reader's panic, so that one odd file does not cost the rest.
func (t *Transcript) read(home string, yield func(agent.Call)) (tally agent.Tally, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot read %s: %v", t.File, cause)
		}
	}()
	return t.Agent.History(home, t.File, yield)
}

type contents struct {
	calls []*Call
	tally agent.Tally
	err   error
}

func (t *Transcript) load(home string) (c contents) {
	c.tally, c.err = t.read(home, func(call agent.Call) {
		c.calls = append(c.calls, &Call{Call: call, Agent: t.Agent, When: t.timeOf(&call)})
	})
	return c
}

func (r *Reading) add(c *contents) {
	r.Files++
	r.Bytes += c.tally.Bytes
	r.Lines += c.tally.Lines
	r.Other += c.tally.Other
	r.Damaged += c.tally.Damaged
	r.Huge += c.tally.Huge
	if c.err != nil {
		r.Errors = append(r.Errors, c.err.Error())
	}
}

// A queue is a heap of calls, the oldest on top.
type queue []*Call

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)   { *q = append(*q, c.(*Call)) }

func (q queue) Less(i, j int) bool {
	if q[i].When.Equal(q[j].When) {
		return q[i].order < q[j].order
	}
	return q[i].When.Before(q[j].When)
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	call := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return call
}
