package hook_test

import (
	"errors"
	"fmt"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/hook"
	"leastgrant.example/leastgrant/core/jsondoc"
)

// acme is the adapter for a made-up agent that has one event and one tool.
type acme struct{}

func (acme) Decode(in hook.Input) (hook.Event, error) {
	text := func(key string) string { return in.Payload.Get(key).Text() }
	if text("event") != "before_tool" {
		return hook.Event{}, errors.New("the input is not an event of Acme")
	}
	call := core.Request{Agent: "acme", Tool: text("tool"), Session: text("session"), CallID: text("id"), Start: text("workspace")}
	// Any other tool gets no operation, which makes it unknown.
	if call.Tool == "shell" && text("command") != "" {
		call.Operations = []core.Operation{{Kind: core.Shell, Dialect: core.Bash, Command: text("command")}}
	}
	return hook.Event{Call: &call, Can: hook.Abilities{Ask: hook.WillAsk, Allow: true}}, nil
}

func (acme) Encode(_ hook.Input, answer hook.Answer) []byte {
	if answer.Response == core.StandAside {
		return nil
	}
	out := jsondoc.AppendString([]byte(`{"decision":`), string(answer.Response))
	out = jsondoc.AppendString(append(out, `,"reason":`...), answer.Message)
	return append(out, '}')
}

// The hook program is func main() { hook.Run(acme{}) }. These are the two
// calls that Run makes, with the engine between them.
func ExampleAdapter() {
	var adapter hook.Adapter = acme{}
	payload, _ := jsondoc.Parse([]byte(`{"event": "before_tool", "workspace": "/home/you/app", "tool": "shell", "command": "git reset --hard"}`))
	in := hook.Input{Payload: payload}

	event, err := adapter.Decode(in)
	fmt.Println(event.Call.Operations[0].Command, err)
	fmt.Printf("%s\n", adapter.Encode(in, hook.Answer{Response: core.RespondAsk, Message: "This cannot be undone."}))
	// Output:
	// git reset --hard <nil>
	// {"decision":"ask","reason":"This cannot be undone."}
}

func ExampleListing() {
	operation := hook.Listing("src", "../../other/*.go")
	fmt.Println(operation.Kind, operation.Path, operation.Glob)
	// Output: list src/../../other/ *.go
}
