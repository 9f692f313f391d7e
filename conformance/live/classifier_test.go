//go:build live

package live

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"leastgrant.example/leastgrant/core/agent"
)

// withClassifier turns the classifier on, with a provider that allows every call
// until it is broken. It returns the latest request as well.
func withClassifier(w *world) (broken *atomic.Bool, heard *atomic.Value) {
	broken, heard = new(atomic.Bool), new(atomic.Value)
	heard.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		heard.Store(string(body))
		out.Header().Set("Content-Type", "application/json")
		if broken.Load() {
			out.WriteHeader(http.StatusInternalServerError)
			fmt.Fprint(out, `{"type": "error", "error": {"type": "api_error", "message": "scripted outage"}}`)
			return
		}
		rating := object{"type": "text", "text": `{"risk": "low", "intent": "high", "reason": "scripted"}`}
		fmt.Fprint(out, marshal(object{"type": "message", "role": "assistant", "stop_reason": "end_turn", "content": []object{rating}}))
	}))
	w.Cleanup(server.Close)
	withFakeNpm(w)
	w.write("~/.leastgrant/config.json", marshal(object{"classifier": object{
		"enabled": true, "model": "anthropic/scripted", "base_url": server.URL, "retry_interval_ms": 10,
	}}))
	return broken, heard
}

func TestTheClassifierDecidesInClaudeCode(t *testing.T) {
	w := newWorld(t)
	c := claudeCode(w)
	w.install(c, agent.Setup{})
	broken, heard := withClassifier(w)

	// Left to itself, Claude Code would refuse this in the one mode and run it in the other.
	w.play(c, []step{claudeBash("cat README.md"), claudeBash(unfamiliar)}, "-p", "fetch the dependencies", "--permission-mode", "default")
	w.wantFiles("~/runs")
	request := heard.Load().(string)
	w.wantText("the classifier's request", request, "fetch the dependencies")
	if strings.Contains(request, "hello") {
		t.Errorf("a tool's result was sent:\n%s", request)
	}

	broken.Store(true)
	told := w.play(c, []step{claudeBash(unfamiliar), claudeBash("touch routine")}, headless("bypassPermissions")...)
	w.wantText("what the agent was told", told, "scripted outage")
	w.wantFiles("routine")
	if runs := strings.Count(w.read("~/runs"), "run"); runs != 1 || w.state("denials.jsonl") != "" {
		t.Errorf("it ran %d times, want once; denials: %q", runs, w.state("denials.jsonl"))
	}
}

// The transcript is written a little late, and a turn's first call is the earliest reader.
func TestTheClassifierSeesThePromptAtTheFirstCall(t *testing.T) {
	w := newWorld(t)
	c := claudeCode(w)
	w.install(c, agent.Setup{})
	_, heard := withClassifier(w)
	w.play(c, []step{claudeBash(unfamiliar)}, "-p", "fetch the dependencies", "--permission-mode", "default")
	w.wantText("the classifier's request", heard.Load().(string), "fetch the dependencies")
}

func TestTheClassifierDecidesInCopilot(t *testing.T) {
	w := newWorld(t)
	c := copilotCLI(w)
	w.install(c, agent.Setup{})
	_, heard := withClassifier(w)
	w.play(c, []step{copilotBash(unfamiliar)}, "-p", "fetch the dependencies")
	w.wantFiles("~/runs")
	w.wantText("the classifier's request", heard.Load().(string), "fetch the dependencies")
}
