package copilot

import (
	"os"
	"path/filepath"
	"slices"

	"leastgrant.example/leastgrant/core/agent"
)

// rootSession returns the session that the user started. Its subagents, at any
// depth, share its transcript, and must share its memory of secrets read.
//
// A subagent's events name only its parent, which may be a subagent too and then
// has no folder. The root is one of the sessions that Copilot has open. Only if
// there are several do their transcripts decide, since those are written late.
func (a *adapter) rootSession(p *payload, home string) string {
	if p.parent == "" {
		return p.session
	}
	for _, id := range [...]string{p.parent, p.session} { // permissionRequest has the root's
		if _, err := os.Stat(session{id: id, home: home}.stateDir()); err == nil {
			return id
		}
	}
	pid, _ := a.launch()
	open := openSessions(home, pid)
	if len(open) == 1 {
		return open[0]
	}
	for _, id := range open {
		for line := range agent.TailLines(session{id: id, home: home}.transcript(), 0).Objects(p.parent) {
			if line.Get("agentId").Text() == p.parent {
				return id
			}
		}
	}
	return p.parent
}

// openSessions returns those that one process has locked or, if that is none,
// those that any has.
func openSessions(home, pid string) []string {
	var own, all []string
	for _, lock := range agent.Glob(filepath.Join(folder(home), "session-state"), "*/inuse.*.lock") {
		id := filepath.Base(filepath.Dir(lock))
		if all = append(all, id); filepath.Base(lock) == "inuse."+pid+".lock" {
			own = append(own, id)
		}
	}
	if len(own) > 0 {
		return own
	}
	return slices.Compact(all)
}
