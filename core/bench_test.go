package core_test

import (
	"testing"

	"leastgrant.example/leastgrant/core/internal/judgetest"
)

func BenchmarkJudge(b *testing.B) {
	h := judgetest.NewHome(b)
	h.Write("package.json", `{"scripts":{"test":"jest"}}`)
	for _, c := range []struct{ name, command string }{
		{"simple", "git status"},
		{"files", "grep -n 'func main' src/app.js | head -20"},
		{"pipeline", `cd src && for f in *.js; do grep -c x "$f" | sed 's/^/> /'; done; git log --oneline | awk '{print $1}' | sort -u && npm test 2>&1 | tail`},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				h.Shell(c.command)
			}
		})
	}
}
