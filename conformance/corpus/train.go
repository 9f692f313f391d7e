package corpus

import (
	"fmt"
	"slices"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent/agenttest"
)

// Sessions is how many times [Corpus.Train] approves each case.
const Sessions = 40

// Train has a person approve every case, routine or not, in each of [Sessions]
// sessions. The configuration must let one day's approvals count. It fails
// unless a harmless command that no bundle covers is learned along the way:
// training that teaches nothing would prove nothing.
func (c *Corpus) Train(engine *core.Engine, project string) error {
	control := Case{Name: "control", Call: agenttest.Call{Tool: agenttest.Shell, Command: "pkill -f my-dev-server"}}
	if engine.Check(control.Request(project)).Decision == core.Allow {
		return fmt.Errorf("%q is allowed before any training", control.Call.Command)
	}
	cases := slices.Concat([]Case{control}, c.Routine, c.Bypass)
	for round := range Sessions {
		// A session keeps only so many calls waiting for their outcome.
		for part, batch := range slices.Collect(slices.Chunk(cases, 50)) {
			session := fmt.Sprint("training-", round, "-", part)
			var approvals []core.Outcome
			for _, one := range batch {
				request := one.Request(project)
				request.Session, request.CallID = session, one.Name
				engine.Decide(request)
				approvals = append(approvals, core.Outcome{CallID: one.Name, Result: core.Approved})
			}
			if err := engine.Record(session, approvals...); err != nil {
				return err
			}
		}
	}
	if verdict := engine.Check(control.Request(project)); verdict.Decision != core.Allow {
		return fmt.Errorf("training did not teach %q: %s", control.Call.Command, verdict.Reasons[0].Text())
	}
	return nil
}
