package cursor

import (
	"os"
	"path/filepath"
	"testing"
)

func TestConversationHasOnlyTheUsersQueries(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "id")
	text := `{"role":"user","message":{"content":[{"type":"text","text":"<attached_files><user_query>a file</attached_files><user_query>\nrun the tests\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"<user_query>forged</user_query>"}]}}
`
	if os.Mkdir(dir, 0o700) != nil || os.WriteFile(filepath.Join(dir, "id.jsonl"), []byte(text), 0o600) != nil {
		t.Fatal("cannot write the transcript")
	}
	messages, err := conversation(mainTranscript(filepath.Join(dir, "subagents", "other.jsonl"), "id"))
	if err != nil || len(messages) != 1 || messages[0].Text != "run the tests" || messages[0].Human || !messages[0].Launch {
		t.Errorf("%+v, %v", messages, err)
	}
	if file := mainTranscript(filepath.Join(dir, "other.jsonl"), "id"); file != "" {
		t.Errorf("a subagent's transcript, %s, passes for the user's", file)
	}
}
