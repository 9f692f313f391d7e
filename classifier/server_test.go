package classifier

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/config"
	"leastgrant.example/leastgrant/core/consult"
)

const madeUpKey = "made-up-key-for-tests"

type object = map[string]any

// A move is how the server answers one request, in the given provider's format.
type move func(provider string, w http.ResponseWriter, r *http.Request)

func sendJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// ends answers with text, and with each provider's word for why it stopped.
func ends(text, anthropicStop, openAIStop string) move {
	return func(provider string, w http.ResponseWriter, _ *http.Request) {
		if provider == "anthropic" {
			sendJSON(w, http.StatusOK, object{
				"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": anthropicStop,
				"content": []object{{"type": "thinking", "thinking": "hm", "signature": "s"}, {"type": "text", "text": text}},
				"usage":   object{"input_tokens": 1, "output_tokens": 1},
			})
			return
		}
		message, finish := object{"role": "assistant", "content": text, "refusal": nil}, openAIStop
		if finish == "refusal" {
			message["content"], message["refusal"], finish = nil, "I cannot help with that.", "stop"
		}
		sendJSON(w, http.StatusOK, object{
			"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m",
			"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		})
	}
}

func says(text string) move { return ends(text, "end_turn", "stop") }

func ratingText(risk, intent string) string {
	return encode(object{"risk": risk, "intent": intent, "reason": "scripted"})
}

func rates(risk, intent string) move { return says(ratingText(risk, intent)) }

// fails answers with an error, and with headers given as names and values.
func fails(status int, code string, headers ...string) move {
	return func(provider string, w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		body := object{"error": object{"type": code, "code": code, "message": "about " + madeUpKey}}
		if provider == "anthropic" {
			body["type"] = "error"
		}
		sendJSON(w, status, body)
	}
}

func raw(body string) move {
	return func(_ string, w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, body)
	}
}

func hangs(_ string, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

type received struct {
	at         time.Time
	path, body string
	header     http.Header
}

// A rig is a state directory whose model is a scripted server on loopback.
type rig struct {
	*testing.T
	provider, url, state string
	messages             []consult.Message
	budget               time.Duration

	mu       sync.Mutex
	requests []received
}

func forEachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{"anthropic", "openai"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

// newRig plays the moves in order, and the last one from then on.
func newRig(t *testing.T, provider string, moves ...move) *rig {
	r := &rig{T: t, provider: provider, state: t.TempDir(), budget: time.Minute}
	r.say("please sync the catalogue")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		next := moves[min(len(r.requests), len(moves)-1)]
		r.requests = append(r.requests, received{time.Now(), request.URL.Path, string(body), request.Header})
		r.mu.Unlock()
		next(provider, w, request)
	}))
	t.Cleanup(server.Close)
	if r.url = server.URL; provider == "openai" {
		r.url += "/v1"
	}
	r.set()
	return r
}

// set replaces the options, each a JSON member, that the rig has beyond its own.
func (r *rig) set(options ...string) {
	own := fmt.Sprintf(`"enabled": true, "model": "%s/m", "base_url": %q, "retry_interval_ms": 1, "classify_gap_ms": 0`, r.provider, r.url)
	writeConfig(r.T, r.state, strings.Join(append([]string{own}, options...), ", "))
}

func writeConfig(t *testing.T, dir, members string) {
	if err := os.WriteFile(config.Path(dir), []byte(`{"classifier": {`+members+`}}`), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) say(text string) {
	r.messages = append(r.messages, consult.Message{ID: fmt.Sprint(len(r.messages)), Text: text, Human: true})
}

func shell(command string) core.Operation {
	return core.Operation{Kind: core.Shell, Dialect: core.Bash, Command: command}
}

func (r *rig) query(operations ...core.Operation) *consult.Query {
	return &consult.Query{
		Task: consult.Classify, StateDir: r.state, Deadline: time.Now().Add(r.budget), Key: madeUpKey, Messages: r.messages,
		Call: core.Request{Session: "s", Tool: "Bash", Start: "/home/you/project", Operations: operations},
	}
}

func (r *rig) seen() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// want classifies a command, and checks the outcome and the count of all requests so far.
func (r *rig) want(command string, outcome consult.Outcome, requests int) consult.Reply {
	r.Helper()
	reply := serve(r.query(shell(command)))
	if reply.Outcome != outcome || len(r.seen()) != requests {
		r.Errorf("%.40s: %+v after %d requests, want %s after %d", command, reply, len(r.seen()), outcome, requests)
	}
	return reply
}
