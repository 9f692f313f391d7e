//go:build unix

package consult_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/consult"
	"leastgrant.example/leastgrant/core/jsondoc"
)

// standIn returns a client whose program is a shell script, run in its own folder.
func standIn(t *testing.T, script string) *consult.Client {
	settings, _ := jsondoc.Parse([]byte(`{"model": "openai/m"}`))
	client := &consult.Client{Machine: core.Machine{Binaries: t.TempDir(), StateDir: "/state"}, Settings: settings}
	if err := os.WriteFile(filepath.Join(client.Machine.Binaries, consult.Program), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return client
}

func TestTheProgramGetsTheQueryAndNoEnvironment(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "made-up\n")
	t.Setenv("HTTPS_PROXY", "planted")
	client := standIn(t, `cat >query; env >env; echo '{"outcome":"allow","detail":"a\n\u001bb"}' | tr -d '\n'`)
	call := core.Request{Session: "s", Tool: "t", Start: "/a", Dir: "/b", Operations: []core.Operation{{
		Kind: core.Shell, Command: "c\n\"", Dialect: core.Zsh, Unsandboxed: true, Interactive: true,
		Path: "p", To: "to", Glob: "g", URL: "u", Name: "n", Server: "v", Arguments: []byte(`{"a":1}`),
	}}}
	reply := client.Ask(consult.Query{Task: consult.Classify, Deadline: time.Now().Add(time.Minute), Call: call, Messages: []consult.Message{
		{ID: "1", Text: "headless", Launch: true}, {ID: "2", Text: "ok", Human: true, InReplyTo: "Shall I?"}, {ID: "3", Text: "a notification"},
	}})
	if reply.Outcome != consult.Allowed || strings.Contains(reply.Detail, "\x1b") {
		t.Errorf("%+v", reply)
	}
	text, _ := os.ReadFile(filepath.Join(client.Machine.Binaries, "query"))
	got, err := consult.DecodeQuery(text)
	want := consult.Query{Task: consult.Classify, StateDir: "/state", Deadline: got.Deadline, Key: "made-up", Call: call,
		Messages: []consult.Message{{ID: "1", Text: "headless", Launch: true}, {ID: "2", Text: "ok", Human: true}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	env, err := os.ReadFile(filepath.Join(client.Machine.Binaries, "env"))
	if err != nil || strings.Contains(string(env), "planted") || strings.Contains(string(env), "made-up") {
		t.Errorf("the environment is %q, %v", env, err)
	}
}

func TestAProgramThatMisbehavesDenies(t *testing.T) {
	for _, script := range []string{"exit 2", "echo allow", "echo {}", `echo '{"outcome":"fine"}'`, "exec sleep 600"} {
		call := core.Request{Operations: []core.Operation{{Command: strings.Repeat("more than a pipe holds ", 1<<14)}}}
		reply := standIn(t, script).Ask(consult.Query{Task: consult.Classify, Deadline: time.Now().Add(300 * time.Millisecond), Call: call})
		verdict := core.Verdict{Decision: core.Ask, Response: core.StandAside}
		if reply.Amend(&verdict); verdict.Response != core.RespondDeny || verdict.Reasons[0].Code != "classifier.failed" {
			t.Errorf("%s: %+v", script, verdict)
		}
	}
}
