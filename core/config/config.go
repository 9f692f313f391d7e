// Package config is what you told LeastGrant to do: the posture, the bundles
// that you granted, your rules and the thresholds for learning.
package config

import "time"

// Config is the contents of config.json, with defaults filled in.
type Config struct {
	Posture    Posture
	Thresholds Thresholds
	// Bundles are the names of the granted bundles.
	Bundles []string
	Rules   []Rule
	// AdditionalRoots are folders that count as part of every project.
	AdditionalRoots []string
	// SecretPatterns are globs over absolute paths that name more secret files.
	SecretPatterns []string
	// Ledger is telemetry.ledger: whether decisions are written down.
	Ledger bool
	// Confine is whether unreadable local code may run confined, unasked.
	Confine bool

	// Problem, if set, says which file does not parse and where. Nothing is
	// then granted, and every call asks.
	Problem string
}

// Posture is how much LeastGrant says and does. The zero value acts as Strict.
type Posture string

// The postures, from the most hands-off to the least.
const (
	Observe   Posture = "observe"
	Autopilot Posture = "autopilot"
	Assist    Posture = "assist"
	Strict    Posture = "strict"
)

// Thresholds say how much evidence it takes to learn a signature.
type Thresholds struct {
	MinSessions  int
	MinDays      int
	MinApproval  float64
	MinObserved  int
	MaxTier      int
	HalfLifeDays float64
}

// Default returns the configuration that applies when there is no file.
func Default() Config {
	return Config{
		Posture:    Assist,
		Thresholds: Thresholds{MinSessions: 2, MinDays: 2, MinApproval: 0.6, MinObserved: 8, MaxTier: 2, HalfLifeDays: 90},
		Bundles:    []string{"read", "edit", "build", "git-read", "git-local"},
		Ledger:     true,
	}
}

// Effect is what a rule does to the actions that it matches.
type Effect string

// The effects.
const (
	Allow Effect = "allow"
	Ask   Effect = "ask"
	Deny  Effect = "deny"
)

// A Rule is an answer that you gave in advance.
type Rule struct {
	// Match is a glob over one action's signature.
	Match  string
	Effect Effect
	// Project is the root of the one project that it applies to, or "" for all.
	Project string
	Note    string
	AddedAt time.Time
	// ExpiresAt is zero for a rule that does not expire.
	ExpiresAt time.Time
}

// InForce reports whether r applies in the given project at the given time.
func (r *Rule) InForce(project string, now time.Time) bool {
	return (r.Project == "" || r.Project == project) && (r.ExpiresAt.IsZero() || now.Before(r.ExpiresAt))
}
