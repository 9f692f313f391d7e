package knowledge

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// This file holds what gh and glab have in common.

const forgeAPIFlags = "-X=NAME --method=NAME -f=TEXT --raw-field=TEXT -F=TEXT --field=TEXT --form=TEXT -H=TEXT --header=TEXT --input=READ --hostname=NAME " +
	"-q=TEXT --jq=TEXT -t=TEXT --template=TEXT -p=TEXT --preview=TEXT --cache=TEXT --output=TEXT"

// mentionsAny reports whether text holds any of the space-separated parts.
func mentionsAny(text, parts string) bool {
	for part := range strings.SplitSeq(parts, " ") {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func refineForge(c *Call) {
	if c.Does == action.Inspect {
		return
	}
	c.Traits |= action.Online
	for _, filter := range c.Values("-q --jq") {
		if forgeFilterReadsEnvironment(filter) {
			c.Also(action.Secret, "prints environment variables, which may hold credentials")
		}
	}
	for _, repository := range c.Values("-R --repo") {
		if strings.Count(repository, "/") > 1 && strings.Contains(HostOf(repository), ".") {
			forgeContact(c, HostOf(repository))
		}
	}
	if len(c.Operands) > 0 && strings.HasPrefix(c.Operands[0], "http") && strings.Contains(c.Operands[0], "://") {
		forgeContact(c, HostOf(c.Operands[0]))
	}
	if c.Does == action.VCSRead {
		c.Prints = forgePrints(c.Value("-q --jq"))
	}
	if len(c.Operands) == 0 || !strings.Contains(c.Operands[0], "/") {
		forgeGist(c)
	}
}

// forgeGist gives one signature to all ways of posting text to a repository's
// requests and issues. Only the choice of repository changes the risk.
func forgeGist(c *Call) {
	if c.Does == action.VCSShare {
		c.Gist = append([]string{"<open-or-comment>"}, c.Values("-R --repo")...)
	}
}

// forgeContact judges a call that names its server. One that is not a public
// forge may be anyone's, and gets whatever the call carries.
func forgeContact(c *Call, host string) {
	if hasField("github.com api.github.com gist.github.com uploads.github.com gitlab.com", host) {
		return
	}
	c.Touch(action.Contact, host)
	switch {
	case !word.Known(host):
		c.Doubt("talks to a server that cannot be seen")
	case c.Does == action.VCSRead:
		c.Does = action.Fetch
		for _, arg := range c.Argv {
			if !word.Bounded(arg) {
				c.Doubt("sends a value that cannot be seen to another server")
			}
		}
	case c.Does == action.VCSShare:
		c.Does = action.VCSPublish
	}
}

// forgeFilterReadsEnvironment reports whether a jq filter uses env or $ENV.
func forgeFilterReadsEnvironment(filter string) bool {
	for name := range strings.FieldsFuncSeq(filter, func(r rune) bool { return strings.ContainsRune(" \t\n|,()[]{}:;+-*/%<>=?", r) }) {
		if name == "env" || strings.HasPrefix(name, "env.") {
			return true
		}
	}
	return strings.Contains(filter, "$ENV")
}

// forgePrints returns Token for a jq filter that ends by picking a number, a
// hash or a branch name.
func forgePrints(filter string) string {
	last := strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:])
	field := last[strings.LastIndexByte(last, '.')+1:]
	if strings.HasPrefix(last, ".") && !strings.ContainsAny(last, `,"+/()# `) && !strings.Contains(filter, "#") && word.Known(filter) &&
		hasField("number id databaseId iid sha oid headSha headRefOid baseRefOid headRefName baseRefName default_branch", field) {
		return word.Token
	}
	return ""
}

func refineForgeCheckout(c *Call) {
	refineForge(c)
	c.Switches = word.Any
}

func refineForgeMerge(c *Call) {
	refineForge(c)
	// With its branch deleted, the checkout moves to the default one.
	if c.Has("-d --delete-branch") {
		c.Switches = word.Any
	}
}

func refineForgeDownload(c *Call) {
	refineForge(c)
	if !c.Has("-D --dir -O --output --path") {
		c.Touch(action.Write, "./"+word.Below)
	}
}

func refineForgeClone(c *Call) {
	refineForge(c)
	operands := c.Operands
	if c.Dashes >= 0 {
		operands = operands[:c.Dashes]
		for _, flag := range c.Operands[c.Dashes:] {
			name, _, _ := strings.Cut(flag, "=")
			if strings.HasPrefix(flag, "-") && !hasField("--depth -q --quiet --filter --single-branch -b --branch --no-tags --sparse", name) || !word.Bounded(flag) {
				c.Doubt("passes git a flag that LeastGrant does not know")
			}
		}
	}
	if len(operands) > 0 {
		gitCloneInto(c, operands)
	}
}

// forgeReadFieldFiles records the files that "-F name=@file" sends.
func forgeReadFieldFiles(c *Call) {
	for _, field := range c.Values("-F --field --form") {
		_, value, _ := strings.Cut(field, "=")
		if file, ok := strings.CutPrefix(value, "@"); ok {
			c.Take(Read, file)
		} else if word.MayBeFlag(value) || word.MayBeFlag(field) {
			c.Doubt("sends a value that cannot be seen and may name a file")
		}
	}
}

