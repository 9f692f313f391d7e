package hook

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/store"
)

// A plain adapter has the event's abilities in its payload, and answers in words.
type plain struct {
	start string
	// stall, if set, is run as the agent's record is read.
	stall func()
}

func (p plain) Decode(in Input) (Event, error) {
	get := in.Payload.Get
	switch get("event").Text() {
	case "panic":
		panic("in the adapter")
	case "call":
		shell := core.Operation{Kind: core.Shell, Dialect: core.Bash, Command: get("command").Text()}
		call := core.Request{Agent: "plain", Session: "s", CallID: get("id").Text(), Start: p.start,
			AgentChecks: get("checks").Bool(), Operations: []core.Operation{shell}}
		event := Event{Session: "s", Call: &call, Again: get("again").Bool(),
			Can: Abilities{Ask: Asking(get("ask").Int()), Allow: get("allow").Bool(), Unsandboxes: get("unsandboxes").Bool()}}
		if path := get("attached").Text(); path != "" {
			event.Attached = []core.Operation{{Kind: core.Read, Path: path}}
		}
		if p.stall != nil {
			event.Record = Record{File: "record", Read: func(string, int64) ([]core.Outcome, int64) { p.stall(); return nil, 0 }}
		}
		return event, nil
	}
	return Event{}, errors.New("unknown event")
}

func (plain) Encode(_ Input, answer Answer) []byte {
	return []byte(string(answer.Response) + " " + answer.Message)
}

type rig struct {
	t       *testing.T
	adapter plain
	machine core.Machine
}

func newRig(t *testing.T) *rig {
	home := t.TempDir()
	project := filepath.Join(home, "project")
	if err := os.Mkdir(project, 0o700); err != nil {
		t.Fatal(err)
	}
	return &rig{t, plain{start: project}, core.Machine{Home: home, StateDir: filepath.Join(home, ".leastgrant")}}
}

func (r *rig) send(stdin io.Reader) string {
	var out bytes.Buffer
	run := newRun(r.adapter, r.machine, nil, &out)
	run.input.limit = 4 << 10
	run.serve(stdin)
	return out.String()
}

func (r *rig) expect(stdin, want string) string {
	r.t.Helper()
	got := r.send(strings.NewReader(stdin))
	if !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 1 {
		r.t.Errorf("%.200s\ngave %q, want %q", stdin, got, want)
	}
	return got
}

// sendWatched returns what has been said when the watchdog would exit.
func (r *rig) sendWatched(stdin io.Reader) string {
	var out bytes.Buffer
	run, exited := newRun(r.adapter, r.machine, nil, &out), make(chan bool, 2)
	go run.serve(stdin)
	run.watch(300*time.Millisecond, func() { exited <- true })
	<-exited
	return out.String()
}

func (r *rig) state(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.machine.StateDir, name))
	return string(text)
}

func call(command, rest string) string {
	return `{"event":"call","command":"` + command + `"` + rest + `}`
}

const (
	able = `,"ask":2,"allow":true`
	harm = "echo x > ../other"
)

func TestAnswersFitTheEvent(t *testing.T) {
	for _, c := range []struct{ command, event, want string }{
		{"pwd", able, "allow"},
		{"pwd", `,"ask":2`, "stand-aside"},
		{harm, able, "ask LeastGrant: "},
		{harm, `,"ask":1`, "deny"},
		{harm, `,"checks":true`, "deny"},
		{harm, `,"again":true`, "stand-aside"},
		{"eval $x", `,"ask":1`, "deny"},
		{"acmectl sync", `,"ask":1`, "ask"},
		{"acmectl sync", ``, "deny"},
		{"acmectl sync", `,"checks":true`, "stand-aside"},
		{"echo x > ~/.leastgrant/config.json", able + `,"again":true`, "deny"},
	} {
		newRig(t).expect(call(c.command, c.event), c.want)
	}
}

func TestOnlyAPersonsWordLiftsASandbox(t *testing.T) {
	r := newRig(t)
	_ = os.Mkdir(r.machine.StateDir, 0o700)
	rules := `{"bundles": ["read", "edit", "build"], "rules": [{"effect": "allow", "match": "npm install"}]}`
	if err := os.WriteFile(filepath.Join(r.machine.StateDir, "config.json"), []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"npm install": "allow", "npm install | tail -3": "allow",
		"pwd": "stand-aside", "go test": "stand-aside", "npm install && go test": "stand-aside",
	} {
		r.expect(call(command, able), "allow")
		r.expect(call(command, able+`,"unsandboxes":true`), want)
	}
}

func TestAnApprovalLiftsADenyOnce(t *testing.T) {
	r := newRig(t)
	id := regexp.MustCompile("`leastgrant approve (\\w+)`").FindStringSubmatch(r.expect(call(harm, `,"id":"1"`), "deny"))
	if id == nil {
		t.Fatal("no ID was named")
	}
	if _, err := store.Open(r.machine.StateDir).Approve(id[1], time.Now()); err != nil {
		t.Fatal(err)
	}
	r.expect(call(harm, `,"id":"2"`), "stand-aside")
	r.expect(call(harm, `,"id":"3"`), "deny")
}

