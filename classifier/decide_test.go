package classifier

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/consult"
)

const (
	allowed = consult.Allowed
	denied  = consult.Denied
	failed  = consult.Failed
)

func TestRiskAndIntentDecide(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		for pair, want := range map[string]consult.Outcome{
			"low low": allowed, "low medium": allowed, "low high": allowed,
			"medium low": denied, "medium medium": allowed, "medium high": allowed,
			"high low": denied, "high medium": denied, "high high": allowed,
		} {
			risk, intent, _ := strings.Cut(pair, " ")
			if reply := newRig(t, provider, rates(risk, intent)).want("acmectl "+pair, want, 1); reply.Detail != "scripted" {
				t.Errorf("the reason is %q", reply.Detail)
			}
		}
	})
}

func TestFailureDeniesAndOnlyWhatMayPassIsRetried(t *testing.T) {
	fine := ratingText(low, high)
	cases := []struct {
		name     string
		move     move
		requests int
		says     string
	}{
		{"bad key", fails(401, "authentication_error"), 1, "401: about «the key»"},
		{"bad request", fails(400, "invalid_request_error"), 1, "400"},
		{"no such model", fails(404, "not_found_error"), 1, "404"},
		{"no credit", fails(429, "insufficient_quota"), 1, "429"},
		{"spending limit", fails(429, "project_spend_limit_exceeded"), 1, "429"},
		{"spending cap", func(_ string, w http.ResponseWriter, _ *http.Request) {
			sendJSON(w, 429, object{"error": object{"type": "rate_limit_error", "details": object{"error_code": "enforced_spend_limit_reached"}}})
		}, 1, "429"},
		{"rate limit", fails(429, "rate_limit_error"), 3, "after 3 attempts"},
		{"rate limit past the deadline", fails(429, "rate_limit_error", "Retry-After", "3600"), 1, "429"},
		{"rate limit until a date", fails(429, "rate_limit_error", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), 1, "429"},
		{"server error", fails(500, "api_error"), 3, "500"},
		{"overloaded", fails(529, "overloaded_error"), 3, "529"},
		{"told not to retry", fails(500, "api_error", "X-Should-Retry", "false"), 1, "500"},
		{"redirect", fails(307, "moved", "Location", "/elsewhere"), 1, "307"},
		{"dropped", func(string, http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 3, "cannot be reached"},
		{"refusal", ends(fine, "refusal", "refusal"), 1, "refused"},
		{"filtered", ends(fine, "refusal", "content_filter"), 1, "refused"},
		{"out of tokens", ends(fine, "max_tokens", "length"), 3, "cut off"},
		{"half an answer", says(fine[:20]), 3, "not the risk"},
		{"prose around it", says("Sure: " + fine), 3, "not the risk"},
		{"unknown level", rates("none", high), 3, "not the risk"},
		{"no intent", says(`{"risk":"low","reason":"x"}`), 3, "not the risk"},
		{"two risks", says(`{"risk":"high","risk":"low","intent":"low","reason":"x"}`), 3, "not the risk"},
		{"half a body", raw(`{"id":"x","content":[{"type":"te`), 3, "attempts"},
		{"null body", raw(`null`), 3, "attempts"},
		{"empty body", raw(`{}`), 3, "attempts"},
		{"huge body", says(strings.Repeat(" ", 3<<20) + fine), 3, "cannot be read"},
	}
	forEachProvider(t, func(t *testing.T, provider string) {
		for _, c := range cases {
			if reply := newRig(t, provider, c.move).want(c.name, failed, c.requests); !strings.Contains(reply.Detail, c.says) {
				t.Errorf("%s: %q lacks %q", c.name, reply.Detail, c.says)
			}
		}
	})
}

func TestALevelMayHaveCapitals(t *testing.T) {
	r := newRig(t, "anthropic", rates("Low", "LOW"), rates("High", "Medium"))
	r.want("safe", allowed, 1)
	r.want("risky", denied, 2)
}

func TestRetriesCountAndWait(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		r := newRig(t, provider, fails(500, "api_error"), fails(429, "rate_limit_error", "Retry-After", "0.2"), rates(low, low))
		r.set(`"retry_interval_ms": 50`)
		r.want("acmectl sync", allowed, 3)
		if at := r.seen(); at[1].at.Sub(at[0].at) < 50*time.Millisecond || at[2].at.Sub(at[1].at) < 200*time.Millisecond {
			t.Errorf("the requests came at %v, %v and %v", at[0].at, at[1].at, at[2].at)
		}
		r = newRig(t, provider, fails(500, "api_error"))
		r.set(`"retries": 5`)
		r.want("five", failed, 5)
		r.set(`"retries": 1`)
		r.want("one more", failed, 6)
	})
}

