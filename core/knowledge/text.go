package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/word"
)

var textModule = Module{Describe: "text filters, checksums and small calculators", Programs: []Command{
	{Names: "cat gcat", Does: action.ReadFiles, Note: "prints files", Style: NoHarmfulFlags | Filter, Operands: "READ...", Refine: textCat},
	{Names: "head ghead tail gtail", Does: action.ReadFiles, Note: "prints the start or the end of files", Style: NoHarmfulFlags | Filter,
		Flags: "-# -n=TEXT --lines=TEXT -c=TEXT --bytes=TEXT -s=TEXT --sleep-interval=TEXT --pid=TEXT", Operands: "READ...", Refine: textWholeLines},
	{Names: "tac", Does: action.ReadFiles, Note: "prints lines in reverse order", Style: NoHarmfulFlags | Filter,
		Flags: "-s=TEXT --separator=TEXT", Operands: "READ...", Refine: textWholeLines},
	{Names: "wc", Does: action.ReadFiles, Note: "counts lines, words or bytes", Style: NoHarmfulFlags, Flags: "--files0-from=READ", Operands: "READ...", Refine: textCount},
	{Names: "nl", Does: action.ReadFiles, Note: "numbers lines", Style: NoHarmfulFlags,
		Flags: "-b=TEXT -d=TEXT -f=TEXT -h=TEXT -i=TEXT -l=TEXT -n=TEXT -s=TEXT -v=TEXT -w=TEXT", Operands: "READ..."},
	{Names: "cut", Does: action.ReadFiles, Note: "prints parts of lines", Style: NoHarmfulFlags,
		Flags:    "-b=TEXT -c=TEXT -d=TEXT -f=TEXT --bytes=TEXT --characters=TEXT --delimiter=TEXT --fields=TEXT --output-delimiter=TEXT",
		Operands: "READ...", Refine: textCut},
	{Names: "tr", Does: action.Meta, Note: "replaces or drops characters", Style: NoHarmfulFlags | FlagsFirst, Operands: "TEXT...", Refine: textTranslate},
	{Names: "sort gsort", Does: action.ReadFiles, Note: "sorts lines", Style: OtherFlags | Filter,
		Flags: "-k=TEXT --key=TEXT -t=TEXT --field-separator=TEXT -S=TEXT --buffer-size=TEXT --parallel=TEXT --sort=TEXT -T=USE --temporary-directory=USE " +
			"--random-source=READ --compress-program=SHELL",
		Operands: "READ...",
		When: []Variant{
			{Flags: "--files0-from=READ", Traits: action.Opaque, Note: "sorts files whose names cannot be seen"},
			{Flags: "-o=WRITE --output=WRITE", Does: action.WriteFiles, Note: "sorts lines into a file"},
		}},
	{Names: "uniq", Does: action.ReadFiles, Note: "drops or counts repeated lines", Style: NoHarmfulFlags | Filter,
		Flags: "-f=TEXT -s=TEXT -w=TEXT --skip-fields=TEXT --skip-chars=TEXT --check-chars=TEXT", Operands: "READ WRITE", Refine: textUnique},
	{Names: "shuf gshuf", Does: action.ReadFiles, Note: "shuffles lines", Style: OtherFlags,
		Flags: "-n=TEXT --head-count=TEXT -i=TEXT --input-range=TEXT --random-source=READ", Operands: "READ...",
		When: []Variant{
			{Flags: "-o=WRITE --output=WRITE", Does: action.WriteFiles, Note: "shuffles lines into a file"},
			{Flags: "-e --echo", Note: "shuffles its arguments", Operands: "TEXT..."},
		}},
	{Names: "comm tsort rev col colrm", Does: action.ReadFiles, Note: "compares or rearranges lines", Style: NoHarmfulFlags, Operands: "READ..."},
	{Names: "join", Does: action.ReadFiles, Note: "joins the lines of two files", Style: NoHarmfulFlags,
		Flags: "-1=TEXT -2=TEXT -a=TEXT -e=TEXT -j=TEXT -o=TEXT -t=TEXT -v=TEXT", Operands: "READ..."},
	{Names: "paste", Does: action.ReadFiles, Note: "puts lines side by side", Style: NoHarmfulFlags, Flags: "-d=TEXT --delimiters=TEXT", Operands: "READ..."},
	{Names: "column", Does: action.ReadFiles, Note: "lays text out in columns", Style: NoHarmfulFlags,
		Flags: "-s=TEXT --separator=TEXT -o=TEXT --output-separator=TEXT -c=TEXT -N=TEXT", Operands: "READ..."},
	{Names: "fold fmt expand unexpand pr", Does: action.ReadFiles, Note: "lays text out again", Style: NoHarmfulFlags, Flags: "-# -w=TEXT --width=TEXT", Operands: "READ..."},
	{Names: "diff gdiff colordiff", Does: action.ReadFiles, Note: "compares files", Style: NoHarmfulFlags,
		Flags: "-U=TEXT -C=TEXT -W=TEXT --width=TEXT -I=TEXT --ignore-matching-lines=TEXT -F=TEXT -L=TEXT --label=TEXT -x=TEXT --exclude=TEXT " +
			"-X=READ --exclude-from=READ --from-file=SEARCH --to-file=SEARCH --difftype=TEXT --diffcmd=SHELL",
		Operands: "SEARCH...", Refine: textCompare},
	{Names: "diff3 sdiff", Does: action.ReadFiles, Note: "compares files", Style: OtherFlags,
		Flags: "-L=TEXT --label=TEXT -w=TEXT --diff-program=SHELL", Operands: "READ...",
		When: []Variant{{Flags: "-o=WRITE --output=WRITE", Does: action.WriteFiles, Note: "merges files into another"}}},
	{Names: "diffstat", Does: action.ReadFiles, Note: "sums a patch up", Style: OtherFlags, Flags: "-o=WRITE -e=WRITE", Operands: "READ...", Refine: textMayWrite},
	{Names: "delta difft", Does: action.ReadFiles, Note: "shows differences", Style: OtherFlags, Flags: "--pager=SHELL --config=LOAD", Operands: "SEARCH..."},
	{Names: "cmp", Does: action.ReadFiles, Note: "compares two files byte by byte", Style: NoHarmfulFlags, Flags: "-i=TEXT -n=TEXT", Operands: "READ..."},
	{Names: "od", Does: action.ReadFiles, Note: "prints the bytes of files", Style: NoHarmfulFlags, Flags: "-A=TEXT -j=TEXT -N=TEXT -t=TEXT", Operands: "READ..."},
	{Names: "hexyl", Does: action.ReadFiles, Note: "prints the bytes of a file", Style: NoHarmfulFlags, Flags: "-n=TEXT -s=TEXT", Operands: "READ..."},
	{Names: "hexdump hd", Does: action.ReadFiles, Note: "prints the bytes of files", Style: NoHarmfulFlags, Flags: "-e=TEXT -f=READ -n=TEXT -s=TEXT", Operands: "READ..."},
	{Names: "xxd", Does: action.ReadFiles, Note: "turns bytes into hexadecimal or back", Style: NoHarmfulFlags,
		Flags:    "-c=TEXT -cols=TEXT -g=TEXT -l=TEXT -len=TEXT -s=TEXT -seek=TEXT -o=TEXT -n=TEXT -ps -plain -include -revert -bits",
		Operands: "READ WRITE", Refine: textMayWrite},
	{Names: "strings", Does: action.ReadFiles, Note: "prints the text inside files", Style: NoHarmfulFlags, Flags: "-# -n=TEXT -t=TEXT -e=TEXT", Operands: "READ..."},
	// The -i of macOS names the input, which is then read as an operand; attached, it is a stray path.
	{Names: "base64 gbase64 base32 basenc", Does: action.ReadFiles, Note: "encodes or decodes data", Style: OtherFlags,
		Flags: "-w=TEXT --wrap=TEXT -b=TEXT --break=TEXT -i=?READ --input=READ", Operands: "READ...",
		When: []Variant{{Flags: "-o=WRITE --output=WRITE", Does: action.WriteFiles, Note: "encodes or decodes data into a file"}}},
	{Names: "iconv", Does: action.ReadFiles, Note: "converts text to another encoding", Style: OtherFlags,
		Flags: "-f=TEXT --from-code=TEXT -t=TEXT --to-code=TEXT", Operands: "READ...",
		When: []Variant{{Flags: "-o=WRITE --output=WRITE", Does: action.WriteFiles, Note: "converts text into a file"}}},
	{Names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum sum md5 xxhsum", Does: action.ReadFiles, Note: "computes checksums",
		Style: NoHarmfulFlags, Flags: "-a=TEXT --algorithm=TEXT", Operands: "READ...", Refine: textChecksum},
	{Names: "more most", Does: action.ReadFiles, Note: "shows files a page at a time", Flags: "-# -d -l -f -p -c -s -u -e -n=TEXT", Operands: "READ...", Refine: textPager},
	{Names: "less", Does: action.ReadFiles, Note: "shows files a page at a time", Style: OtherFlags,
		Flags:    "-p=TEXT -P=TEXT -x=TEXT -k=LOAD --lesskey-file=LOAD --lesskey-src=LOAD --lesskey-content=SHELL",
		Operands: "READ...", Refine: textPager,
		When: []Variant{{Flags: "-o=WRITE -O=WRITE --log-file=WRITE --LOG-FILE=WRITE", Does: action.WriteFiles, Note: "shows its input and copies it to a file"}}},
	{Names: "bat batcat", Does: action.ReadFiles, Note: "prints files", Style: OtherFlags,
		Flags:    "-l=TEXT --language=TEXT -r=TEXT --line-range=TEXT -H=TEXT --style=TEXT --theme=TEXT --color=TEXT --paging=TEXT --pager=SHELL",
		Operands: "READ..."},
	{Names: "pv", Does: action.ReadFiles, Note: "passes data on and shows progress", Style: OtherFlags,
		Flags: "-s=TEXT -L=TEXT -N=TEXT -o=WRITE --output=WRITE -P=WRITE --pidfile=WRITE -U=WRITE --store-and-forward=WRITE", Operands: "READ...", Refine: textMayWrite},
	{Names: "envsubst", Does: action.Meta, Note: "fills variables into its input", Flags: "-v --variables", Operands: "TEXT", Refine: textSubstitute},

	{Names: "seq gseq", Does: action.Meta, Note: "prints a sequence of numbers", Style: NoHarmfulFlags,
		Flags: "-f=TEXT --format=TEXT -s=TEXT --separator=TEXT", Operands: "TEXT...", Refine: textSequence},
	{Names: "expr", Does: action.Meta, Note: "works out an expression", Style: NoHarmfulFlags | FlagsFirst, Operands: "TEXT..."},
	{Names: "factor numfmt cal ncal yes jot", Does: action.Meta, Note: "prints numbers or text", Style: NoHarmfulFlags, Operands: "TEXT..."},
	{Names: "bc", Does: action.ReadFiles, Note: "works out an expression", Style: NoHarmfulFlags, Flags: "-e=TEXT -f=READ", Operands: "READ..."},
	{Names: "uuidgen", Does: action.Meta, Note: "prints a new identifier", Style: NoHarmfulFlags, Operands: "TEXT...", Prints: word.Token},
	{Names: "sleep gsleep usleep", Does: action.Meta, Note: "waits", Style: NoHarmfulFlags, Operands: "TEXT..."},
	{Names: "clear reset tput stty", Does: action.Meta, Note: "adjusts the terminal", Style: NoHarmfulFlags, Operands: "TEXT..."},
	{Names: "date gdate", Does: action.Meta, Note: "prints the date", Style: OtherFlags,
		Flags:    "-d=TEXT --date=TEXT -r=NAME --reference=LIST -f=NAME --file=READ -v=TEXT -z=TEXT -I=?TEXT --iso-8601=?TEXT --rfc-3339=TEXT -j -u --utc",
		Operands: "TEXT...", Refine: textDate,
		When: []Variant{{Flags: "-s=TEXT --set=TEXT", Does: action.Process, Traits: action.ChangesMachine, Note: "sets this machine's clock"}}},
}}

