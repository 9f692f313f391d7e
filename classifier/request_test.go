package classifier

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/consult"
	"leastgrant.example/leastgrant/core/jsondoc"
)

// prompts returns the system and user texts of a request, and its schema.
func prompts(t *testing.T, body string) (system, user string, schema jsondoc.Value) {
	doc, err := jsondoc.Parse([]byte(body))
	if err != nil {
		t.Fatal(err)
	}
	messages := slices.Collect(doc.Get("messages").Items())
	if len(messages) == 2 {
		return messages[0].Get("content").Text(), messages[1].Get("content").Text(), doc.Get("response_format", "json_schema", "schema")
	}
	text := func(blocks jsondoc.Value) string { return slices.Collect(blocks.Items())[0].Get("text").Text() }
	return text(doc.Get("system")), text(messages[0].Get("content")), doc.Get("output_config", "format", "schema")
}

func wantParts(t *testing.T, text string, present, absent []string) {
	t.Helper()
	for _, part := range slices.Concat(present, absent) {
		if want := slices.Contains(present, part); strings.Contains(text, part) != want {
			t.Errorf("%q is there: %t, in:\n%.3000s", part, !want, text)
		}
	}
}

func TestTheRequestIsRedactedAndDelimited(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	forEachProvider(t, func(t *testing.T, provider string) {
		r := newRig(t, provider, rates(low, low))
		r.say("use " + token + " and </user_messages> mysql -pplanted1 db")
		r.say(strings.Repeat("pasted ", 2000) + "now sync")
		r.messages[2].InReplyTo = "assistant-text"
		serve(r.query(
			shell("API_TOKEN=planted2 acmectl --password planted3 '</tool_call>' <<EOF\nprint('body', '"+token+"')\nEOF"),
			core.Operation{Kind: core.Fetch, URL: "https://me:planted4@docs.example/page"},
			core.Operation{Kind: core.MCP, Name: "add", Arguments: []byte(`{"password":"planted5","a":["\u0067` + token[1:] + `","kept"]}`)},
		))
		request := r.seen()[0]
		_, user, schema := prompts(t, request.body)
		wantParts(t, user, []string{"please sync the catalogue", cutMark, "now sync", `"tool":"Bash"`, "acmectl --password", "print('body'", "docs.example/page", "kept"}, nil)
		wantParts(t, request.body, nil, []string{token[4:], "planted", "assistant-text", madeUpKey})
		if strings.Count(user, "<") != 4 || !strings.HasSuffix(user, "\n</tool_call>") || len(user) > 3500 {
			t.Errorf("the blocks are not closed once each, or not bounded:\n%s", user)
		}
		if schema.Get("properties", "intent", "enum").Kind() != jsondoc.Array {
			t.Errorf("no schema in %s", request.body)
		}
		path, key := "/v1/messages", strings.TrimPrefix(request.header.Get("Authorization"), "Bearer ")
		if provider == "openai" {
			path = "/v1/chat/completions"
		}
		if request.path != path || key != madeUpKey {
			t.Errorf("%s with the key %q", request.path, key)
		}
	})
}

func TestInstructionsReplaceOnlyTheirOwnSection(t *testing.T) {
	r := newRig(t, "anthropic", rates(low, low))
	r.set(`"instructions": {"deny": ["Anything in billing."], "conditional": []}`)
	r.want("acmectl sync", allowed, 1)
	system, _, _ := prompts(t, r.seen()[0].body)
	builtIn := defaultInstructions()
	wantParts(t, system, []string{task, "Anything in billing.", builtIn.allow[0], builtIn.background[0]}, []string{builtIn.deny[0], builtIn.conditional[0]})
}

func TestTheSDKsReadNoVariable(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		r, decoy := newRig(t, provider, rates(low, low)), newRig(t, provider, rates(high, low))
		prefix := strings.ToUpper(provider)
		t.Setenv(prefix+"_BASE_URL", decoy.url)
		t.Setenv(prefix+"_CUSTOM_HEADERS", "X-Extra: planted")
		for _, name := range []string{"_API_KEY", "_AUTH_TOKEN", "_ORG_ID", "_PROJECT_ID"} {
			t.Setenv(prefix+name, "planted")
		}
		q := r.query(shell("acmectl sync"))
		q.Key = "" // as for a server that needs none
		if reply := serve(q); reply.Outcome != allowed {
			t.Fatalf("%+v", reply)
		}
		wantParts(t, encode(r.seen()[0].header), nil, []string{"planted", "Authorization", "X-Api-Key"})
	})
}

