package knowledge

import (
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// A cloud's client has thousands of subcommands, so they are judged by the
// first part of their verb: "describe" in "describe-instances".
const (
	cloudReads = "describe list ls get show view read search lookup filter query scan head tail wait status info exists " +
		"check validate estimate simulate diff inspect history whoami help count retrieve cat du"
	// cloudListings are reads as the last word, and groups before another: "versions delete".
	cloudListings = "version versions insights metrics usage stats errors events runs regions locations indexes what-if"
	// cloudGroups start like a verb, but are groups.
	cloudGroups = "scan-configs scan-runs resize-requests patch-deployments patch-jobs restore-channels restore-plans restore-plan-bindings " +
		"tag-templates deploy-policies change-streams release-channel-settings import-jobs connect-clusters"
	cloudDeletes = "delete terminate rm remove destroy purge deregister rb erase wipe prune drop reset truncate clear del " +
		"bulkdelete expunge deprovision undeploy flush reimage"
	cloudChanges = "create update put set add attach detach modify enable disable start stop restart reboot run deploy apply associate " +
		"disassociate authorize revoke register tag untag import export upload copy move restore resize scale send publish invoke execute " +
		"exec call submit patch replace rollback promote cancel rotate sync push change request allocate release grant assign unassign " +
		"suspend resume pause unset insert write edit rename swap upgrade migrate deallocate poweroff power shutdown rebuild redeploy up " +
		"connect disconnect link unlink trigger transfer failover confirm accept reject receive mb transact bulk merge regenerate renew " +
		"post capture expire void pay finalize on off clone kill killall poweron activate deactivate purchase provision retry rerun " +
		"abort abandon approve deny switchover demote downgrade recover recreate revert repair undelete unregister unpublish deprecate " +
		"invalidate subscribe unsubscribe dissociate distribute upsert reapply reencrypt relocate hibernate drain seek perform"
	// cloudSecretWords mark a verb, or the thing read, as a credential.
	cloudSecretWords = "secret secrets password passwords token tokens credential credentials key keys kubeconfig appsettings connection decrypt"

	cloudDestroys = action.Irreversible | action.Production
)

var (
	// cloudOtherVerbs stands last among subcommands, for all that are not listed.
	cloudOtherVerbs = Command{Names: "*", Does: action.Cloud, Note: "acts on your cloud account", Operands: "NAME...", Refine: cloudByVerb}
	cloudSignIn     = Command{Names: "login logout", Does: action.Cloud, Traits: action.Secret, Note: "changes the credentials that are stored for your account", Operands: "NAME..."}
)

// cloudPath returns the words that name the operation. It stops after a flag
// that the table does not know, since the next word may be that flag's value.
func cloudPath(c *Call) (words []string) {
	for i := 1; i < len(c.Argv); i++ {
		arg := c.Argv[i]
		if !strings.HasPrefix(arg, "-") {
			words = append(words, arg)
		} else if spec, known := c.declared(arg); !known && !strings.Contains(arg, "=") {
			break
		} else if spec.roles != "" && !spec.optional {
			i++
		}
	}
	return words
}

// cloudByVerb judges "GROUP... VERB NAME...", also spelt "GROUP:VERB".
func cloudByVerb(c *Call) {
	// A flag that is not known cuts words short, but not all.
	words, all := cloudPath(c), slices.Concat(c.Subcommands, c.Operands)
	if len(words) > 1 && hasField("alpha beta preview", words[0]) && c.Argv[0] == "gcloud" {
		words, all = words[1:], all[1:]
	}
	// Some programs have groups that are called "run" or "deploy".
	groupFirst := hasField("gcloud az", c.Argv[0])
	if len(words) > 0 && strings.Contains(words[0], ":") {
		words = strings.Split(words[0], ":")
		all, groupFirst = words, true
	}
	first := min(1, len(words))
	if len(words) == 1 || len(words) > 1 && (hasField(cloudDeletes, words[0]) || !groupFirst && hasField(cloudChanges, words[0])) {
		first = 0
	}
	for i := first; i < len(words); i++ {
		if !cloudIsGroup(words[i], all[min(i+1, len(all)):]) && cloudVerb(c, words[:i], words[i]) {
			return
		}
	}
	if first == 0 || !hasField(cloudChanges, words[0]) && !hasField(cloudReads, words[0]) || !cloudVerb(c, nil, words[0]) {
		c.Doubt("does something to your cloud account that LeastGrant does not know")
	}
}

// cloudIsGroup reports whether a word that could be a verb is a group, given the words after it.
func cloudIsGroup(name string, after []string) bool {
	if hasField("log logs", name) {
		return slices.ContainsFunc(after, func(next string) bool {
			return !word.Known(next) && len(after) > 1 || hasField(cloudDeletes, next) || hasField(cloudChanges, next)
		})
	}
	return len(after) > 0 && (hasField(cloudListings, name) || hasField(cloudGroups, name))
}

// cloudVerb judges the call by verb, and reports whether it is one.
func cloudVerb(c *Call, groups []string, verb string) bool {
	if !word.Known(verb) {
		c.Doubt("does something to your cloud account that cannot be seen")
		return true
	}
	for _, prefix := range [...]string{"batch-", "admin-", "force-"} {
		verb = strings.TrimPrefix(verb, prefix)
	}
	head, object, _ := strings.Cut(verb, "-")
	operation := verb
	if len(groups) > 0 {
		operation = groups[len(groups)-1] + ":" + verb
	}
	printsSecret, changes := cloudExceptions(c.Argv[0])
	switch {
	case hasField(printsSecret, operation):
		c.Is(action.Query, action.Secret, "prints a credential from your cloud account")
	case hasField(changes, operation):
		c.Is(action.Cloud, action.Production, "changes something in your cloud account")
	case hasField(cloudDeletes, head), strings.HasSuffix(verb, "-deletion") && head == "schedule", verb == "close-account":
		c.Is(action.Cloud, cloudDestroys, "deletes something from your cloud account")
	case hasField("access decrypt assume print reveal", head) && (object != "" || len(groups) > 0) && cloudNamesSecret(append(groups[:len(groups):len(groups)], verb)):
		c.Is(action.Query, action.Secret, "prints a credential or a secret")
	case hasField(cloudReads, head), hasField(cloudListings, verb), hasField("log logs", verb):
		c.Is(action.Query, 0, "reads from your cloud account")
		if cloudRevealsSecret(c.Argv[0], groups, head, object) {
			c.Also(action.Secret, "prints or stores a credential from your cloud account")
		}
	case hasField(cloudChanges, head):
		c.Is(action.Cloud, action.Production, "changes something in your cloud account")
	case head == "generate" && cloudNamesSecret([]string{object}), verb == "generate-sas":
		c.Is(action.Query, action.Secret, "prints a new credential")
	case head == "login":
		c.Is(action.Cloud, action.Secret, "stores a credential on this machine")
	default:
		return false
	}
	cloudTakeFiles(c)
	return true
}

func cloudRevealsSecret(program string, groups []string, head, object string) bool {
	if program == "aws" {
		// There, only "get" returns a value: "list-secrets" gives names.
		return head == "get" && !strings.HasSuffix(object, "-policy") && !strings.HasSuffix(object, "-used") &&
			!strings.HasSuffix(object, "-status") && cloudNamesSecret([]string{object})
	}
	if cloudNamesSecret([]string{object}) {
		return true
	}
	if len(groups) == 0 || object == "iam-policy" {
		return false
	}
	group := groups[len(groups)-1]
	// These are the keys of a table, or keys whose private half never leaves the vault.
	if group == "key" && hasField("kv keyvault", groups[0]) {
		return false
	}
	// Secret stores list names without values; Azure's "keys list" gives the keys.
	if hasField("secret secrets", group) {
		return head != "list" && head != "ls" && head != "describe" || program == "az" && groups[0] != "keyvault"
	}
	return cloudNamesSecret([]string{group}) && !strings.HasPrefix(group, "ssh") && (program != "gcloud" || head == "get")
}

func cloudNamesSecret(words []string) bool {
	for _, name := range words {
		if cloudOnlySoundsSecret(name) {
			continue
		}
		for part := range strings.SplitSeq(name, "-") {
			if hasField(cloudSecretWords+" role publishing", part) && (part != "role" || strings.HasPrefix(name, "assume-")) {
				return true
			}
		}
	}
	return false
}

// cloudTakeFiles finds the arguments that the client replaces with a file's contents.
func cloudTakeFiles(c *Call) {
	for _, arg := range c.Argv[1:] {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		for _, prefix := range [...]string{"file://", "fileb://", "@"} {
			if file, ok := strings.CutPrefix(arg, prefix); ok && (prefix != "@" || c.Argv[0] == "az") {
				c.Take(Read, file)
			}
		}
	}
}

// cloudCopied judges cp, mv and sync between this machine and buckets.
func cloudCopied(c *Call) {
	if len(c.Operands) < 2 {
		c.Doubt("copies files that it does not name")
		return
	}
	defer cloudAWSEndpoint(c)
	verb := c.Subcommands[len(c.Subcommands)-1]
	sources, target := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	if c.Has("--dryrun") && c.Argv[0] == "aws" || verb == "rsync" && (c.Has("--dry-run") || c.Has("-n") && c.Argv[0] == "gsutil") {
		c.Is(action.Query, 0, "lists the files that it would copy")
		return
	}
	tree := c.Has("-r -R --recursive") || strings.HasSuffix(verb, "sync")
	deletes := c.Has("-d --delete --delete-unmatched-destination-objects")
	for _, source := range sources {
		switch {
		case strings.Contains(source, "://") && !strings.HasPrefix(source, "file://"):
			if verb == "mv" {
				c.Also(cloudDestroys, "moves files out of a bucket")
			}
		case verb == "mv":
			c.Touch(action.Move, strings.TrimPrefix(source, "file://"))
			fallthrough
		default:
			c.Take(Search, strings.TrimPrefix(source, "file://"))
			c.Also(action.Sends, "uploads your files to a bucket")
		}
	}
	local, isFile := strings.CutPrefix(target, "file://")
	switch {
	case !isFile && strings.Contains(target, "://") && deletes:
		c.Is(action.Cloud, c.Traits|cloudDestroys, "copies files to a bucket and deletes the others there")
	case !isFile && strings.Contains(target, "://"):
		c.Is(action.Cloud, c.Traits|action.Production, "copies files to a bucket")
	case deletes:
		c.Take(DeleteTree, local)
	case tree:
		c.Take(WriteTree, local)
	case strings.HasSuffix(local, "/") || c.Files.Place(local).IsDir:
		for _, source := range sources {
			c.Take(Write, local+"/"+source[strings.LastIndexByte(source, '/')+1:])
		}
	default:
		c.Take(Write, local)
	}
}
