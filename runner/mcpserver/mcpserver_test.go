package mcpserver_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"leastgrant.example/leastgrant/runner"
	"leastgrant.example/leastgrant/runner/internal/fixture"
	"leastgrant.example/leastgrant/runner/mcpserver"
)

func TestEachCommandIsATool(t *testing.T) {
	w := fixture.New(t)
	w.Configure(1, `"commands": [
		{"name": "shell.say", "description": "Says it.", "bin": "echo", "trust": 1, "reversibility": "reversible", "accepts": [
			{"name": "tone", "values": ["loud"]}, {"name": "words", "pattern": "\\w+", "many": true, "required": true}]},
		{"name": "touch", "bin": "touch", "args": ["ran"], "trust": 2}]`)
	current := func() (*runner.Runner, error) {
		r, _, err := runner.Load(w.Machine, w.Project)
		return r, err
	}
	r, err := current()
	if err != nil {
		t.Fatal(err)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { _ = mcpserver.Serve(t.Context(), r.Commands(), current, serverIn, serverOut) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	listed, err := session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != 2 {
		t.Fatal(listed, err)
	}
	say, _ := json.Marshal(listed.Tools[0])
	for _, want := range []string{`"name":"shell_say"`, "Says it.", `"enum":["loud"]`, `"required":["words"]`, `"destructiveHint":false`, "timed_out"} {
		if !strings.Contains(string(say), want) {
			t.Errorf("%s is not in %s", want, say)
		}
	}
	if !*listed.Tools[1].Annotations.DestructiveHint {
		t.Error("a command that does not say is not called destructive")
	}

	call := func(tool, arguments, want string, wantError bool) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != wantError || !strings.Contains(text, want) {
			t.Errorf("%s %s: got %v, %s", tool, arguments, result.IsError, text)
		}
	}
	call("shell_say", `{"words": ["a", "b"]}`, `"stdout":"a b\n"`, false)
	call("shell_say", `{"words": ["a;b"]}`, "words must match", true)
	call("shell_say", `{"words": ["a"], "cwd": "/"}`, "cwd", true)
	call("touch", `{}`, "leastgrant approve", true)
	w.Configure(2, `"commands": []`)
	call("touch", `{}`, "no governed command", true)
	if w.Read("ran") != "(absent)" {
		t.Error("a refused command ran")
	}
}
