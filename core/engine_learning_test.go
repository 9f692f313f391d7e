package core

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core/config"
	"leastgrant.example/leastgrant/core/store"
)

func TestEachThresholdChangesADecision(t *testing.T) {
	fetch, read := fetchOp("example.com"), Operation{Kind: Read, Path: "notes.md"}
	r := newRig(t)
	r.configure(`{"bundles":[]}`)
	r.train(11, Approved, fetch)
	r.train(8, Ran, read)
	r.wantNext(Allow, "familiar.confirmed", fetch)
	r.wantNext(Allow, "familiar.observed", read)
	for _, test := range []struct {
		threshold, code string
		op              Operation
	}{
		{`"minSessions":3`, "gap.sessions", fetch},
		{`"minDays":3`, "gap.days", fetch},
		{`"minApproval":0.85`, "gap.evidence", fetch},
		{`"maxTier":1`, "gap.blast", fetch},
		{`"halfLifeDays":1`, "gap.evidence", fetch},
		{`"minObserved":9`, "gap.evidence", read},
	} {
		r.configure(`{"bundles":[],"thresholds":{` + test.threshold + `}}`)
		r.wantNext(Ask, test.code, test.op)
	}
}

func TestOnlyAPersonConfirms(t *testing.T) {
	r := newRig(t)
	r.train(30, Ran, fetchOp("example.com"))
	r.wantNext(Ask, "gap.evidence", fetchOp("example.com"))
}

func TestEvidenceStaysInItsProject(t *testing.T) {
	r := newRig(t)
	r.train(11, Approved, fetchOp("example.com"))
	r.wantNext(Ask, "gap.evidence", fetchOp("example.org"))
	r.project += "-two"
	r.wantNext(Ask, "gap.evidence", fetchOp("example.com"))
	r.project = r.machine.Home
	r.train(11, Approved, fetchOp("example.com"))
	r.wantNext(Ask, "gap.project", fetchOp("example.com"))
}

func TestAnAnswerAttachesOnceToWhatCausedTheQuestion(t *testing.T) {
	r := newRig(t)
	r.play("s", Approved, bashOp("ls; kill 101; kill 102; kill 103"))
	if all := r.progress(); len(all) != 1 || all[0].Approvals != 1 || all[0].Needed != 11 {
		t.Errorf("got %+v", all)
	}
}

func TestARefusalEndsLearningButNotBundles(t *testing.T) {
	r := newRig(t)
	r.play("s", Refused, fetchOp("example.com"))
	r.train(30, Approved, fetchOp("example.com"))
	r.wantNext(Ask, "gap.denied", fetchOp("example.com"))
	if all := r.progress(); len(all) != 1 || all[0].Learned || all[0].Why.Code != "gap.denied" {
		t.Errorf("got %+v", all)
	}
	r.configure(`{"bundles":["web"]}`)
	r.wantNext(Allow, "", fetchOp("example.com"))
}

func TestWhatIsNeverLearned(t *testing.T) {
	r := newRig(t)
	r.configure(`{"posture":"autopilot","thresholds":{"maxTier":4}}`)
	r.train(60, Approved, bashOp("acmectl sync"), bashOp("cat .env"))
	r.wantNext(Ask, "suggest.rule", bashOp("acmectl sync"))
	r.wantNext(Ask, "guard.secret-read", bashOp("cat .env"))
	all := r.progress()
	if len(all) != 2 || all[0].Why.Code != "suggest.rule" || all[1].Why.Code != "floor.explain" || all[0].Learned || all[1].Learned {
		t.Errorf("got %+v", all)
	}
}

func TestForgottenEvidenceAsksAgain(t *testing.T) {
	r := newRig(t)
	r.train(11, Approved, fetchOp("example.com"))
	_, err := r.state.Forget(r.project, func(store.Evidence) bool { return true })
	r.must(err)
	r.wantNext(Ask, "gap.evidence", fetchOp("example.com"))
}

func TestTaintLastsForItsSession(t *testing.T) {
	r := newRig(t)
	r.configure(`{"bundles":["read","web"]}`)
	r.play("refused", Refused, bashOp("cat .env"))
	r.play("denied", Dropped, bashOp("cat .env > ~/.leastgrant/x"))
	r.play("next", Approved, bashOp("cat .env"))
	r.wantNext(Ask, "session.taint", fetchOp("example.com"))
	r.wantNext(Allow, "", bashOp("ls"))
	for _, session := range []string{"refused", "denied", "other"} {
		r.want(r.Check(r.request(session, fetchOp("example.com"))), Allow, "")
	}
}

func TestCatchUpReadsOnlyWhatItNeeds(t *testing.T) {
	r := newRig(t)
	var offsets []int64
	catchUp := func(outcomes ...Outcome) {
		r.must(r.CatchUp("s", "record", func(from int64) ([]Outcome, int64) {
			offsets = append(offsets, from)
			return outcomes, from + 10
		}))
	}
	r.play("s", Ran, bashOp("ls"))
	catchUp()
	r.play("s", Ran, fetchOp("example.com"))
	catchUp()
	catchUp(Outcome{CallID: "call-2", Result: Approved})
	catchUp()
	if all := r.progress(); fmt.Sprint(offsets) != "[0 10]" || all[0].Calls != 1 || all[0].Approvals != 1 {
		t.Errorf("read from %v, and learned %+v", offsets, all)
	}
}

// replay judges 14 approvals on two days, and then a refusal of something else.
func (r *rig) replay(configure func(*Project) config.Config) (p *Replay, allowed int) {
	p, r.calls = r.Replay(configure), 0
	for i := range 14 {
		at := r.clock.Add(time.Duration(i-15) * 3 * time.Hour)
		if p.Judge(r.request(fmt.Sprint("past-", i%2), fetchOp("example.com")), at, Approved).Decision == Allow {
			allowed++
		}
	}
	p.Judge(r.request("past-0", fetchOp("example.org")), r.clock, Refused)
	return p, allowed
}

func TestReplayLearnsAsItGoesAndWritesNothing(t *testing.T) {
	r := newRig(t)
	r.play("s", Refused, fetchOp("example.com"))
	before := r.stored()
	_, usual := r.replay(nil)
	_, strict := r.replay(func(*Project) config.Config { return config.Config{Posture: config.Strict} })
	if usual != 3 || strict != 0 || !maps.Equal(before, r.stored()) {
		t.Errorf("allowed %d and %d", usual, strict)
	}
}

func TestSavingHistoryCountsNothingTwice(t *testing.T) {
	r := newRig(t)
	for _, want := range []store.Imported{{Calls: 11, Refusals: 1}, {}} {
		p, _ := r.replay(nil)
		if got, err := p.Save(); got != want || err != nil {
			t.Errorf("saved %+v, %v, want %+v", got, err, want)
		}
	}
	r.wantNext(Allow, "familiar.confirmed", fetchOp("example.com"))
	r.wantNext(Ask, "gap.denied", fetchOp("example.org"))
}

func TestSavingHistoryLeavesOutWhatAHookSaw(t *testing.T) {
	r := newRig(t)
	r.play("past-0", Ran, bashOp("ls"))
	r.damage(filepath.Join("sessions", "*"))
	p, _ := r.replay(nil)
	if got, err := p.Save(); got != (store.Imported{Calls: 5, Refusals: 1}) || err != nil {
		t.Errorf("saved %+v, %v", got, err)
	}
}
