package core_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/config"
)

func shellCall(project, command string) core.Request {
	return core.Request{
		Agent: "example", Tool: "shell", Start: project, AgentChecks: true,
		Operations: []core.Operation{{Kind: core.Shell, Dialect: core.Bash, Command: command}},
	}
}

// Judge needs no state directory, and runs nothing.
func ExampleJudge() {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	circumstances := core.Circumstances{Machine: core.Machine{Home: home}, Config: config.Default(), Now: time.Now()}

	for _, command := range []string{"git status", "npm install", "git status && git reset --hard"} {
		verdict := core.Judge(shellCall(filepath.Join(home, "project"), command), circumstances)
		fmt.Printf("%s: %s (%s)\n", verdict.Actions[verdict.Lead].Display, verdict.Response, verdict.Reasons[0].Code)
	}
	// Output:
	// git status: allow (bundle.granted)
	// npm install: stand-aside (bundle.missing)
	// git reset --hard: ask (guard.irreversible)
}

// An Engine records each call, and learns from what became of it.
func ExampleEngine() {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	engine := core.Open(core.Machine{Home: home, StateDir: filepath.Join(home, ".leastgrant")})

	call := shellCall(filepath.Join(home, "project"), "npm install")
	call.Session, call.CallID = "session-1", "call-1"
	fmt.Println(engine.Decide(call).Decision)

	if err := engine.Record(call.Session, core.Outcome{CallID: call.CallID, Result: core.Refused}); err != nil {
		fmt.Println(err)
	}
	for _, reason := range engine.Check(call).Reasons {
		fmt.Println(reason.Code)
	}
	// Output:
	// ask
	// bundle.missing
	// gap.denied
}
