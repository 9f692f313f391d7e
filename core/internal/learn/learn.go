// Package learn turns outcomes into evidence, and says what evidence has
// earned. It is arithmetic only: it reads no file and no clock.
package learn

import (
	"math"
	"slices"
	"strconv"
	"time"

	"leastgrant.example/leastgrant/core/store"
)

const day = 24 * time.Hour

// Add counts a lesson whose result is Ran or Approved. Lessons may come in any
// order of time.
func Add(e *store.Evidence, l store.Lesson, halfLifeDays float64, now time.Time) {
	// A time in the future was told by a wrong clock. Left alone, it would
	// make all that comes after it look ancient.
	at := earliest(l.At, now)
	e.LastSeen = earliest(e.LastSeen, now)

	worst := l.Blast
	if len(e.Tallies) == 0 {
		e.FirstSeen, e.LastSeen = at, at
	} else {
		worst = worst.Widen(e.Blast)
	}
	if !at.Before(e.LastSeen) {
		left := fade(at.Sub(e.LastSeen), halfLifeDays)
		for i := range e.Tallies {
			e.Tallies[i].Confirmed *= left
			e.Tallies[i].Observed *= left
		}
		e.Subject, e.LastSeen = *l.Subject, at
	}
	e.Blast, e.FirstSeen = worst, earliest(e.FirstSeen, at)

	t, weight := tally(e, l.Blast.Tier()), fade(e.LastSeen.Sub(at), halfLifeDays)
	// The observation may be gone, if the evidence was forgotten since.
	if l.Observed && t.Calls > t.Approvals {
		t.Calls--
		t.Observed = max(0, t.Observed-weight)
	}
	t.Calls++
	t.Sessions.Add(l.Session)
	if l.Result != store.Approved {
		t.Observed += weight
		return
	}
	if t.Approvals == 0 {
		t.FirstApproved, t.LastApproved = at, at
	}
	t.Approvals++
	t.Confirmed += weight
	t.ApprovedSessions.Add(l.Session)
	t.ApprovedDays.Add(strconv.FormatInt(at.Unix()/int64(day.Seconds()), 10))
	t.FirstApproved, t.LastApproved = earliest(t.FirstApproved, at), latest(earliest(t.LastApproved, now), at)
}

func tally(e *store.Evidence, tier int) *store.Tally {
	i := slices.IndexFunc(e.Tallies, func(t store.Tally) bool { return t.Tier == tier })
	if i < 0 {
		i, e.Tallies = len(e.Tallies), append(e.Tallies, store.Tally{Tier: tier})
	}
	return &e.Tallies[i]
}

// fade returns the share of evidence that is left after some time. Without a
// half-life nothing fades.
func fade(elapsed time.Duration, halfLifeDays float64) float64 {
	if elapsed <= 0 || !(halfLifeDays > 0) {
		return 1
	}
	return math.Exp2(-elapsed.Hours() / 24 / halfLifeDays)
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
