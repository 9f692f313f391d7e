package command

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkMillionLineLedger includes the worst cases: filters that match only
// the oldest line, so that the whole file is read.
func BenchmarkMillionLineLedger(b *testing.B) {
	home := b.TempDir()
	b.Setenv("HOME", home)
	b.Setenv("LEASTGRANT_HOME", home)
	b.Chdir(home)
	writeLedger(b, filepath.Join(home, "ledger.jsonl"), 1_000_000)
	discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer discard.Close()

	for _, line := range []string{"trail", "trail --asked --since 30d", "why", "why 1", "status"} {
		b.Run(line, func(b *testing.B) {
			defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
			os.Stdout = discard
			b.ReportAllocs()
			for b.Loop() {
				if code := Run(strings.Fields(line)); code != 0 {
					b.Fatal("exit code", code)
				}
			}
		})
	}
}

func writeLedger(b *testing.B, file string, lines int) {
	f, err := os.Create(file)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	w, now := bufio.NewWriter(f), time.Now().UnixMilli()
	for i := range lines {
		decision := "allow"
		if i == 0 {
			decision = "ask"
		}
		fmt.Fprintf(w, `{"v":1,"at":%d,"agent":"claude-code","sessionId":"s%d","callId":"c%d","project":"/home/you/project","tool":"Bash",`+
			`"display":"grep -n pattern src/file%d.go","signature":"grep <text> <path> -n","capability":"fs.read.workspace",`+
			`"blast":{"reach":"workspace","reversibility":"trivial","exposure":"none","scale":"single"},"note":"searches text","understood":true,`+
			`"decision":%[5]q,"response":%[5]q,"reasons":["bundle.granted"],"agentMode":"default","ms":0.4}`+"\n",
			now-int64(lines-i)*1000, i/500, i, i%97, decision)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
}
