package command

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
	"leastgrant.example/leastgrant/core/config"
	"leastgrant.example/leastgrant/core/redact"
)

// A foreignRule is one of an agent's own rules, and what it would be as ours.
type foreignRule struct {
	Agent  string        `json:"agent"`
	File   string        `json:"file"`
	Effect config.Effect `json:"effect"`
	// Text is redacted.
	Text    string     `json:"text"`
	Project string     `json:"project,omitempty"`
	Status  ruleStatus `json:"status"`
	Why     string     `json:"why,omitempty"`
	Matches []string   `json:"matches,omitempty"`
}

type ruleStatus string

const (
	ruleImportable ruleStatus = "importable"
	ruleNeedless   ruleStatus = "already-covered"
	ruleLeft       ruleStatus = "no-counterpart"
	ruleWide       ruleStatus = "too-wide"
	ruleDead       ruleStatus = "never-matches"
	ruleCredential ruleStatus = "holds-credential"
)

func withStatus(rules []foreignRule, status ruleStatus) []foreignRule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule foreignRule) bool { return rule.Status != status })
}

// at returns the invocation as it would be in a project, or for "" in an empty
// one, so that what a global rule means does not depend on where you stand.
func (in *invocation) at(project string) *invocation {
	there := *in
	there.dir, there.warned = cmp.Or(project, filepath.Join(in.machine.Home, "any-project")), true
	there.project = core.FindProject(there.dir, in.machine.Home)
	return &there
}

// foreignRules returns the agents' rules for the user and in these projects, in
// order of project and the strongest first, and why any file could not be read.
func (in *invocation) foreignRules(present []*agent.Agent, projects []string) (found []foreignRule, unread []string) {
	found, seen := []foreignRule{}, map[agent.Rule]bool{}
	for _, a := range present {
		if a.Rules == nil {
			continue
		}
		for _, project := range append([]string{""}, projects...) {
			rules, err := a.Rules(agent.Place{Home: in.machine.Home, Project: project})
			if err != nil {
				unread = append(unread, strings.Split(err.Error(), "\n")...)
			}
			for _, rule := range rules {
				if !seen[rule] {
					seen[rule] = true
					found = append(found, in.at(rule.Project).appraise(a, rule))
				}
			}
		}
	}
	strongest := []config.Effect{config.Deny, config.Ask, config.Allow}
	slices.SortStableFunc(found, func(a, b foreignRule) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), slices.Index(strongest, a.Effect)-slices.Index(strongest, b.Effect))
	})

	// A new rule replaces one with its pattern, so it must not meet one of yours or a stronger one.
	taken := map[[2]string]bool{}
	for _, own := range config.Load(in.machine.StateDir, "", "").Rules {
		taken[[2]string{own.Project, own.Match}] = true
	}
	for i := range found {
		rule := &found[i]
		rule.Matches = slices.DeleteFunc(rule.Matches, func(match string) bool { return taken[[2]string{rule.Project, match}] })
		for _, match := range rule.Matches {
			taken[[2]string{rule.Project, match}] = true
		}
		if rule.Status == ruleImportable && len(rule.Matches) == 0 {
			rule.Status = ruleNeedless
		}
	}
	slices.Sort(unread)
	return found, slices.Compact(unread)
}

func (in *invocation) importable(rules []foreignRule) (own []config.Rule) {
	for _, rule := range withStatus(rules, ruleImportable) {
		for _, match := range rule.Matches {
			own = append(own, config.Rule{Match: match, Effect: rule.Effect, Project: rule.Project, Note: "from " + in.short(rule.File), AddedAt: in.now})
		}
	}
	return own
}

func (in *invocation) appraise(a *agent.Agent, rule agent.Rule) foreignRule {
	f := foreignRule{Agent: a.Name, File: rule.File, Effect: rule.Effect, Text: redact.Text(rule.Text)}
	if rule.Project != "" {
		f.Project = cmp.Or(in.project.Root, rule.Project)
	}
	secret := f.Text != rule.Text
	if command := redact.Command(rule.Pattern); rule.Kind == core.Shell && command != rule.Pattern {
		// Only as a command does it show which argument is the password.
		f.Text, secret = command, secret || !strings.Contains(rule.Pattern, "<<")
	}
	if secret {
		f.Status, f.Why = ruleCredential, "remove it from "+in.short(rule.File)+", and replace the credential"
		return f
	}
	var matches []string
	if matches, f.Status, f.Why = in.translate(rule); f.Status == ruleImportable {
		f.Matches = matches
	}
	return f
}