func textCat(c *Call) {
	if len(c.flags) > 0 {
		c.Prints = ""
	}
}

// textWholeLines forgets the shape of the input if lines may be cut or joined.
func textWholeLines(c *Call) {
	if c.Has("-c --bytes -s --separator") {
		c.Prints = ""
	}
}

func textCount(c *Call) {
	// A count tells no more of a credential than its size does.
	for i, touch := range c.Touches {
		if !c.Has("--files0-from") && word.Known(touch.Name) && c.Files.Place(touch.Name).Role.Has(action.Credential) {
			c.Touches[i].Access = action.List
		}
	}
	if len(c.Operands) == 0 && len(c.flags) == 1 && c.Has("-l -c -w -m -L --lines --bytes --words") {
		c.Prints = word.Token
	}
}

// textCut knows that part of a token is a token, and so is the first field of
// a line that starts with one.
func textCut(c *Call) {
	if len(c.Operands) > 0 || !filesOnlyFlags(c, "-b -c -d -f") {
		return
	}
	delimiter := cmp.Or(c.Value("-d"), "\t")
	fromStart := c.Value("-f") == "1" || strings.HasPrefix(c.Value("-b -c"), "1-") || strings.HasPrefix(c.Value("-b -c"), "-")
	if c.Stdin.Lines == word.Token && fromStart || c.Value("-f") == "1" && strings.HasPrefix(c.Stdin.Lines, word.Token+delimiter) {
		c.Prints = word.Token
	}
}

