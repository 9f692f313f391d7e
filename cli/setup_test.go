package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func addTranscript(ts *testscript.TestScript, name, lines string) {
	dir := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "project")
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(lines), 0o600))
}

// recorded NAME adds one of the adapter's recorded transcripts to the home.
func recorded(ts *testscript.TestScript, _ bool, args []string) {
	text, err := os.ReadFile(filepath.Join("..", "adapters", "claudecode", "testdata", args[0]+".jsonl"))
	ts.Check(err)
	addTranscript(ts, args[0], strings.ReplaceAll(string(text), "/home/you/project", filepath.ToSlash(ts.MkAbs("."))))
}

// session NAME [DAYS-AGO ran|yes|no COMMAND]... adds a transcript of a session in this folder.
func session(ts *testscript.TestScript, _ bool, args []string) {
	decisions := map[string]string{
		"ran": `{"decision":"accept","source":"config"}`,
		"yes": `{"decision":"accept","source":"user_temporary"}`,
		"no":  `{"decision":"reject","source":"user_reject"}`,
	}
	var lines strings.Builder
	for i := 1; i+2 < len(args); i += 3 {
		days, err := strconv.Atoi(args[i])
		ts.Check(err)
		command, err := json.Marshal(args[i+2])
		ts.Check(err)
		at := time.Now().AddDate(0, 0, -days).Add(time.Duration(i)*time.Second - time.Hour)
		common := fmt.Sprintf(`"sessionId":%q,"cwd":%q,"timestamp":%q,"entrypoint":"cli","permissionMode":"default"`, args[0], ts.MkAbs("."), at.Format(time.RFC3339))
		fmt.Fprintf(&lines, `{"type":"assistant",%s,"message":{"content":[{"type":"tool_use","id":"%s%d","name":"Bash","input":{"command":%s}}]}}`+"\n",
			common, args[0], i, command)
		fmt.Fprintf(&lines, `{"type":"user",%s,"permissionDecision":%s,"message":{"content":[{"type":"tool_result","tool_use_id":"%s%d","content":"PRIVATE OUTPUT"}]}}`+"\n",
			common, decisions[args[i+1]], args[0], i)
	}
	addTranscript(ts, args[0], lines.String())
}

// replace FILE OLD NEW changes a file, which must hold OLD.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

// logged DAYS-AGO MESSAGE writes the log.
func logged(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[0])
	ts.Check(err)
	line := time.Now().AddDate(0, 0, -days).Format(time.RFC3339) + " " + args[1] + "\n"
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("HOME"), ".leastgrant", "leastgrant.log"), []byte(line), 0o600))
}
