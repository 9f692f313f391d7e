package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"leastgrant.example/leastgrant/core/agent"
)

// maxRunning is how many sessions are taken to be at work at one time.
const maxRunning = 16

// rootSession returns the session that the user started. Its subagents, at any
// depth, share its transcript, and must share its memory of secrets read.
//
// A subagent's events name only its parent, which may be a subagent too. Those
// have no transcript of their own, and are found in the one that started them.
func (p *payload) rootSession(home string) string {
	if p.parent == "" {
		return p.session
	}
	for _, id := range [...]string{p.parent, p.session} { // permissionRequest has the root's
		if _, err := os.Stat(session{id: id, home: home}.transcript()); err == nil {
			return id
		}
	}
	for _, file := range latestTranscripts(home) {
		for line := range agent.TailLines(file, 0).Objects(p.parent) {
			if line.Get("agentId").Text() == p.parent {
				return filepath.Base(filepath.Dir(file))
			}
		}
	}
	return p.parent
}

// latestTranscripts returns those that were written last, the latest first.
func latestTranscripts(home string) []string {
	dir := filepath.Join(folder(home), "session-state")
	entries, _ := os.ReadDir(dir)
	var files []string
	written := map[string]int64{}
	for _, entry := range entries {
		file := session{id: entry.Name(), home: home}.transcript()
		if info, err := os.Stat(file); err == nil {
			files, written[file] = append(files, file), info.ModTime().UnixNano()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Compare(written[b], written[a]) })
	return files[:min(len(files), maxRunning)]
}
