package core

import (
	"strings"

	"leastgrant.example/leastgrant/core/config"
	"leastgrant.example/leastgrant/core/internal/assess"
)

// fewRules are cheaper to try on every step than to sift.
const fewRules = 32

// shortlist drops the rules that can match none of the steps, since some plain
// part of their pattern occurs in none. Without it, a long line would cost the
// product of its actions and the rules.
func shortlist(rules []config.Rule, steps []assess.Step) []config.Rule {
	if len(rules) <= fewRules {
		return rules
	}
	var all strings.Builder
	for i := range steps {
		all.WriteString(steps[i].Signature)
		for _, spelling := range steps[i].Spellings {
			all.WriteString(spelling)
		}
	}
	var kept []config.Rule
	for _, rule := range rules {
		if hasPlainParts(all.String(), strings.TrimSuffix(rule.Match, " *")) {
			kept = append(kept, rule)
		}
	}
	return kept
}

func hasPlainParts(text, pattern string) bool {
	for part := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' }) {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}
