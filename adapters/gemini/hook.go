// Package gemini connects LeastGrant to Gemini CLI.
//
// The contract, as observed in Gemini CLI 0.72.0 on Linux:
//
//   - A timeout, exit 1 or output that does not parse lets the call go ahead.
//     Other exit codes with text on standard error block it, a missing binary's
//     included, so the registered line hides them unless it is to fail closed.
//     No hook runs in an untrusted folder, and a project can switch hooks off.
//   - A deny holds in every mode. An ask prompts, but it hangs a headless run
//     and overrides the user's own deny rules, so we never send one. No event
//     tells the mode, or whether anybody is there.
//   - An allow is the same as silence.
//   - Notification says that a prompt has opened, and AfterTool that a call ran.
//     Together they prove a person's yes. The transcript holds the refusals.
package gemini

import (
	"errors"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
	"leastgrant.example/leastgrant/core/hook"
	"leastgrant.example/leastgrant/core/jsondoc"
)

const name = "gemini"

// Main is the hook program.
func Main() { hook.Run(adapter{}) }

type adapter struct{}

type payload struct {
	event, notification string
	details             jsondoc.Value
	session             session
	call                call
}

func readPayload(object jsondoc.Value) (p payload) {
	for key, value := range object.Members() {
		switch key {
		case "hook_event_name":
			p.event = value.Text()
		case "session_id":
			p.session.id = value.Text()
		case "transcript_path":
			p.session.transcript = value.Text()
		case "cwd":
			p.session.start = value.Text()
		case "tool_name":
			p.call.tool = value.Text()
		case "tool_input":
			p.call.input = value
		case "mcp_context":
			p.call.server, p.call.serverTool = value.Get("server_name").Text(), value.Get("tool_name").Text()
		case "notification_type":
			p.notification = value.Text()
		case "details":
			p.details = value
		}
	}
	return p
}

func (adapter) Decode(in hook.Input) (hook.Event, error) {
	p := readPayload(in.Payload)
	s := p.session
	outcome := func(id string, result core.Result) hook.Event {
		return hook.Event{Session: s.id, Outcomes: []core.Outcome{{CallID: id, Result: result}}}
	}
	event := hook.Event{Session: s.id, Record: hook.Record{File: s.transcript, Read: readOutcomes}}
	switch p.event {
	case "BeforeTool":
		request := s.request(&p.call)
		request.Operations = append(request.Operations, s.guessedEdits(&p.call)...)
		event.Call, event.Can = &request, abilities()
		event.Conversation = func() ([]agent.Message, error) { return conversation(s.transcript) }
		return event, nil
	case "Notification":
		if p.notification == "ToolPermission" {
			if id := promptedCall(s.transcript, p.details); id != "" {
				return outcome(id, core.Prompted), nil
			}
		}
		return hook.Event{}, nil
	case "AfterTool":
		return outcome(p.call.id(), core.Ran), nil
	case "AfterAgent", "SessionEnd":
		return event, nil
	case "SessionStart", "BeforeAgent", "BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress":
		return hook.Event{}, nil
	}
	return hook.Event{}, errors.New("the input is not an event that Gemini CLI is known to send")
}

func abilities() hook.Abilities { return hook.Abilities{Ask: hook.CannotAsk} }

func (adapter) Encode(_ hook.Input, answer hook.Answer) []byte {
	if answer.Response != core.RespondDeny {
		return nil
	}
	return append(jsondoc.AppendString([]byte(`{"decision":"deny","reason":`), answer.Message), '}')
}