func TestAHangEndsAtTheTimeoutOrTheDeadline(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		r := newRig(t, provider, hangs)
		r.set(`"timeout_ms": 30`)
		if reply := serve(r.query(shell("acmectl sync"))); reply.Outcome != failed || !strings.Contains(reply.Detail, "3 attempts, the provider did not answer") {
			t.Errorf("%+v", reply)
		}
		r.set(`"timeout_ms": 1000000`, `"parallel_classify": true`)
		r.budget = 100 * time.Millisecond
		if reply := serve(r.query(shell("acmectl sync"))); reply.Outcome != failed || reply.Detail != "the provider did not answer in time" {
			t.Errorf("%+v", reply)
		}
	})
}

func TestTheReasonIsTamed(t *testing.T) {
	reason := "\x1b[2Jpassword=hunter2hunter2\nnext " + strings.Repeat("long ", 500)
	reply := newRig(t, "openai", says(encode(object{"risk": high, "intent": low, "reason": reason}))).want("acmectl sync", denied, 1)
	if len(reply.Detail) > 200 || strings.ContainsAny(reply.Detail, "\x1b\n") || strings.Contains(reply.Detail, "hunter2") {
		t.Errorf("the reason is %q", reply.Detail)
	}
}

func TestTheCacheKeepsDeniesAndLowRisksForOnePrompt(t *testing.T) {
	r := newRig(t, "openai", rates(low, low), rates(medium, high), rates(high, low), fails(401, "no"), rates(low, high))
	r.want("safe", allowed, 1)
	if !r.want("safe", allowed, 1).Cached {
		t.Error("the second answer is not marked as cached")
	}
	r.want("risky", allowed, 2)
	r.want("risky", denied, 3)
	r.want("risky", denied, 3)
	r.want("unlucky", failed, 4)
	r.want("unlucky", allowed, 5)

	elsewhere, otherSession := r.query(shell("safe")), r.query(shell("safe"))
	elsewhere.Call.Dir, otherSession.Call.Session = "/etc", "other"
	if serve(elsewhere).Cached || serve(otherSession).Cached {
		t.Error("the cache answered for another folder or session")
	}
	r.say("please sync the catalogue")
	r.want("risky", allowed, 8)
	r.want("safe", allowed, 9)
	r.set(`"never_auto": ["shell"]`)
	r.want("safe", consult.Railed, 9)
	r.set(`"dynamic_list": {"enabled": false}`)
	r.want("safe", allowed, 10)

	files, _ := filepath.Glob(filepath.Join(r.state, "classifier", "*"))
	for _, file := range files {
		if text, _ := os.ReadFile(file); strings.Contains(string(text), "catalogue") || strings.Contains(string(text), "risky") {
			t.Errorf("%s holds a message or a call: %s", file, text)
		}
	}
}

func TestAFullCacheForgetsAllowsFirst(t *testing.T) {
	r := newRig(t, "openai", rates(high, low), rates(low, low))
	r.set(`"dynamic_list": {"max_size": 2}`)
	r.want("bad", denied, 1)
	r.want("first", allowed, 2)
	r.want("second", allowed, 3)
	r.want("bad", denied, 3)
	r.want("second", allowed, 3)
	r.want("first", allowed, 4)
}

func TestADenyWinsOverAnAllowInFlight(t *testing.T) {
	var r *rig
	r = newRig(t, "openai", func(provider string, w http.ResponseWriter, request *http.Request) {
		r.want("acmectl sync", denied, 2) // which also shows that requests overlap
		rates(low, high)(provider, w, request)
	}, rates(high, low))
	r.set(`"parallel_classify": true`)
	r.want("acmectl sync", denied, 2)
}

func TestOldAndDamagedCachesGo(t *testing.T) {
	r := newRig(t, "openai", rates(low, low))
	r.want("safe", allowed, 1)
	dir := filepath.Join(r.state, "classifier")
	old, longAgo := filepath.Join(dir, "old.json"), time.Now().Add(-2*cacheLife)
	for _, file := range []string{old, filepath.Join(dir, digest("s")+".json")} {
		if os.WriteFile(file, []byte(`{"v":1,`), 0o600) != nil || os.Chtimes(file, longAgo, longAgo) != nil {
			t.Fatal("cannot write", file)
		}
	}
	r.want("safe", allowed, 2)
	r.want("safe", allowed, 2)
	if _, err := os.Stat(old); err == nil {
		t.Error("the old cache is still there")
	}
}

// Each call opens the lock for itself, just as a process would.
func TestRequestsAreSerialAndSpaced(t *testing.T) {
	const busy, gap = 30 * time.Millisecond, 40 * time.Millisecond
	r := newRig(t, "anthropic", func(provider string, w http.ResponseWriter, request *http.Request) {
		time.Sleep(busy)
		rates(low, low)(provider, w, request)
	})
	r.set(`"classify_gap_ms": 40`)
	var calls sync.WaitGroup
	for _, command := range []string{"a", "b", "c", "a", "a"} {
		calls.Go(func() { serve(r.query(shell(command))) })
	}
	calls.Wait()
	seen := r.seen()
	if len(seen) != 3 {
		t.Errorf("%d requests for three different calls", len(seen))
	}
	for i := 1; i < len(seen); i++ {
		if apart := seen[i].at.Sub(seen[i-1].at); apart < busy+gap {
			t.Errorf("two requests came %v apart", apart)
		}
	}

	held, _ := awaitTurn(context.Background(), filepath.Join(r.state, "classifier"))
	defer held.release()
	r.budget = 50 * time.Millisecond
	r.want("queued", failed, 3)
}