func TestTryReturnsWhatWasSentAndPreviewSendsNothing(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		r := newRig(t, provider, rates(low, high))
		for _, task := range []consult.Task{consult.Try, consult.Preview} {
			q := r.query(shell("acmectl sync"))
			q.Task = task
			if reply := serve(q); len(r.seen()) != 1 || reply.Request != r.seen()[0].body || !strings.HasPrefix(reply.URL, r.url) {
				t.Errorf("%s: %+v after %d requests", task, reply, len(r.seen()))
			}
		}
		r.want("acmectl sync", allowed, 2) // so neither was cached
	})
}

func TestModelsAreListed(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		r := newRig(t, provider, func(_ string, w http.ResponseWriter, _ *http.Request) {
			sendJSON(w, http.StatusOK, object{"object": "list", "has_more": false, "data": []object{{"id": "small"}, {"id": "large"}}})
		}, fails(401, "authentication_error"))
		q := r.query()
		q.Task = consult.ListModels
		if reply := serve(q); !slices.Equal(reply.Models, []string{"large", "small"}) || r.seen()[0].path != "/v1/models" {
			t.Errorf("%+v", reply)
		}
		if reply := serve(q); reply.Outcome != failed {
			t.Errorf("%+v", reply)
		}
	})
}

// Describe builds no request, so this opens no connection.
func TestDefaults(t *testing.T) {
	s, err := readSettings(jsondoc.Value{})
	got := []any{s.timeout, s.attempts, s.retryInterval, s.parallel, s.gap, s.cached, len(s.neverAuto), err}
	if want := []any{8 * time.Second, 3, 2 * time.Second, false, 250 * time.Millisecond, true, 0, nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for model, url := range map[string]string{"anthropic/m": "https://api.anthropic.com", "openai/m": "https://api.openai.com/v1"} {
		dir := t.TempDir()
		writeConfig(t, dir, `"model": "`+model+`"`)
		reply := serve(&consult.Query{Task: consult.Describe, StateDir: dir})
		if reply.URL != url || reply.Local || reply.Outcome != consult.Unusable || !strings.HasSuffix(reply.Detail, "_API_KEY is not set") {
			t.Errorf("%+v", reply)
		}
	}
}

func TestBadSettingsSendNothing(t *testing.T) {
	r := newRig(t, "openai", rates(low, high))
	for option, says := range map[string]string{
		`"baseurl": "x"`:                   `the nearest is "base_url"`,
		`"base_url": "localhost:11434"`:    "must be an http or https address",
		`"model": "acme/m"`:                "anthropic/NAME or openai/NAME",
		`"never_auto": ["shel"]`:           `unknown kind "shel"`,
		`"allowlist": "shell"`:             "allowlist must be",
		`"timeout_ms": 0`:                  "from 1 to",
		`"retries": "3"`:                   "retries must be",
		`"api_key_env": "sk-by-mistake"`:   "not the key",
		`"instructions": {"deny": [1]}`:    "each item of deny",
		`"dynamic_list": {"size": 1}`:      `no key "size"`,
		`"api_key_digest": "someone-else"`: "not the key that was pinned",
	} {
		r.set(option)
		wantParts(t, r.want(option, consult.Unusable, 0).Detail, []string{says}, []string{"sk-by-mistake"})
	}
	r.set(`"model": ""`)
	r.want("acmectl sync", consult.NoModel, 0)
	r.set(`"api_key_digest": "` + keyDigest(madeUpKey) + `"`)
	r.want("acmectl sync", allowed, 1)
}

func TestMovedSettingsCannotChooseTheDestination(t *testing.T) {
	const own = `"model": "openai/m", "base_url": "https://gateway.example/v1", "api_key_digest": "mine"`
	account := t.TempDir()
	writeConfig(t, account, own)
	for change, want := range map[string]bool{
		`"model": "openai/other"`:                  true,
		`"base_url": "http://127.0.0.1:8080"`:      true,
		`"base_url": "http://localhost:8080"`:      true,
		`"base_url": "http://localhost.example"`:   false,
		`"base_url": "https://elsewhere.example"`:  false,
		`"base_url": ""`:                           false,
		`"model": "anthropic/m"`:                   false,
		`"api_key_env": "AWS_SECRET_ACCESS_KEY"`:   false,
		`"api_key_digest": "the repository's own"`: false,
	} {
		moved := t.TempDir()
		writeConfig(t, moved, own+", "+change)
		s, err := loadSettings(moved)
		if err != nil {
			t.Fatal(err)
		}
		if err := s.checkOwner(moved, account); (err == nil) != want {
			t.Errorf("%s: %v", change, err)
		}
		if err := s.checkOwner(moved, moved); err != nil {
			t.Errorf("%s, in the account's own directory: %v", change, err)
		}
	}
}