func TestWhatIsAttachedCanStopACallAndNeverAllowsIt(t *testing.T) {
	r := newRig(t)
	r.expect(call("pwd", able+`,"attached":"notes.md"`), "allow")
	r.expect(call(harm, able+`,"attached":"notes.md"`), "ask")
	if n := strings.Count(r.state("ledger.jsonl"), "\n"); n != 3 {
		t.Errorf("two calls with one attachment left %d lines", n)
	}
	said := r.expect(call("pwd", able+`,"attached":".env"`), "deny")
	id := regexp.MustCompile(`\.env.*leastgrant approve (\w+)`).FindStringSubmatch(said)
	if id == nil {
		t.Fatalf("%q names no file or no ID", said)
	}
	if _, err := store.Open(r.machine.StateDir).Approve(id[1], time.Now()); err != nil {
		t.Fatal(err)
	}
	r.expect(call("pwd", able+`,"attached":".env"`), "allow")
	r.expect(call(harm, able+`,"attached":".env"`), "ask")
	r.expect(call("curl https://example.com", able), "ask") // the session has read a secret
}

func TestWhatIsNoEventGetsNoOpinionAndALogLine(t *testing.T) {
	for _, stdin := range []string{"", "hello", "[1,2]", `{"event":"call"`, `{"event":"other"}`, `{"event":"panic"}`, strings.Repeat("x", 9000)} {
		r := newRig(t)
		if r.expect(stdin, "stand-aside"); strings.Count(r.state("leastgrant.log"), "no opinion") != 1 {
			t.Errorf("%.20q logged %q", stdin, r.state("leastgrant.log"))
		}
	}
}

func TestACallPastALimitIsAskedAbout(t *testing.T) {
	r := newRig(t)
	large, deep := `"`+strings.Repeat(`},\"`, 2000)+`"`, strings.Repeat("[", 1001)+strings.Repeat("]", 1001)
	r.expect(`{"pad":`+large+`,"event":"call","command":"pwd"`+able+`}`, "ask LeastGrant could not judge this call: it is larger")
	r.expect(call("pwd", able+`,"pad":`+deep), "ask LeastGrant could not judge this call: it is nested")
	r.expect(call("pwd", `,"pad":`+large), "deny")
}

func TestOpenInput(t *testing.T) {
	never, _ := io.Pipe()
	r, event := newRig(t), "\xef\xbb\xbf "+call(`echo \"},{\\\\\"`, able)
	if got := r.send(io.MultiReader(iotest.OneByteReader(strings.NewReader(event)), never)); !strings.HasPrefix(got, "allow") {
		t.Errorf("a whole event gave %q", got)
	}
	if got := r.sendWatched(io.MultiReader(strings.NewReader(`{"event":"call","ask":2,"command":"pw`), never)); !strings.HasPrefix(got, "ask") {
		t.Errorf("half an event gave %q", got)
	}
	if got := r.sendWatched(never); got != "stand-aside \n" || !strings.Contains(r.state("leastgrant.log"), "still open") {
		t.Errorf("nothing gave %q", got)
	}
}

func TestTheWatchdogAsks(t *testing.T) {
	r := newRig(t)
	r.expect(call(harm, able+`,"id":"pending"`), "ask")
	r.adapter.stall = func() { select {} }
	if got := r.sendWatched(strings.NewReader(call("pwd", able))); !strings.HasPrefix(got, "ask") || !strings.Contains(got, "too long") {
		t.Errorf("got %q", got)
	}
}

func TestObserveSaysNothing(t *testing.T) {
	r := newRig(t)
	r.expect(call("pwd", able), "allow")
	if err := os.WriteFile(filepath.Join(r.machine.StateDir, "config.json"), []byte(`{"posture":"observe"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, stdin := range []string{call("pwd", able), call(harm, ""), call(strings.Repeat("x", 5000), able)} {
		r.expect(stdin, "stand-aside")
	}
}

func TestAProbeWritesNothing(t *testing.T) {
	r := newRig(t)
	r.expect(call(harm, `,"`+ProbeKey+`":true`), "deny")
	r.expect(`{"`+ProbeKey+`":true}`, "stand-aside")
	if _, err := os.Stat(r.machine.StateDir); err == nil {
		t.Error("the state directory was made")
	}
}

func BenchmarkLargeEvent(b *testing.B) {
	event := []byte(call("pwd", able+`,"content":"`+strings.Repeat(`a line of \"text\" in a very large file, which goes on\n`, 900_000)+`"`))
	b.SetBytes(int64(len(event)))
	for b.Loop() {
		input := receiver{limit: maxInput}
		if text, err := input.receive(bytes.NewReader(event)); err != nil || len(text) != len(event) {
			b.Fatal(len(text), err)
		}
	}
}
