package core

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core/store"
)

const heldCommand = "rm -rf ../other"

func (r *rig) hold(request Request) string {
	r.t.Helper()
	id, err := r.Hold(request, r.Decide(request))
	r.must(err)
	return id
}

func (r *rig) approve(id string) {
	r.t.Helper()
	_, err := r.state.Approve(id, r.clock)
	r.must(err)
}

func TestAnApprovalIsForExactlyThatCallOnce(t *testing.T) {
	r := newRig(t)
	again := func() Request { return r.request("s", bashOp(heldCommand)) }
	id := r.hold(again())
	waiting, err := r.state.Waiting(r.clock)
	if r.hold(again()) != id || err != nil || len(waiting) != 1 || waiting[0].Display != heldCommand || len(waiting[0].Reasons) == 0 {
		t.Fatalf("waiting: %+v, %v", waiting, err)
	}
	r.want(r.Decide(again()), Ask, "")
	r.approve(id)

	for _, change := range []func(*Request){
		func(q *Request) { q.Operations[0].Command += "s" },
		func(q *Request) { q.Operations[0].Unsandboxed = true },
		func(q *Request) { q.Operations = append(q.Operations, bashOp("ls")) },
		func(q *Request) { q.Dir = r.project + "-two" },
		func(q *Request) { q.Start, q.Dir = r.project+"-two", r.project },
	} {
		other := again()
		change(&other)
		r.want(r.Decide(other), Ask, "")
	}
	r.want(r.Check(again()), Ask, "")

	call := again()
	for range 3 {
		r.want(r.Decide(call), Allow, "approval.once")
	}
	if entries := r.ledger(); entries[0].By != "approval" || entries[1].By != "" {
		t.Errorf("the ledger ends %+v", entries[:2])
	}
	r.want(r.Decide(again()), Ask, "")
	r.must(r.Record("s", Outcome{CallID: call.CallID, Result: Ran}))
	r.want(r.Decide(call), Ask, "")
	if _, err := r.state.Approve(id, r.clock); !errors.Is(err, store.ErrNotHeld) {
		t.Errorf("approving it again: %v", err)
	}
}

func TestAnApprovalWhereIDsAreReusedOrAbsent(t *testing.T) {
	for _, id := range []string{"", "fingerprint"} {
		r := newRig(t)
		call := r.request("s", bashOp(heldCommand))
		call.CallID = id
		r.approve(r.hold(call))
		r.want(r.Decide(call), Allow, "approval.once")
		if id != "" {
			r.clock = r.clock.Add(time.Minute)
		}
		r.want(r.Decide(call), Ask, "")
		if got, _ := r.state.Totals(store.Filter{}); got.Allowed != 1 {
			t.Errorf("with the ID %q the ledger has %+v", id, got)
		}
	}
}

func TestAnApprovalLapses(t *testing.T) {
	for wait, want := range map[time.Duration]Decision{9 * time.Minute: Allow, 10 * time.Minute: Ask, -time.Hour: Ask} {
		r := newRig(t)
		r.approve(r.hold(r.request("s", bashOp(heldCommand))))
		r.clock = r.clock.Add(wait)
		r.want(r.Decide(r.request("s", bashOp(heldCommand))), want, "")
	}
}

func TestAnApprovalNeverLiftsADeny(t *testing.T) {
	r := newRig(t)
	write := r.request("s", Operation{Kind: Write, Path: filepath.Join(r.machine.StateDir, "config.json")})
	if id, err := r.Hold(write, r.Decide(write)); err == nil {
		t.Errorf("held as %s", id)
	}
	r.approve(r.hold(r.request("s", bashOp(heldCommand))))
	r.configure(`{"rules":[{"match":"rm **","effect":"deny"}]}`)
	r.want(r.Decide(r.request("s", bashOp(heldCommand))), Deny, "rule.deny")
}

func TestOneOfManyRacingCallsGetsTheApproval(t *testing.T) {
	r := newRig(t)
	r.approve(r.hold(r.request("s", bashOp(heldCommand))))
	var allowed atomic.Int32
	var group sync.WaitGroup
	for range 16 {
		call := r.request("s", bashOp(heldCommand))
		group.Go(func() {
			if r.Decide(call).Decision == Allow {
				allowed.Add(1)
			}
		})
	}
	if group.Wait(); allowed.Load() != 1 {
		t.Errorf("%d calls were allowed", allowed.Load())
	}
}