// translate proves each pattern on an example, so that no rule is imported
// which would do nothing.
func (in *invocation) translate(rule agent.Rule) (matches []string, status ruleStatus, why string) {
	matches, operation := in.counterpart(rule)
	if len(matches) == 0 {
		return nil, ruleLeft, ""
	}
	if why := neverMatches(rule); why != "" {
		return nil, ruleDead, why
	}
	example := core.Request{Tool: "Tool", Start: in.dir, Operations: []core.Operation{operation}}
	verdict := in.judgeBare(example)
	lead := verdict.Actions[verdict.Lead]
	if rule.Effect == config.Allow {
		if rule.Kind == core.Shell && !strings.Contains(rule.Pattern, "*") {
			if verdict.Decision == core.Allow {
				return nil, ruleNeedless, ""
			}
			matches = []string{lead.Signature}
		}
		if why := in.tooWide(rule, matches[0], lead); why != "" {
			return nil, ruleWide, why
		}
		if verdict.Decision == core.Allow && !in.reachesPastBundles(rule) {
			return nil, ruleNeedless, ""
		}
		// A signature does not hold the path, so it cannot be as narrow as the rule.
		if rule.Kind == core.Read || rule.Kind == core.Edit || rule.Kind == core.Fetch && rule.Pattern == "*" {
			return nil, ruleLeft, ""
		}
	}
	if !slices.ContainsFunc(matches, func(match string) bool { return len(in.ruledBy(match, rule.Effect, example)) > 0 }) {
		return nil, ruleLeft, ""
	}
	return matches, ruleImportable, ""
}

// reachesPastBundles reports whether an open shell rule is for more than the
// routine call that it gives with nothing filled in, as "npm run *" is.
func (in *invocation) reachesPastBundles(rule agent.Rule) bool {
	return rule.Kind == core.Shell && in.judgeBare(shellRequest(in.dir, strings.ReplaceAll(rule.Pattern, "*", "x"))).Decision != core.Allow
}

func (in *invocation) tooWide(rule agent.Rule, match string, example core.Ruling) string {
	switch {
	case rule.Kind == core.MCP && strings.HasSuffix(rule.Pattern, "*"):
		return "it covers every tool of that server, whatever it does"
	case example.Decision == core.Deny || example.Ground == core.Harm:
		return "it covers `" + example.Display + "`, which can do harm"
	case (rule.Kind == core.Read || rule.Kind == core.Edit) && rule.Pattern != "*":
		return ""
	default:
		return in.danger(match, []core.Ruling{example}, nil)
	}
}

// neverMatches recognises the scraps that "don't ask again" leaves behind.
func neverMatches(rule agent.Rule) string {
	if rule.Kind != core.Shell {
		return ""
	}
	if strings.Contains(rule.Pattern, "\u00a0") {
		return "it holds a no-break space, where a command has an ordinary one"
	}
	first, _, _ := strings.Cut(rule.Pattern, " ")
	if slices.Contains(strings.Fields("for while until do done if then elif else fi case esac { }"), first) {
		return "it is a piece of a loop or a condition, not a command"
	}
	var quote rune
	for _, c := range rule.Pattern {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '|' || c == ';' || c == '\n' || c == '&' && strings.Contains(rule.Pattern, "&&"):
			return "it spans several commands, and each is matched on its own"
		}
	}
	return ""
}

// counterpart returns the patterns for a rule, and a call that it is about.
func (in *invocation) counterpart(rule agent.Rule) (matches []string, example core.Operation) {
	filled := strings.NewReplacer("**", "x", "*", "x").Replace(rule.Pattern)
	example.Kind = rule.Kind
	switch rule.Kind {
	case core.Shell:
		example.Dialect, example.Command = core.Bash, strings.ReplaceAll(strings.TrimSuffix(rule.Pattern, " *"), "*", "x")
		return []string{rule.Pattern}, example
	case core.Read, core.Edit:
		form := "Write("
		if rule.Kind == core.Read {
			form = "Read("
		}
		for _, path := range in.shownPaths(rule.Pattern) {
			matches = append(matches, form+path+")")
		}
		example.Path = filled
		return matches, example
	case core.Fetch:
		example.URL = "https://" + filled + "/"
		return []string{"WebFetch(<url:" + rule.Pattern + ">)"}, example
	case core.WebSearch:
		return []string{"WebSearch"}, example
	case core.Skill:
		example.Name = filled
		return []string{"Skill(" + rule.Pattern + ")"}, example
	case core.MCP:
		example.Server, example.Name, _ = strings.Cut(filled, "/")
		example.Arguments = []byte("{}")
		name := "mcp__" + strings.Replace(rule.Pattern, "/", "__", 1)
		if !strings.HasSuffix(name, "*") {
			name += "(*)"
		}
		return []string{name}, example
	default:
		return nil, example
	}
}

// shownPaths spells a glob over absolute paths as a call shows them: from the
// project's top or the home directory. "**/" may stand for no folder at all.
func (in *invocation) shownPaths(glob string) []string {
	if inside, ok := strings.CutPrefix(glob, filepath.ToSlash(in.dir)+"/"); ok {
		glob = inside
	}
	glob = strings.ReplaceAll(filepath.ToSlash(in.short(filepath.FromSlash(glob))), "**/**/", "**/")
	return slices.Compact([]string{strings.NewReplacer("**/", "", "**", "*").Replace(glob), strings.ReplaceAll(glob, "**", "*")})
}