// textTranslate keeps a token a token if only white space is dropped from it.
func textTranslate(c *Call) {
	blank := len(c.Operands) == 1 && (c.Operands[0] == " " || hasField(`\n \r [:space:]`, c.Operands[0]))
	if c.Stdin.Lines == word.Token && blank && c.Has("-d") && filesOnlyFlags(c, "-d") {
		c.Prints = word.Token
	}
}

func textUnique(c *Call) {
	if c.Has("-c --count") {
		c.Prints = ""
	}
	textMayWrite(c)
}

// textMayWrite makes a reader a writer if it was given a file to write.
func textMayWrite(c *Call) {
	if c.Does == action.ReadFiles && slices.ContainsFunc(c.Touches, func(touch Touch) bool { return touch.Access.Changes() }) {
		c.Does = action.WriteFiles
	}
}

func textChecksum(c *Call) {
	if filesOnlyFlags(c, "-a --algorithm") && c.Argv[0] != "md5" {
		c.Prints = word.Token + " " + word.Any
	}
}

// textPager looks at "+command" arguments, which are typed into the pager.
func textPager(c *Call) {
	for _, operand := range c.Operands {
		if strings.HasPrefix(operand, "+") && strings.Trim(operand, "+0123456789FGg") != "" {
			c.Doubt("types commands into a pager, which can run programs")
		}
	}
}

