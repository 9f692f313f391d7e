package core

import (
	"testing"
	"time"
)

func TestACallThatRanAfterAPromptWasApproved(t *testing.T) {
	const decided Result = ""
	for _, c := range []struct {
		events []Result
		want   int
	}{
		{[]Result{decided, Prompted, Ran}, 1},
		{[]Result{decided, Prompted, Ran, decided, Prompted, Ran}, 2},
		{[]Result{decided, Prompted, Ran, decided, Ran}, 1},
		{[]Result{decided, Prompted, decided, Prompted, Ran}, 1},
		{[]Result{decided, Prompted, decided, Ran}, 0}, // refused, then let through by a mode
		{[]Result{decided, Ran, Prompted}, 0},
		{[]Result{decided, Prompted}, 0},
	} {
		r := newRig(t)
		request := r.request("s", fetchOp("example.com"))
		for _, event := range c.events {
			if r.clock = r.clock.Add(time.Second); event == decided {
				r.Decide(request)
			} else {
				r.must(r.Record("s", Outcome{CallID: request.CallID, Result: event}))
			}
		}
		approvals := 0
		for _, progress := range r.progress() {
			approvals += progress.Approvals
		}
		if approvals != c.want {
			t.Errorf("%q counted %d approvals, want %d", c.events, approvals, c.want)
		}
	}
}
