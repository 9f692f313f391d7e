package knowledge

import (
	"path"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

const (
	gitShowsPatch = "-p -u --patch -U --unified -W --function-context --word-diff --color-words --binary -c --cc --patch-with-stat --patch-with-raw"
	gitShowsNames = "--stat --numstat --shortstat --name-only --name-status --summary --quiet -s --no-patch"
	// gitListedFile is a line of output that names a tracked file.
	gitListedFile = "./" + word.Below + word.Matched
)

// onlyFlags reports whether every flag given is among the space-separated ones.
func (c *Call) onlyFlags(flags string) bool {
	for _, flag := range c.flags {
		if !hasField(flags, flag.name) {
			return false
		}
	}
	return true
}

func refineGitDiff(c *Call) {
	gitCheckDiffFlags(c)
	if c.Has(gitShowsPatch) || !c.Has(gitShowsNames) {
		gitReadOperands(c)
		return
	}
	for _, operand := range c.Operands {
		// "git show --stat REV:path" prints the file all the same.
		if strings.Contains(operand, ":") {
			gitReadOperand(c, operand)
		} else if c.Has("--no-index") {
			c.Touch(action.List, operand)
		}
	}
	if c.Subcommands[0] != "show" && c.Has("--name-only") && gitStaysBelow(c.Operands) &&
		c.onlyFlags("--name-only --cached --staged --diff-filter -z --no-commit-id -r --relative --no-renames --merge-base") {
		c.Prints = gitListedFile
	}
}

func refineGitLog(c *Call) {
	gitCheckDiffFlags(c)
	if c.Has(gitShowsPatch) {
		gitReadOperands(c)
	} else {
		c.Texts = append(c.Texts, c.Operands...)
	}
	format := strings.TrimPrefix(strings.TrimPrefix(c.Value("--format --pretty"), "t"), "format:")
	hashes := hasField("%H %h %ct %at %cs %as", format) || c.Subcommands[0] == "rev-list" && !c.Has("--format --pretty")
	if hashes && c.onlyFlags("--format --pretty -# -n --max-count --skip --since --until --author --grep -S -G --all --reverse --merges --no-merges --first-parent --count --diff-filter") {
		c.Prints = word.Token
	}
}

func gitCheckDiffFlags(c *Call) {
	if c.Has("--ext-diff") {
		c.Doubt("hands the comparison to a program that git's settings name")
	}
	for _, lines := range c.Values("-L") {
		c.Touch(action.Read, lines[strings.LastIndexByte(lines, ':')+1:])
	}
}

// gitReadOperands judges each operand as a path whose contents are shown. Only
// the repository can tell a revision from a path, and a revision read as a
// path is a harmless one in the project.
func gitReadOperands(c *Call) {
	for _, operand := range c.Operands {
		gitReadOperand(c, operand)
	}
}

func gitReadOperand(c *Call, operand string) {
	if gitExcludes(operand) {
		return
	}
	if colon := strings.LastIndexByte(operand, ':'); colon >= 0 && !path.IsAbs(operand) && !strings.HasPrefix(operand, ".") {
		operand = operand[colon+1:]
		if strings.HasPrefix(operand, "(") {
			_, operand, _ = strings.Cut(operand, ")")
		}
		operand = "./" + operand
	}
	// Git expands these wildcards itself: ".env*" and "*.pem" show what ".env" and "x.pem" would.
	if operand = strings.TrimRight(operand, "*"); operand != "" {
		c.Touch(action.Search, operand)
	}
}

func gitExcludes(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":!") || strings.HasPrefix(pathspec, ":^") || strings.HasPrefix(pathspec, ":(exclude")
}

// gitStaysBelow reports whether no pathspec leads out of the current folder.
func gitStaysBelow(pathspecs []string) bool {
	for _, pathspec := range pathspecs {
		if !word.Bounded(pathspec) || path.IsAbs(pathspec) || strings.Contains(pathspec+"/", "../") {
			return false
		}
	}
	return true
}

func refineGitGrep(c *Call) {
	paths := c.Operands
	if !c.Has("-e -f") && len(paths) > 0 {
		c.Take(Text, paths[0])
		paths = paths[1:]
	}
	for _, operand := range paths {
		gitReadOperand(c, operand)
	}
	if len(paths) == 0 && c.Has("--no-index --untracked") {
		c.Touch(action.Search, ".")
		if c.Has("--no-index --no-exclude-standard") {
			searchSeeks(c)
		}
	}
	if c.Has("-O --open-files-in-pager") {
		c.Doubt("opens the files that match in another program")
	}
	if c.Has("-l -L --name-only --files-with-matches") && !c.Has("--no-index --untracked") && gitStaysBelow(paths) {
		c.Prints = gitListedFile
	}
}

func refineGitListFiles(c *Call) {
	// Ignored files are where credentials are kept.
	ignoredToo := c.Has("-o --others") && !c.Has("--exclude-standard")
	if !ignoredToo && gitStaysBelow(c.Operands) && c.onlyFlags("-z -c --cached -m --modified -d --deleted -o --others --exclude-standard -x --exclude --full-name") {
		c.Prints = gitListedFile
	}
}

func refineGitRevParse(c *Call) {
	switch {
	case len(c.Operands) == 0 && c.Has("--show-toplevel") && c.onlyFlags("--show-toplevel"):
		c.Prints, c.OneLine = gitRepository(c).Root, true
	case len(c.Operands) != 1 || !c.onlyFlags("--short --abbrev-ref --verify -q --quiet --symbolic-full-name") || !word.Bounded(c.Operands[0]):
	case c.Operands[0] == "HEAD" && c.Has("--abbrev-ref"):
		gitPrintBranch(c)
	// What is no revision is echoed, so a path would come out as it went in.
	case c.Has("--verify --short") || !strings.ContainsAny(c.Operands[0], "./") || strings.HasPrefix(c.Operands[0], "origin/") && gitStaysBelow(c.Operands):
		c.Prints = word.Token
	}
}

func refineGitDescribe(c *Call) {
	if c.Value("--dirty --broken") != "" {
		c.Prints = ""
	}
}

func refineGitSymbolicRef(c *Call) {
	if len(c.Operands) > 1 {
		c.Is(action.VCSWrite, 0, "makes a reference follow another branch")
		c.Switches = word.Any
		return
	}
	c.Prints = word.Token
}

func gitRepository(c *Call) Repository {
	return c.Files.Repository(c.Path("."))
}

func gitPrintBranch(c *Call) {
	c.Prints = word.Token
	if branch := gitRepository(c).Branch; branch != "" && word.Known(branch) && branch[0] != '-' {
		c.Prints, c.OneLine = branch, true
	}
}