func textSubstitute(c *Call) {
	template := c.Stdin.Text
	if len(c.Operands) > 0 {
		template = c.Operands[0]
	}
	if template == "" || !word.Known(template) {
		c.Doubt("fills in variables that cannot be seen")
	}
	for _, after := range strings.Split(template, "$")[1:] {
		after = strings.TrimPrefix(after, "{")
		name := after[:len(after)-len(strings.TrimLeft(after, wrapperNameLetters))]
		if secretVariable(name) {
			c.Is(action.ReadSecret, action.Secret, "prints a variable that holds a credential")
		}
	}
}

func textSequence(c *Call) {
	if filesOnlyFlags(c, "-w") && !slices.ContainsFunc(c.Operands, word.MayBeFlag) {
		c.Prints = word.Token
	}
}

func textDate(c *Call) {
	// BSD's -f is a format to parse with, and GNU's a file of dates.
	if file := c.Value("-f"); file != "" && !strings.Contains(file, "%") {
		c.Does = action.ReadFiles
		c.Take(Read, file)
	}
	if c.Has("-I --iso-8601") {
		c.Prints = word.Token
	}
	for _, operand := range c.Operands {
		if format, ok := strings.CutPrefix(operand, "+"); ok {
			c.Prints, c.OneLine = textDateShape(format), true
		} else if !c.Has("-j") {
			c.Is(action.Process, action.ChangesMachine, "sets this machine's clock")
		}
	}
	if len(c.Touches) > 0 {
		c.Prints = ""
	}
}

// textDateShape returns what a format prints, if all its fields are tokens.
func textDateShape(format string) string {
	literal, rest, more := strings.Cut(format, "%")
	var shape strings.Builder
	shape.WriteString(literal)
	for more {
		rest = strings.TrimLeft(rest, "-0123456789:")
		if rest == "" || !strings.Contains("YymdHIMSsNFTRjuwUVWGCaAbBZ", rest[:1]) {
			return ""
		}
		literal, rest, more = strings.Cut(rest[1:], "%")
		if !strings.HasSuffix(shape.String(), word.Token) {
			shape.WriteString(word.Token)
		}
		shape.WriteString(literal)
	}
	return shape.String()
}

// textCompare allows for diff following the links in the folders that it compares.
func textCompare(c *Call) {
	if !c.Has("--no-dereference") {
		filesFollowLinks(c)
	}
	// These print the whole of a file that only one side has.
	if c.Has("-N --new-file --unidirectional-new-file") && !c.Has("-q --brief -x --exclude -X --exclude-from") {
		c.Seeks = append(c.Seeks, "")
	}
}