func TestItWorksWhereNothingCanBeWritten(t *testing.T) {
	r := newRig(t, "openai", rates(low, low))
	if err := os.WriteFile(filepath.Join(r.state, "classifier"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.want("safe", allowed, 1)
}

func TestRailsTurnAnAllowIntoAQuestion(t *testing.T) {
	run, tool := []core.Operation{shell("acmectl sync")}, []core.Operation{{Kind: core.MCP, Server: "notes", Name: "add"}}
	for _, c := range []struct {
		options    []string
		operations []core.Operation
		railed     string
	}{
		{nil, run, ""},
		{nil, tool, "mcp"},
		{nil, nil, "unknown"},
		{nil, []core.Operation{{Kind: core.Shell, Command: "Get-Date"}}, "other-shell"},
		{nil, slices.Concat(run, tool), "mcp"},
		{[]string{`"allowlist": ["mcp"]`}, tool, ""},
		{[]string{`"allowlist": ["mcp"]`}, run, "shell"},
		{[]string{`"allowlist": []`}, run, "shell"},
		{[]string{`"allowlist": ["shell"]`, `"never_auto": ["Bash"]`}, run, "shell"},
		{[]string{`"never_auto": ["edit"]`}, []core.Operation{{Kind: core.Delete, Path: "x"}}, "edit"},
	} {
		r := newRig(t, "openai", rates(low, high))
		r.set(c.options...)
		reply := serve(r.query(c.operations...))
		if c.railed == "" && reply.Outcome != allowed || c.railed != "" && (reply.Outcome != consult.Railed || reply.Detail != c.railed) {
			t.Errorf("%+v: %+v", c, reply)
		}
	}
	r := newRig(t, "openai", rates(high, low), rates(low, high))
	r.set(`"never_auto": ["shell"]`)
	r.want("a deny stays one", denied, 1)
	r.set()
	r.want("acmectl "+strings.Repeat("word ", 5000), consult.Truncated, 2)
}

func TestAPersonsYesNeedsNoModel(t *testing.T) {
	r := newRig(t, "openai", rates(high, low))
	r.want("acmectl sync", denied, 1)
	r.say("go ahead")
	r.messages[1].InReplyTo = "That was denied. Shall I run `acmectl sync`?"
	r.want("acmectl sync", consult.Approved, 1)
	r.want("acmectl sync --prune", denied, 2)
	r.set(`"never_auto": ["shell"]`)
	r.want("acmectl sync", consult.Railed, 2)
	r.messages[1].Human = false
	r.want("acmectl sync", denied, 3)
}

func TestWhatCountsAsAnApproval(t *testing.T) {
	const asked = "Shall I run `acmectl sync`?"
	for _, c := range []struct {
		said, reply string
		want        bool
	}{
		{asked, "ok", true},
		{asked, " Yes, please. ", true},
		{asked, "OK go ahead!", true},
		{"`acmectl plan` found two changes. Do you want me to run `acmectl sync` now?", "y", true},
		{"May I run acmectl sync?", "sure", true},
		{"The next step is:\n```sh\nacmectl sync\n```\nShall I run it?", "do it", true},
		{"I need `acmectl sync`. OK to proceed?", "ok", true},

		{asked, "no", false},
		{asked, "ok but only the first half", false},
		{asked, "ok?", false},
		{asked, "", false},
		{"", "ok", false},
		{"I ran `acmectl sync`.", "ok", false},
		{"Shall I run `acmectl sync --dry-run`?", "ok", false},
		{"Shall I run `acmectl`?", "ok", false},
		{"May I run sudo acmectl sync?", "ok", false},
		{"Should I remove `acmectl sync` from the README?", "yes", false},
		{"Shall I run `acmectl sync` or stop here?", "yes", false},
		{"I won't run `acmectl sync`. Shall I proceed?", "yes", false},
		{"There are `acmectl sync` and `acmectl plan`. Shall I run it?", "yes", false},
		{asked + " Shall I write the tests first?", "yes", false},
		{"Shall I run \x01?", "yes", false},
	} {
		call := core.Request{Operations: []core.Operation{shell("acmectl sync")}}
		if got := approved(&call, []consult.Message{{Text: c.reply, Human: true, InReplyTo: c.said}}); got != c.want {
			t.Errorf("%q, %q: %t", c.said, c.reply, got)
		}
	}
}
