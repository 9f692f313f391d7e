// Package consult is the near side of the optional classifier: it says which
// calls a model may see, runs the leastgrant-classifier program, and folds the
// reply into a verdict. It opens no connection. An adapter needs only [Message].
//
// The limits on what a model can decide are enforced here, outside that program.
package consult

import (
	"slices"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/config"
)

// By is the value of [core.Verdict.By] for what the classifier decided.
const By = "classifier"

// A Route is what the classifier, when it is on, does with a call.
type Route string

// The routes.
const (
	// Untouched leaves the verdict as it is.
	Untouched Route = ""
	// Destructive denies the call, with no model involved.
	Destructive Route = "destructive"
	// ToModel passes the call to the classifier program.
	ToModel Route = "model"
)

// RouteOf returns the route of the call on which v is the engine's verdict.
func RouteOf(v *core.Verdict, c *config.Config) Route {
	if v.Decision != core.Ask || c.Posture == config.Observe || c.Problem != "" {
		return Untouched
	}
	if slices.ContainsFunc(v.Actions, wipes) {
		return Destructive
	}
	route := ToModel
	if c.Posture != config.Assist && c.Posture != config.Autopilot || !slight(v.Ground) {
		route = Untouched
	}
	for i := range v.Actions {
		ruling := &v.Actions[i]
		if ruling.Decision != core.Allow && !slight(ruling.Ground) || slices.ContainsFunc(ruling.Reasons, isPersonsWord) {
			route = Untouched
		}
	}
	return route
}

func wipes(r core.Ruling) bool { return r.Decision != core.Allow && r.Traits.Has(action.Wipes) }

func slight(ground core.Ground) bool { return ground == core.Unfamiliar || ground == core.Unreadable }

// isPersonsWord reports whether a person has had a say on an action, or may
// have. An allow rule counts: it can answer a floor, and what it lets through
// may feed the rest of the line.
func isPersonsWord(reason core.Reason) bool {
	switch reason.Code {
	case "gap.denied", "gap.unreadable", "rule.allow", "rule.ask", "rule.deny":
		return true
	}
	return false
}

// An Outcome is how the classifier dealt with a call. With "classifier." before
// it, it is also the code of the reason.
type Outcome string

// The outcomes.
const (
	// Allowed and Denied are the model's, fresh or from the cache.
	Allowed Outcome = "allow"
	Denied  Outcome = "deny"
	// Approved is a person's "ok" in the conversation.
	Approved Outcome = "approved"
	// Railed is an allow for a kind of tool that must still be asked about, and
	// Truncated one for a call that the model did not see whole.
	Railed    Outcome = "rail"
	Truncated Outcome = "truncated"
	// Failed is a timeout, an error or an answer that makes no sense.
	Failed Outcome = "failed"
	// Wipes is the outcome of the [Destructive] route.
	Wipes Outcome = "destructive"

	// With these, nothing was sent and the call is treated as if the classifier were off.
	NoModel  Outcome = "no-model"
	Missing  Outcome = "missing"
	Unusable Outcome = "unusable"
)

// Idle reports whether the classifier could not be tried at all.
func (o Outcome) Idle() bool { return o == NoModel || o == Missing || o == Unusable }

// Amend changes a verdict as the reply says. An outcome that it does not know denies.
func (r *Reply) Amend(v *core.Verdict) {
	reason := core.Reason{Code: "classifier." + string(r.Outcome), Detail: r.Detail}
	switch {
	case r.Outcome.Idle():
		v.Reasons = append(v.Reasons, reason)
		return
	case r.Outcome == Allowed, r.Outcome == Approved:
		v.Decision, v.Ground, v.Response = core.Allow, "", core.RespondAllow
	case r.Outcome == Railed, r.Outcome == Truncated:
		v.Response = core.RespondAsk
	default:
		if r.Outcome != Denied && r.Outcome != Wipes {
			reason.Code = "classifier." + string(Failed)
		}
		if i := slices.IndexFunc(v.Actions, wipes); i >= 0 {
			v.Lead = i
		}
		v.Decision, v.Response = core.Deny, core.RespondDeny
	}
	v.By, v.Reasons = By, slices.Insert(v.Reasons, 0, reason)
	if r.Cached {
		v.Reasons = slices.Insert(v.Reasons, 1, core.Reason{Code: "classifier.cached"})
	}
}
