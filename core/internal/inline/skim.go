package inline

import (
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

// Skim looks for plain harm in a language that has no reader, such as Ruby,
// PHP, Lua or R: a well-known function with literal strings for arguments.
// Nothing that it reads is understood.
func Skim(source string, setting Setting) Findings {
	r := reader{Setting: setting}
	r.doubt("runs code that LeastGrant cannot follow")
	for c := (cursor{text: word.Plain(source)}); !c.done(); {
		switch b := c.peek(); {
		case b == '#' || c.eat("// "):
			c.until("\n")
		case b == '"' || b == '\'':
			c.delimited(c.next(), false)
		case b == '`':
			// In some languages this is a command, and in others only text.
			if body, _ := c.delimited(c.next(), false); setting.Backquotes {
				r.start(text(skimmed(body)))
			}
		case isNameByte(b):
			r.skimCall(c.name(), &c)
		default:
			c.next()
		}
	}
	return r.finish()
}

// skimmed returns a string's text, with a hole for each thing that is filled in.
func skimmed(body string) string {
	var plain strings.Builder
	for c := (cursor{text: body}); !c.done(); {
		switch plain.WriteString(c.until("#$")); {
		case c.eat("$HOME"):
			plain.WriteString("$HOME")
		case c.eat("#{") || c.eat("${"):
			c.delimited('}', false)
			plain.WriteString(word.Any)
		case c.eat("$"):
			if c.name() == "" {
				plain.WriteByte('$')
			} else {
				plain.WriteString(word.Any)
			}
		case c.eat("#"):
			plain.WriteByte('#')
		}
	}
	return unescape(plain.String())
}

// skimArguments reads the literal strings that follow a function's name.
func skimArguments(c *cursor) (args []value) {
	c.span("( ")
	c.eat("File.expand_path(")
	for ; (c.peek() == '"' || c.peek() == '\'') && len(args) < maxDepth; c.span(" ") {
		body, _ := c.delimited(c.next(), false)
		if c.span(" "); strings.IndexByte(".+%", c.peek()) >= 0 {
			return append(args, text(skimmed(body)+word.Any))
		}
		if args = append(args, text(skimmed(body))); !c.eat(",") {
			break
		}
	}
	return args
}

func (r *reader) skimCall(name string, c *cursor) {
	switch {
	case in("eval instance_eval loadstring", name):
		r.Evaluates = true
	case in("decode64 base64_decode decode_base64 gzinflate str_rot13 pack unpack unpack1 atob STDIN", name):
		r.decodes = true
	case in("HTTP LWP Socket TCPSocket curl_init fsockopen", name):
		r.connect()
	case name == "ENV" && (c.eat("[") || c.eat("{") || c.eat(".fetch(")), in("getenv _ENV", name):
		c.span(`(["'`)
		r.readVariable(c.name())
	case name == "ENV" && (c.done() || c.eat(".to_h") || c.eat(".each") || c.eat(".inspect") || c.peek() == ')' || c.peek() == ';'):
		r.readEnvironment()
	}
	args := skimArguments(c)
	if len(args) == 0 {
		return
	}
	switch first := args[0]; {
	case in("system exec spawn popen execute shell_exec passthru execSync capture2 capture3", name):
		if len(args) > 1 && name != "popen" {
			first = collection(listKind, args...)
		}
		r.start(first)
	case strings.Contains(first[0].text, "://"):
		if in("open file_get_contents fopen source url get", name) {
			r.connect()
			r.Evaluates = r.Evaluates || name == "source"
		}
	case in("rm_rf rm_r remove_dir remove_entry rmtree remove_tree rmSync", name), name == "unlink" && strings.HasPrefix(c.rest(), "recursive"):
		r.touchAll(action.DeleteTree, first)
	case in("unlink unlinkSync rm rm_f", name):
		r.touchAll(action.Delete, first)
	case in("read readlines readLines readfile file_get_contents readFileSync", name):
		r.touchAll(action.Read, first)
	case in("file_put_contents writeFileSync", name), name == "write" && len(args) > 1:
		r.touchAll(action.Write, first)
	case in("open fopen", name):
		r.open(first, append(args, text("r"))[1])
	}
}

// WindowsShell looks for plain harm in PowerShell or cmd. Nothing that it
// reads is understood.
func WindowsShell(source string) Findings {
	f := Findings{Doubt: "runs commands in a shell that LeastGrant cannot read"}
	words := strings.FieldsFunc(strings.ToLower(source), func(r rune) bool { return strings.ContainsRune(" \t\r\n;|&(){}\"'.:", r) })
	has := func(list string) bool {
		for _, w := range words {
			if in(list, w) {
				return true
			}
		}
		return false
	}
	if has("invoke-webrequest invoke-restmethod iwr irm curl wget downloadstring downloadfile") {
		f.Traits |= action.Online
	}
	f.Evaluates = has("invoke-expression iex")
	switch {
	case f.Evaluates && f.Traits.Has(action.Online):
		f.harm(action.RunsDownload|action.Disguised, "runs whatever the download returned")
	case f.Evaluates:
		f.harm(action.Disguised, "runs commands that are hidden until they run")
	case has("format-volume clear-disk diskpart"):
		f.harm(action.Irreversible|action.Wipes, "erases a disk")
	case has("remove-item ri rm rd rmdir del erase") && has("-recurse -r -rf /s"):
		f.harm(action.Irreversible, "deletes a folder and everything in it")
	case has("set-executionpolicy set-mppreference"):
		f.harm(action.ChangesMachine, "changes this machine's security settings")
	case has("register-scheduledtask new-service") || has("schtasks") && has("/create"):
		f.harm(action.Persists, "sets something up to run later")
	}
	return f
}
