package command

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"leastgrant.example/leastgrant/cli/internal/history"
)

var historyMB = flag.Int64("history-mb", 100, "the larger size in BenchmarkTranscripts")

// BenchmarkTranscripts reads a history and one a tenth of its size: on its own,
// and with every call judged as init does.
func BenchmarkTranscripts(b *testing.B) {
	for _, megabytes := range []int64{*historyMB / 10, *historyMB} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			home := b.TempDir()
			for _, name := range []string{"CLAUDE_CONFIG_DIR", "LEASTGRANT_HOME"} {
				b.Setenv(name, "")
			}
			b.Setenv("HOME", home)
			b.Chdir(home)
			size, calls := writeHistory(b, home, megabytes*1e6)
			measure := func(name string, run func(*testing.B)) {
				b.Run(name, func(b *testing.B) {
					b.SetBytes(size)
					for b.Loop() {
						run(b)
					}
					var memory runtime.MemStats
					runtime.ReadMemStats(&memory)
					b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
					b.ReportMetric(float64(calls), "calls")
				})
			}
			measure("read", func(b *testing.B) {
				read := 0
				history.Read(history.Find(agents()[:1], home, time.Time{}), home, func(int64) {}, func(*history.Call) { read++ })
				if read != calls {
					b.Fatalf("read %d calls of %d", read, calls)
				}
			})
			measure("init", func(b *testing.B) {
				report, err := os.Create(filepath.Join(home, "report"))
				if err != nil {
					b.Fatal(err)
				}
				defer report.Close()
				defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
				os.Stdout = report
				if code := Run([]string{"init", "--dry-run"}); code != 0 {
					b.Fatal("exit code", code)
				}
			})
		})
	}
}

// writeHistory writes overlapping sessions in ten projects. As in a real
// transcript, most bytes are tool output, which is there twice.
func writeHistory(b *testing.B, home string, atLeast int64) (size int64, calls int) {
	inputs := []string{
		`"Read","input":{"file_path":"src/file%d.js"}`, `"Read","input":{"file_path":"docs/page%d.md"}`, `"Grep","input":{"pattern":"name%d"}`,
		`"Edit","input":{"file_path":"src/file%d.js","old_string":"a","new_string":"b"}`, `"Write","input":{"file_path":"test/new%d.js","content":"b"}`,
		`"Read","input":{"file_path":"lib/part%d.js"}`, `"Bash","input":{"command":"git diff HEAD~%d --stat && git status --short"}`,
		`"Bash","input":{"command":"npm test -- test/case%d.js 2>&1 | tail -20"}`, `"Bash","input":{"command":"grep -rn name%d src | head"}`,
		`"Bash","input":{"command":"acmectl sync target%d"}`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	output := strings.Repeat(`   12\tconst total = items.map((item) => item[\"price\"]).reduce(add, 0);\n`, 1000)
	width := len(output) / 1000
	for session := 0; size < atLeast; session++ {
		project := filepath.Join(home, fmt.Sprint("project", session%10))
		folder := filepath.Join(home, ".claude", "projects", filepath.Base(project))
		var text bytes.Buffer
		for i := range 10 + random.IntN(200) {
			at := time.Unix(1_750_000_000+int64(3600*session+60*i), 0).UTC().Format(time.RFC3339)
			common := fmt.Sprintf(`"isSidechain":false,"uuid":"%032x","timestamp":%q,"entrypoint":"cli","cwd":%q,"sessionId":"session-%d","version":"2.1.0"`, calls, at, project, session)
			result := output[:width*min(1000, int(random.ExpFloat64()*45))]
			fmt.Fprintf(&text, `{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]},%s}`+"\n", output[:width*random.IntN(20)], common)
			fmt.Fprintf(&text, `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"toolu_%024d","name":%s}]},%s}`+"\n",
				calls, fmt.Sprintf(inputs[random.IntN(len(inputs))], random.IntN(200)), common)
			fmt.Fprintf(&text, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"toolu_%024d","content":"%s"}]},"toolUseResult":{"stdout":"%[2]s"},%s}`+"\n",
				calls, result, common)
			calls++
		}
		size += int64(text.Len())
		for _, err := range []error{
			os.MkdirAll(filepath.Join(project, "src"), 0o755), os.MkdirAll(folder, 0o755),
			os.WriteFile(filepath.Join(folder, fmt.Sprint(session, ".jsonl")), text.Bytes(), 0o600),
		} {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	return size, calls
}