func refineForgeAPI(c *Call) {
	forgeReadFieldFiles(c)
	endpoint := ""
	if len(c.Operands) > 0 {
		endpoint, _, _ = strings.Cut(c.Operands[0], "?")
		endpoint = strings.ToLower(strings.Trim(endpoint, "/"))
	}
	method := strings.ToUpper(c.Value("-X --method"))
	if method == "" && c.Has("-f --raw-field -F --field --form --input") {
		method = "POST"
	}
	for _, header := range c.Values("-H --header") {
		if name, _, _ := strings.Cut(strings.ToLower(header), ":"); !word.Known(name) || strings.Contains(name, "method") {
			method = word.Any
		} else if mentionsAny(name, "auth token") {
			c.Take(Credential, header)
		}
	}
	switch {
	case endpoint == "graphql" || strings.HasSuffix(endpoint, "api.github.com/graphql"):
		forgeJudgeGraphQL(c)
	case method == "" || method == "GET" || method == "HEAD":
		if c.Argv[0] == "glab" && strings.Contains(endpoint, "variables") {
			c.Also(action.Secret, "prints the variables of your pipelines, which hold credentials")
		}
	default:
		forgeJudgeChange(c, method, endpoint)
	}
	refineForge(c)
	for _, host := range c.Values("--hostname") {
		forgeContact(c, HostOf(host))
	}
	if c.Does == action.Fetch && len(c.Touches) > 1 || len(c.Operands) > 0 && strings.Contains(c.Operands[0], "://") && c.Does == action.VCSPublish {
		c.Also(action.Sends, "sends data to the address that it is given")
	}
}

// forgeJudgeChange judges a REST request that is not a GET.
func forgeJudgeChange(c *Call, method, endpoint string) {
	c.Is(action.VCSPublish, 0, "changes something through the forge's API")
	// Owners and repositories can have any name, so they are left out.
	parts := strings.Split(endpoint, "/")
	if parts[0] == "repos" && len(parts) > 2 && !strings.Contains(parts[1], word.Any) {
		parts = parts[3:]
	} else if (parts[0] == "repos" || parts[0] == "projects") && len(parts) > 1 {
		parts = parts[2:]
	}
	resource := strings.Join(parts, "/")
	talks := len(parts) > 0 && hasField("issues pulls merge_requests", parts[0]) && !mentionsAny(resource, ".. %")
	switch {
	case !word.Known(method):
		c.Doubt("makes a request whose method cannot be seen")
	case method == "DELETE":
		c.Also(forgeDestroys, "deletes something through the forge's API")
	case talks && method == "POST" && hasField("issues pulls merge_requests comments replies reactions notes discussions labels", parts[len(parts)-1]),
		talks && method == "PATCH" && len(parts) == 3 && parts[1] == "comments":
		c.Is(action.VCSShare, 0, "opens or comments on a request or an issue")
	case talks:
	case strings.HasPrefix(resource, "gists") || strings.HasPrefix(resource, "snippets"):
		c.Also(action.Sends, "uploads text to a page that anyone with the link can read")
	case resource == "" || mentionsAny(resource, "secrets variables keys hooks protect rulesets collaborators member permissions transfer releases "+
		"deployments environments git/refs contents pages token runners merges branches .. %"):
		c.Also(action.Production, "changes a repository's settings, access, branches or releases")
	case !word.Bounded(resource):
		c.Doubt("changes something that cannot be seen")
	}
}

func forgeJudgeGraphQL(c *Call) {
	var query strings.Builder
	for _, field := range c.Values("-f --raw-field -F --field") {
		if name, value, _ := strings.Cut(field, "="); name == "query" || !word.Known(name) {
			query.WriteString(value + "\n")
		}
	}
	text := query.String()
	names := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '(' })
	mutates := false
	for _, name := range names {
		mutates = mutates || name == "mutation" || strings.HasPrefix(name, "mutation(")
	}
	// A document with two operations is refused unless one is picked by name,
	// so a hole inside a query cannot add a mutation to it.
	opened := strings.TrimSpace(text)
	staysQuery := (strings.HasPrefix(opened, "{") || strings.HasPrefix(opened, "query")) && !mentionsAny(strings.Join(c.Argv, " "), "operationName")
	switch {
	case mutates:
		forgeJudgeMutation(c, text)
	case c.Has("--input") || strings.HasPrefix(text, "@") || !word.Bounded(text) && !staysQuery:
		c.Is(action.VCSPublish, 0, "sends a query to the forge's API")
		c.Doubt("sends a query that cannot be seen")
	}
}

// forgeJudgeMutation judges a GraphQL mutation by the fields that are given an input.
func forgeJudgeMutation(c *Call, text string) {
	c.Is(action.VCSPublish, 0, "changes something through the forge's API")
	const talk = "addComment addDiscussionComment updateDiscussionComment updateIssueComment addReaction addPullRequestReviewComment " +
		"addPullRequestReviewThread addPullRequestReviewThreadReply resolveReviewThread unresolveReviewThread createIssue createPullRequest createNote"
	talks, others := false, strings.Contains(text, "#") && strings.Count(text, "input") > 1
	pieces := strings.Split(text, "(")
	for i, piece := range pieces[:len(pieces)-1] {
		if !strings.Contains(pieces[i+1], "input") {
			continue
		}
		piece = strings.TrimRight(piece, " \t\r\n,")
		name := piece[strings.LastIndexAny(piece, " \t\r\n,{}:")+1:]
		switch {
		case strings.HasPrefix(strings.TrimSpace(pieces[i+1]), "$"):
		case hasField(talk, name):
			talks = true
		case mentionsAny(strings.ToLower(name), "delete destroy archive transfer protection ruleset updateref updaterepository createcommit"):
			c.Also(forgeDestroys, "deletes something or changes a repository's settings through the forge's API")
			others = true
		default:
			others = true
		}
	}
	if !word.Bounded(text) {
		c.Doubt("sends a change that cannot be seen in full")
	} else if talks && !others {
		c.Is(action.VCSShare, 0, "opens or comments on a request or an issue")
	}
}
