package knowledge

import (
	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// Flags that several of git's subcommands share. Those that take the next word
// are listed even where other flags are harmless, lest it be taken for a path.
const (
	gitDiffFlags = "-p -u --patch -U=?TEXT --unified=?TEXT -W --function-context --word-diff=?TEXT --color-words=?TEXT --binary -c --cc " +
		"--patch-with-stat --patch-with-raw --stat=?TEXT --numstat --shortstat --name-only --name-status --summary --quiet -s --no-patch " +
		"-S=TEXT -G=TEXT -I=TEXT -L=TEXT -O=READ --output=WRITE --diff-filter=TEXT --no-index --ext-diff -z"
	gitLogFlags = gitDiffFlags + " -# -n=TEXT --max-count=TEXT --skip=TEXT --since=TEXT --after=TEXT --until=TEXT --before=TEXT " +
		"--author=TEXT --committer=TEXT --grep=TEXT --format=?TEXT --pretty=?TEXT --date=TEXT --oneline --all --reverse --merges --no-merges --first-parent --count"
	gitRefFlags     = "--contains=TEXT --no-contains=TEXT --merged=?TEXT --no-merged=?TEXT --points-at=TEXT"
	gitMergeFlags   = "-s=NAME --strategy=NAME -X=TEXT --strategy-option=TEXT -S=?TEXT --gpg-sign=?TEXT"
	gitMessageFlags = "-m=TEXT --message=TEXT -F=READ --file=READ"
	gitFetchFlags   = "--upload-pack=SHELL --depth=TEXT --deepen=TEXT --shallow-since=TEXT --shallow-exclude=TEXT --filter=TEXT -j=TEXT --jobs=TEXT " +
		"-o=TEXT --server-option=TEXT --refmap=TEXT --negotiation-tip=TEXT --multiple"
	gitPathspecFile = "--pathspec-from-file=READ"
	gitSkipsChecks  = "skips the checks that this repository runs first"
)

var gitModule = Module{Describe: "git", Programs: []Command{{
	Names: "git", Does: action.Inspect, Note: "prints its usage", Style: LeadingFlags, Refine: refineGit,
	Flags: "-C=DIR -c=NAME --config-env=NAME --git-dir=LOAD --work-tree=USE --namespace=NAME --exec-path=?LOAD -p --paginate -P --no-pager --bare " +
		"--no-replace-objects --no-lazy-fetch --no-optional-locks --no-advice --literal-pathspecs --glob-pathspecs --noglob-pathspecs " +
		"--icase-pathspecs --html-path --man-path --info-path -v --version -h",
	Sub: []Command{
		// Looking.
		{Names: "version help", Does: action.Inspect, Note: "prints its version or its help", Style: OtherFlags, Operands: "TEXT..."},
		{Names: "status", Does: action.VCSRead, Note: "shows what has changed", Style: NoHarmfulFlags, Flags: "-u=?TEXT", Operands: "TEXT..."},
		{Names: "diff diff-tree diff-index diff-files range-diff", Does: action.VCSRead, Note: "shows changes", Style: OtherFlags,
			Flags: gitDiffFlags + " --cached --staged --no-commit-id -r --relative=?TEXT --no-renames --merge-base", Operands: "NAME...", Refine: refineGitDiff},
		{Names: "show", Does: action.VCSRead, Note: "shows a commit or a file from history", Style: OtherFlags, Flags: gitLogFlags, Operands: "NAME...", Refine: refineGitDiff},
		{Names: "shortlog", Does: action.VCSRead, Note: "sums history up by author", Style: OtherFlags,
			Flags: "-n -c --committer --group=TEXT " + gitLogFlags, Operands: "NAME...", Refine: refineGitLog},
		{Names: "log whatchanged rev-list", Does: action.VCSRead, Note: "shows history", Style: OtherFlags, Flags: gitLogFlags, Operands: "NAME...", Refine: refineGitLog},
		{Names: "blame annotate", Does: action.VCSRead, Note: "shows who last changed each line", Style: OtherFlags,
			Flags: "-L=TEXT -S=READ --contents=READ --ignore-rev=TEXT --ignore-revs-file=READ --output=WRITE --date=TEXT", Operands: "READ..."},
		{Names: "cat-file", Does: action.VCSRead, Note: "shows an object from history", Style: OtherFlags, Operands: "NAME...", Refine: gitReadOperands},
		{Names: "grep", Does: action.VCSRead, Note: "searches the repository's files", Style: OtherFlags, Operands: "NAME...", Refine: refineGitGrep,
			Flags: "-e=TEXT -f=READ -A=TEXT -B=TEXT -C=TEXT -m=TEXT --max-count=TEXT --max-depth=TEXT --threads=TEXT --context=TEXT --after-context=TEXT " +
				"--before-context=TEXT -l -L --name-only --files-with-matches -O=?SHELL --open-files-in-pager=?SHELL --no-index --untracked"},
		{Names: "ls-files", Does: action.VCSRead, Note: "lists the repository's files", Style: NoHarmfulFlags,
			Flags: "-x=TEXT --exclude=TEXT -X=LIST --exclude-from=LIST", Operands: "TEXT...", Refine: refineGitListFiles},
		{Names: "rev-parse", Does: action.VCSRead, Note: "looks up a commit or a folder of the repository", Style: NoHarmfulFlags,
			Flags: "--short=?TEXT --abbrev-ref=?TEXT", Operands: "TEXT...", Refine: refineGitRevParse},
		{Names: "merge-base describe write-tree", Does: action.VCSRead, Note: "names a commit", Style: NoHarmfulFlags,
			Flags: "--dirty=?TEXT --broken=?TEXT", Operands: "TEXT...", Prints: word.Token, Refine: refineGitDescribe},
		{Names: "ls-tree show-ref for-each-ref name-rev cherry show-branch count-objects verify-commit verify-tag verify-pack var patch-id " +
			"check-ignore check-attr check-mailmap check-ref-format merge-tree stripspace column show-index get-tar-commit-id",
			Does: action.VCSRead, Note: "looks something up in the repository", Style: NoHarmfulFlags, Operands: "TEXT..."},
		{Names: "fsck", Does: action.VCSRead, Note: "checks the repository for damage", Style: NoHarmfulFlags, Operands: "TEXT..."},
		{Names: "hash-object", Does: action.VCSRead, Note: "computes a file's hash", Style: OtherFlags, Flags: "-t=TEXT --path=TEXT", Operands: "READ...", Prints: word.Token,
			When: []Variant{{Flags: "--stdin-paths", Traits: action.Opaque, Note: "reads files that its input names"}}},
		{Names: "difftool mergetool", Does: action.VCSWrite, Traits: action.Opaque, Note: "opens another program on your changes", Style: OtherFlags,
			Flags: "-x=SHELL --extcmd=SHELL -t=NAME --tool=NAME", Operands: "READ..."},
		{Names: "archive", Does: action.VCSRead, Note: "packs files from history", Operands: "NAME...", Refine: gitReadOperands,
			Flags: "-o=WRITE --output=WRITE --format=TEXT --prefix=TEXT --add-file=READ --exec=SHELL -l --list -v --verbose --worktree-attributes -#",
			When:  []Variant{{Flags: "--remote=HOST", Does: action.Fetch, Note: "downloads files from another repository"}}},
		{Names: "format-patch", Does: action.VCSWrite, Note: "writes commits out as patch files", Style: OtherFlags, Operands: "NAME...", Refine: gitReadOperands,
			Flags: "-# -o=WRITETREE --output-directory=WRITETREE --output=WRITE --signature-file=READ --description-file=READ -O=READ"},
		{Names: "bundle", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: []Command{
			{Names: "create", Does: action.VCSRead, Note: "packs history into a file", Operands: "WRITE TEXT..."},
			{Names: "verify list-heads unbundle", Does: action.VCSRead, Note: "reads history from a file", Operands: "READ TEXT..."},
		}},

		// Recording work.
		{Names: "init", Does: action.VCSWrite, Note: "creates a repository", Operands: "WRITE",
			Flags: "-q --quiet --bare -b=NAME --initial-branch=NAME --object-format=TEXT --ref-format=TEXT --shared=?TEXT",
			When:  []Variant{{Flags: "--template=READ --separate-git-dir=WRITETREE", Traits: action.Persists, Note: "gives a repository hooks and settings from another folder"}}},
		{Names: "add stage", Does: action.VCSWrite, Note: "stages changes", Style: NoHarmfulFlags, Flags: gitPathspecFile, Operands: "TEXT...", Refine: refineGitAdd},
		{Names: "commit", Does: action.VCSWrite, Note: "records a commit", Style: OtherFlags, Operands: "TEXT...",
			Flags: gitMessageFlags + " " + gitPathspecFile + " -t=READ --template=READ -C=TEXT -c=TEXT --reuse-message=TEXT --reedit-message=TEXT --fixup=TEXT " +
				"--squash=TEXT --author=TEXT --date=TEXT --trailer=TEXT --cleanup=TEXT -S=?TEXT -u=?TEXT",
			When: []Variant{{Flags: "-n --no-verify", Traits: action.Controls, Note: gitSkipsChecks}}},
		{Names: "commit-tree mktree mktag", Does: action.VCSWrite, Note: "stores an object in the repository", Style: OtherFlags,
			Flags: "-p=TEXT -m=TEXT -F=READ", Operands: "TEXT...", Prints: word.Token},
		{Names: "interpret-trailers", Does: action.VCSRead, Note: "reads or adds a message's trailers", Style: OtherFlags, Flags: "--trailer=TEXT", Operands: "READ...",
			When: []Variant{{Flags: "--in-place", Does: action.WriteFiles, Note: "adds trailers to a message file", Operands: "WRITE..."}}},
		{Names: "mv", Does: action.VCSWrite, Note: "moves tracked files", Flags: "-v --verbose -k -n --dry-run -f --force --sparse", Operands: "NAME...", Refine: refineGitMove},
		{Names: "rm", Does: action.VCSWrite, Note: "deletes files that git can bring back", Flags: "-r -q --quiet --ignore-unmatch --sparse", Operands: "NAME...", Refine: refineGitRemove,
			When: []Variant{
				{Flags: "--cached -n --dry-run", Note: "stops tracking files and leaves them on disk"},
				{Flags: "-f --force", Traits: action.Irreversible, Note: "deletes files along with their uncommitted edits"},
			}},
		{Names: "apply am", Does: action.VCSWrite, Note: "applies a patch", Operands: "READ...", Refine: refineGitApply,
			Flags: "-3 --3way --index --cached -N --intent-to-add -R --reverse --reject -v --verbose -q --quiet --recount --unidiff-zero --allow-empty --whitespace=TEXT " +
				"--ignore-whitespace --ignore-space-change --inaccurate-eof -C=TEXT -p=TEXT --directory=NAME --include=TEXT --exclude=TEXT --check --stat --numstat " +
				"--summary --apply -s --signoff -k --keep --keep-cr --committer-date-is-author-date --continue --abort --skip --quit --show-current-patch=?TEXT " +
				"-z --binary --no-add --no-3way --scissors --no-scissors --keep-non-patch --ignore-date --empty=TEXT --patch-format=TEXT --resolved --no-gpg-sign"},
		{Names: "merge-file", Does: action.WriteFiles, Note: "merges two versions into a file", Style: OtherFlags, Flags: "-L=TEXT", Operands: "WRITE READ READ"},
		{Names: "notes", Does: action.VCSRead, Note: "lists notes on commits", Style: OtherFlags, Flags: "--ref=NAME " + gitMessageFlags, Sub: []Command{
			{Names: "list show get-ref", Does: action.VCSRead, Note: "shows notes on commits", Operands: "TEXT..."},
			{Names: "add append copy edit merge remove prune", Does: action.VCSWrite, Note: "changes notes on commits", Operands: "TEXT..."},
		}},
		{Names: "stash", Does: action.VCSWrite, Note: "sets your changes aside", Style: OtherFlags, Flags: "-m=TEXT --message=TEXT " + gitPathspecFile, Operands: "TEXT...", Refine: refineGitStash, Sub: []Command{
			{Names: "list show", Does: action.VCSRead, Note: "shows changes that were set aside", Flags: gitLogFlags, Operands: "TEXT..."},
			{Names: "push save create store", Does: action.VCSWrite, Note: "sets your changes aside", Style: NoHarmfulFlags, Operands: "TEXT..."},
			{Names: "pop apply branch", Does: action.VCSWrite, Note: "brings back changes that were set aside", Style: NoHarmfulFlags, Operands: "TEXT..."},
			{Names: "drop", Does: action.VCSWrite, Traits: action.Irreversible, Note: "throws away changes that were set aside", Operands: "TEXT..."},
			{Names: "clear", Does: action.VCSWrite, Traits: action.Irreversible | action.Sweeps, Note: "throws away every stash"},
		}},

		// Branches and history.
		{Names: "branch", Does: action.VCSWrite, Note: "creates or changes a branch", Style: OtherFlags, Operands: "NAME...", Refine: refineGitBranch,
			Flags: gitRefFlags + " -l --list -a --all -r --remotes --show-current --sort=TEXT --format=TEXT -u=NAME --set-upstream-to=NAME --unset-upstream --edit-description",
			When: []Variant{
				{Flags: "-D", Traits: action.Irreversible, Note: gitDropsBranch},
				{Flags: "-d --delete", Note: "deletes a branch that has been merged"},
				{Flags: "-M -C", Traits: action.Opaque, Note: gitReplacesBranch},
				{Flags: "-m --move -c --copy", Note: "renames or copies a branch"},
				{Flags: "-f --force", Note: "points a branch at another commit"},
			}},
		{Names: "tag", Does: action.VCSWrite, Note: "creates a tag", Style: OtherFlags, Operands: "NAME...", Refine: refineGitTag,
			Flags: gitRefFlags + " " + gitMessageFlags + " -l --list -n=?TEXT -v --verify --sort=TEXT --format=TEXT -u=TEXT --local-user=TEXT -d --delete"},
		{Names: "switch", Does: action.VCSWrite, Note: "switches branch", Style: OtherFlags, Operands: "NAME...", Refine: gitSwitchTo,
			Flags: "-c=NAME --create=NAME -C=NAME --force-create=NAME --orphan=NAME -d --detach -t --track=?TEXT",
			When:  []Variant{{Flags: "-f --force --discard-changes", Traits: action.Irreversible, Note: gitDropsAllEdits}}},
		{Names: "checkout", Does: action.VCSWrite, Note: "switches branch", Style: OtherFlags, Operands: "NAME...", Refine: refineGitCheckout,
			Flags: "-b=NAME -B=NAME --orphan=NAME -d --detach -t --track=?TEXT --ours --theirs",
			When:  []Variant{{Flags: "-f --force -p --patch " + gitPathspecFile, Traits: action.Irreversible, Note: gitDropsAllEdits}}},
		{Names: "restore", Does: action.VCSWrite, Note: "unstages changes", Operands: "NAME...", Refine: refineGitRestore,
			Flags: "-s=TEXT --source=TEXT -S --staged -W --worktree -q --quiet --progress --no-progress --ours --theirs -m --merge --conflict=TEXT -p --patch " +
				"--ignore-unmerged --overlay --no-overlay --recurse-submodules --no-recurse-submodules " + gitPathspecFile},
		{Names: "reset", Does: action.VCSWrite, Note: "unstages changes or moves the branch, keeping your edits", Style: OtherFlags, Flags: gitPathspecFile, Operands: "TEXT...",
			When: []Variant{{Flags: "--hard --merge", Traits: action.Irreversible, Note: gitDropsAllEdits}}},
		{Names: "clean", Does: action.DeleteFiles, Traits: action.Irreversible | action.Sweeps, Note: "deletes untracked files, which git cannot bring back",
			Flags: "-d -f --force -i --interactive -q --quiet -x -X -e=TEXT --exclude=TEXT", Operands: "NAME...",
			When: []Variant{
				{Flags: "--no-dry-run", Note: "deletes untracked files, which git cannot bring back"},
				{Flags: "-n --dry-run", Does: action.VCSRead, Note: "lists the untracked files that it would delete"},
			}},
		{Names: "merge", Does: action.VCSWrite, Note: "merges a branch", Style: OtherFlags, Flags: gitMergeFlags + " " + gitMessageFlags, Operands: "NAME...", Refine: gitCheckStrategy,
			When: []Variant{{Flags: "--no-verify", Traits: action.Controls, Note: gitSkipsChecks}}},
		{Names: "rebase", Does: action.VCSWrite, Note: "replays commits on another base", Style: OtherFlags, Operands: "NAME...", Refine: refineGitRebase,
			Flags: gitMergeFlags + " --onto=NAME -x=SHELL --exec=SHELL --root"},
		{Names: "cherry-pick revert", Does: action.VCSWrite, Note: "applies or undoes commits", Style: OtherFlags, Operands: "TEXT...", Refine: gitCheckStrategy,
			Flags: "--strategy=NAME -X=TEXT -m=TEXT --mainline=TEXT"},
		{Names: "bisect", Does: action.VCSWrite, Note: "searches history for a commit", Style: OtherFlags, Sub: []Command{
			{Names: "start good bad new old skip reset terms log next", Does: action.VCSWrite, Note: "searches history for a commit", Operands: "TEXT..."},
			{Names: "run", Does: action.VCSWrite, Note: "runs a command on one commit after another", Operands: "COMMAND"},
		}},
		{Names: "worktree", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: []Command{
			{Names: "list", Does: action.VCSRead, Note: "lists the repository's worktrees", Style: NoHarmfulFlags},
			{Names: "add", Does: action.VCSWrite, Note: "checks a branch out into a new folder", Flags: "-b=NAME -B=NAME --reason=TEXT", Operands: "NAME NAME", Refine: refineGitWorktreeAdd},
			{Names: "move", Does: action.VCSWrite, Note: "moves a worktree", Operands: "NAME WRITE"},
			{Names: "prune lock unlock repair", Does: action.VCSWrite, Note: "tidies the list of worktrees", Flags: "--reason=TEXT --expire=TEXT", Operands: "NAME..."},
			{Names: "remove", Does: action.VCSWrite, Note: "deletes a worktree that has no changes", Operands: "NAME",
				When: []Variant{{Flags: "-f --force", Traits: action.Irreversible, Note: "deletes a worktree along with its uncommitted work"}}},
		}},
		{Names: "sparse-checkout", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: []Command{
			{Names: "list check-rules", Does: action.VCSRead, Note: "lists the folders that are checked out"},
			{Names: "init set add reapply disable", Does: action.VCSWrite, Note: "changes which folders are checked out", Operands: "TEXT..."},
		}},

		// The repository's own records.
		{Names: "reflog", Does: action.VCSRead, Note: "shows where branches have pointed", Style: OtherFlags, Flags: gitLogFlags, Operands: "TEXT...", Sub: []Command{
			{Names: "expire delete drop", Does: action.VCSWrite, Traits: action.Irreversible, Note: "erases the record from which lost commits are recovered", Operands: "TEXT..."},
		}},
		{Names: "gc repack pack-refs prune-packed commit-graph multi-pack-index rerere", Does: action.VCSWrite, Note: "tidies the repository's storage", Operands: "TEXT...",
			Flags: "--aggressive --auto -q --quiet --no-prune --all --reachable -A -f -F -a -l -b --cruft --force --keep-largest-pack --window=TEXT --depth=TEXT --progress",
			When:  []Variant{{Flags: "--prune=?TEXT -d", Traits: action.Irreversible, Note: gitErasesLost}}},
		{Names: "prune", Does: action.VCSWrite, Traits: action.Irreversible, Note: gitErasesLost, Flags: "-v --verbose --progress --expire=TEXT", Operands: "TEXT...",
			When: []Variant{{Flags: "-n --dry-run", Does: action.VCSRead, Note: "lists the objects that it would erase"}}},
		{Names: "maintenance", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: []Command{
			{Names: "run", Does: action.VCSWrite, Note: "tidies the repository's storage"},
			{Names: "start register stop unregister", Does: action.VCSWrite, Traits: action.Persists, Note: "changes the upkeep that your machine runs on a schedule"},
		}},
		{Names: "filter-branch filter-repo", Does: action.VCSWrite, Traits: action.Irreversible | action.Opaque, Note: "rewrites the repository's whole history", Style: OtherFlags, Operands: "TEXT...",
			Flags: "--setup=SHELL --env-filter=SHELL --tree-filter=SHELL --index-filter=SHELL --parent-filter=SHELL --msg-filter=SHELL --commit-filter=SHELL --tag-name-filter=SHELL"},
		{Names: "update-ref", Does: action.VCSWrite, Note: "points a reference at another commit", Flags: "-m=TEXT --no-deref --create-reflog -z", Operands: "NAME TEXT TEXT", Refine: refineGitUpdateRef,
			When: []Variant{{Flags: "-d --stdin", Traits: action.Irreversible, Note: gitDropsBranch}}},
		{Names: "symbolic-ref", Does: action.VCSRead, Note: "names the branch that a reference follows", Flags: "-q --quiet --short -m=TEXT", Operands: "NAME NAME", Refine: refineGitSymbolicRef},
		{Names: "update-index", Does: action.VCSWrite, Note: "changes what is staged", Style: NoHarmfulFlags, Operands: "TEXT..."},
		{Names: "read-tree", Does: action.VCSWrite, Note: "stages the files of a commit", Style: OtherFlags, Flags: "--index-output=WRITE", Operands: "TEXT...",
			When: []Variant{{Flags: "-u", Traits: action.Irreversible, Note: gitDropsAllEdits}}},
		{Names: "checkout-index", Does: action.VCSWrite, Note: "writes out staged files that are missing", Style: OtherFlags, Flags: "--prefix=WRITETREE", Operands: "TEXT...",
			When: []Variant{{Flags: "-f --force", Traits: action.Irreversible, Note: gitDropsAllEdits}}},
		{Names: "config", Does: action.VCSRead, Note: "reads git's settings", Operands: "NAME...", Refine: refineGitConfig,
			Flags: "--global --system --local --worktree -f=READ --file=READ --blob=NAME -l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool " +
				"--show-origin --show-scope --show-names --name-only -z --null --type=TEXT --bool --int --bool-or-int --path --default=TEXT --includes --no-includes " +
				"--all --regexp --fixed-value --value=TEXT --add --append --replace-all --unset --unset-all --rename-section --remove-section -e --edit"},
		{Names: "replace", Does: action.VCSWrite, Note: "lists or changes the objects that stand in for others", Flags: "-l --list -d --delete -f --force -g --graft --format=TEXT", Operands: "TEXT..."},
		{Names: "fast-export", Does: action.VCSRead, Note: "prints history as a stream", Flags: "--all --no-data --signed-tags=TEXT --export-marks=WRITE --import-marks=READ", Operands: "NAME...", Refine: gitReadOperands},
		{Names: "hook", Does: action.Inspect, Note: "prints its usage", Sub: []Command{
			{Names: "run", Does: action.Build, Note: "runs one of the repository's hooks", Flags: "--ignore-missing --to-stdin=READ", Operands: "NAME TEXT..."},
		}},
		{Names: "credential credential-*", Does: action.ReadSecret, Traits: action.Secret, Note: "reads or changes the passwords that git has stored", Style: OtherFlags, Operands: "NAME..."},

		// Other repositories.
		{Names: "fetch", Does: action.VCSRead, Traits: action.Online, Note: "downloads new commits", Style: OtherFlags, Flags: gitFetchFlags, Operands: "NAME...", Refine: gitFetchFrom},
		{Names: "ls-remote", Does: action.VCSRead, Traits: action.Online, Note: "lists another repository's branches and tags", Style: OtherFlags,
			Flags: "--upload-pack=SHELL --exec=SHELL --sort=TEXT -o=TEXT --server-option=TEXT", Operands: "NAME...", Refine: gitFetchFrom},
		{Names: "pull", Does: action.VCSWrite, Traits: action.Online, Note: "downloads new commits and merges them", Style: OtherFlags,
			Flags: gitFetchFlags + " " + gitMergeFlags, Operands: "NAME...", Refine: gitFetchFrom},
		{Names: "clone", Does: action.Fetch, Note: "downloads a repository", Style: OtherFlags, Operands: "NAME NAME", Refine: refineGitClone,
			Flags: gitFetchFlags + " -u=SHELL -b=NAME --branch=NAME --revision=NAME --origin=NAME -c=NAME --config=NAME --template=LOAD --reference=LIST " +
				"--reference-if-able=LIST --separate-git-dir=WRITETREE --bundle-uri=HOST --ref-format=TEXT"},
		{Names: "push", Does: action.VCSPublish, Note: "pushes commits to a branch that others may rely on", Operands: "NAME...", Refine: refineGitPush,
			Flags: "-u --set-upstream -q --quiet -v --verbose --progress --no-progress --porcelain --atomic --no-atomic --thin --no-thin --verify --signed=?TEXT --no-signed " +
				"-4 -6 --ipv4 --ipv6 --all --branches --tags --follow-tags --no-follow-tags --repo=NAME -o=NAME --push-option=NAME --receive-pack=SHELL --exec=SHELL " +
				"--recurse-submodules=TEXT --no-recurse-submodules --force-if-includes --no-force-with-lease",
			When: []Variant{
				{Flags: "--no-dry-run", Note: "pushes commits to a branch that others may rely on"},
				{Flags: "-n --dry-run", Does: action.VCSRead, Traits: action.Online, Note: "shows what it would push"},
				{Flags: "--mirror --prune", Traits: action.Wipes | action.Irreversible | action.Production, Note: "deletes the remote's branches that you do not have"},
				{Flags: "-d --delete", Traits: action.Irreversible | action.Production, Note: gitDeletesRemote},
				{Flags: "-f --force --force-with-lease=?TEXT", Traits: action.Irreversible | action.Production, Note: gitOverwritesRemote},
				{Flags: "--no-verify", Traits: action.Controls, Note: gitSkipsChecks},
			}},
		{Names: "remote", Does: action.VCSRead, Note: "lists the repository's remotes", Style: OtherFlags, Sub: []Command{
			{Names: "get-url", Does: action.VCSRead, Note: "prints a remote's address", Style: NoHarmfulFlags, Operands: "NAME"},
			{Names: "show update prune set-head set-branches", Does: action.VCSRead, Traits: action.Online, Note: "brings what git knows of a remote up to date", Operands: "NAME...", Refine: gitFetchFrom},
			{Names: "add set-url rename remove rm", Does: action.VCSWrite, Traits: action.Controls, Note: "changes where your code is pushed to and pulled from", Operands: "NAME..."},
		}},
		{Names: "submodule", Does: action.VCSRead, Note: "lists submodules", Style: OtherFlags, Sub: []Command{
			{Names: "status summary", Does: action.VCSRead, Note: "lists submodules", Operands: "TEXT..."},
			{Names: "init sync absorbgitdirs set-branch", Does: action.VCSWrite, Note: "sets submodules up", Operands: "TEXT..."},
			{Names: "update deinit", Does: action.VCSWrite, Traits: action.Online, Note: "checks submodules out or puts them away", Operands: "TEXT...",
				When: []Variant{{Flags: "-f --force", Traits: action.Irreversible, Note: "throws away uncommitted edits in submodules"}}},
			{Names: "add", Does: action.Packages, Note: "adds another repository to the project", Flags: "-b=NAME --branch=NAME --name=NAME --depth=TEXT --reference=LIST",
				Operands: "NAME WRITE", Refine: gitFetchFrom},
			{Names: "set-url", Does: action.VCSWrite, Traits: action.Controls, Note: "changes where a submodule is pulled from", Operands: "NAME NAME"},
			{Names: "foreach", Does: action.VCSRead, Note: "runs a command in every submodule", Style: FlagsFirst, Operands: "NAME...", Refine: refineGitForeach},
		}},
		{Names: "subtree", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Flags: "-P=WRITETREE --prefix=WRITETREE -m=TEXT -b=NAME", Sub: []Command{
			{Names: "split merge", Does: action.VCSWrite, Note: "splits or merges a folder's history", Operands: "NAME..."},
			{Names: "add pull", Does: action.Packages, Note: "brings another repository into a folder", Operands: "NAME...", Refine: gitFetchFrom},
			{Names: "push", Does: action.VCSPublish, Traits: action.Sends, Note: "pushes a folder's history to another repository", Operands: "NAME..."},
		}},
		{Names: "send-email imap-send send-pack http-push", Does: action.Send, Note: "sends commits off this machine", Style: OtherFlags, Flags: "--smtp-pass=SECRET", Operands: "NAME..."},
		{Names: "daemon instaweb", Does: action.Process, Traits: action.Sends, Note: "serves the repository to the network", Style: OtherFlags, Operands: "NAME..."},
		{Names: "lfs", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: gitLFSCommands},
		{Names: "annex", Does: action.Inspect, Note: "prints its usage", Flags: gitAnnexFlags, Sub: gitAnnexCommands},
	},
}, {
	Names: "git-lfs", Does: action.Inspect, Note: "prints its usage", Style: OtherFlags, Sub: gitLFSCommands,
}, {
	Names: "git-annex", Does: action.Inspect, Note: "prints its usage", Flags: gitAnnexFlags, Sub: gitAnnexCommands,
}}}
