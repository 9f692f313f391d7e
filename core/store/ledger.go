package store

import (
	"bytes"
	"iter"
	"os"
	"time"

	"leastgrant.example/leastgrant/core/action"
	"leastgrant.example/leastgrant/core/jsondoc"
)

const (
	ledgerFile = "ledger.jsonl"
	maxReasons = 16
	// clockSlack is how many lines in a row must be older than a filter's
	// Since before the rest are taken to be. A few may only mean that the
	// clock was wrong for a while.
	clockSlack = 10000
)

// An Entry is one line of the ledger: one decision. Signature, Capability,
// Blast and Note are those of the action that decided. The JSON tags are for
// output; in the file, times are milliseconds since 1970.
type Entry struct {
	At         time.Time         `json:"at"`
	Agent      string            `json:"agent"`
	Session    string            `json:"sessionId"`
	CallID     string            `json:"callId,omitempty"`
	Project    string            `json:"project"`
	Tool       string            `json:"tool"`
	Display    string            `json:"display"`
	Signature  string            `json:"signature"`
	Capability action.Capability `json:"capability"`
	Blast      action.Blast      `json:"blast"`
	Note       string            `json:"note,omitempty"`
	Understood bool              `json:"understood"`
	// Decision, Ground and Response hold the values of core's types of those names.
	Decision string `json:"decision"`
	Ground   string `json:"ground,omitempty"`
	Response string `json:"response"`
	// Reasons are codes, the deciding one first, and Detail is that one's.
	Reasons []string `json:"reasons"`
	Detail  string   `json:"detail,omitempty"`
	// Bundles are those that would cover the action that decided.
	Bundles []string `json:"bundles,omitempty"`
	// By names whatever overruled the engine, if anything did.
	By       string `json:"by,omitempty"`
	Confined bool   `json:"confined,omitempty"`
	Mode     string `json:"agentMode"`
	// Millis is how long the decision took.
	Millis float64 `json:"ms"`
}

func (e *Entry) line() []byte {
	o := make(object, 0, 1024).openVersioned().time("at", e.At).
		text("agent", clip(e.Agent, maxName)).
		text("sessionId", identifier(e.Session, maxName)).
		textIfAny("callId", identifier(e.CallID, maxName)).
		text("project", projectKey(e.Project)).
		text("tool", clip(e.Tool, maxName)).
		text("display", clip(e.Display, maxDisplay)).
		text("signature", Key(e.Signature)).
		text("capability", clip(string(e.Capability), maxName)).
		blast("blast", e.Blast).
		textIfAny("note", clip(e.Note, maxDetail)).
		bool("understood", e.Understood).
		text("decision", e.Decision).textIfAny("ground", e.Ground).text("response", e.Response).
		texts("reasons", e.Reasons[:min(len(e.Reasons), maxReasons)]).
		textIfAny("detail", clip(e.Detail, maxDetail))
	if len(e.Bundles) > 0 {
		o = o.texts("bundles", e.Bundles)
	}
	return o.textIfAny("by", clip(e.By, maxName)).flag("confined", e.Confined).
		text("agentMode", clip(e.Mode, maxName)).float("ms", e.Millis).closeLine()
}

func readEntry(line []byte) (e Entry, ok bool) {
	doc, err := jsondoc.Parse(line)
	if err != nil {
		return e, false
	}
	for key, v := range doc.Members() {
		switch key {
		case "v":
			ok = v.Int() == version
		case "at":
			e.At = readTime(v)
		case "agent":
			e.Agent = v.Text()
		case "sessionId":
			e.Session = v.Text()
		case "callId":
			e.CallID = v.Text()
		case "project":
			e.Project = v.Text()
		case "tool":
			e.Tool = v.Text()
		case "display":
			e.Display = v.Text()
		case "signature":
			e.Signature = v.Text()
		case "capability":
			e.Capability = action.Capability(v.Text())
		case "blast":
			e.Blast = readBlast(v)
		case "note":
			e.Note = v.Text()
		case "understood":
			e.Understood = v.Bool()
		case "decision":
			e.Decision = v.Text()
		case "ground":
			e.Ground = v.Text()
		case "response":
			e.Response = v.Text()
		case "reasons":
			e.Reasons = readTexts(v)
		case "detail":
			e.Detail = v.Text()
		case "bundles":
			e.Bundles = readTexts(v)
		case "by":
			e.By = v.Text()
		case "confined":
			e.Confined = v.Bool()
		case "agentMode":
			e.Mode = v.Text()
		case "ms":
			e.Millis = v.Float()
		}
	}
	return e, ok
}

// A Filter picks entries of the ledger. Its zero value picks all.
type Filter struct {
	Project string
	Agent   string
	Since   time.Time
	// Asked leaves out the calls whose decision was allow.
	Asked bool
}

// Ledger yields the entries that match, newest first, skipping lines that it
// cannot read. It reads only as far back as it is asked to, in constant
// memory, and parses only the lines that match. An error is the last item.
func (s *Store) Ledger(filter Filter) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		err := s.scanLedger(filter, func(line []byte) bool {
			entry, ok := readEntry(line)
			return !ok || yield(entry, nil)
		})
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

// Totals counts calls by what the agent was told.
type Totals struct {
	Allowed    int `json:"allowed"`
	Asked      int `json:"asked"`
	Denied     int `json:"denied"`
	StoodAside int `json:"stoodAside"`
}

// Totals counts the entries that match, much faster than [Store.Ledger] yields them.
func (s *Store) Totals(filter Filter) (Totals, error) {
	var totals Totals
	err := s.scanLedger(filter, func(line []byte) bool {
		switch string(rawMember(line, `response":"`, '"')) {
		case "allow":
			totals.Allowed++
		case "ask":
			totals.Asked++
		case "deny":
			totals.Denied++
		case "stand-aside":
			totals.StoodAside++
		}
		return true
	})
	return totals, err
}

// scanLedger matches by bytes, which is exact because a quote inside a value
// is always escaped.
func (s *Store) scanLedger(filter Filter, visit func(line []byte) bool) error {
	f, err := openFile(s.path(ledgerFile), os.O_RDONLY)
	if err != nil {
		return unlessAbsent(err)
	}
	defer f.close()
	// Searches leave out the opening quote, the commonest byte of a line.
	project, agent := member("project", projectKey(filter.Project))[1:], member("agent", filter.Agent)[1:]
	older := 0
	return f.linesBackwards(func(line []byte) bool {
		if !filter.Since.IsZero() {
			var at int64
			for _, digit := range rawMember(line, `at":`, ',') {
				at = 10*at + int64(digit-'0')
			}
			if at < filter.Since.UnixMilli() {
				older++
				return older < clockSlack
			}
			older = 0
		}
		if filter.Project != "" && !bytes.Contains(line, project) || filter.Agent != "" && !bytes.Contains(line, agent) ||
			filter.Asked && bytes.Contains(line, []byte(`decision":"allow"`)) {
			return true
		}
		return visit(line)
	})
}

func rawMember(line []byte, start string, end byte) []byte {
	_, rest, _ := bytes.Cut(line, []byte(start))
	return rest[:max(0, bytes.IndexByte(rest, end))]
}

// linesBackwards visits complete lines, last first. It may drop the start of
// one that is longer than maxLine.
func (f *file) linesBackwards(visit func(line []byte) bool) error {
	buffer := make([]byte, min(f.size, 4*maxLine))
	var lines [][]byte
	for end := f.size; end > 0; {
		start := max(0, end-int64(len(buffer)))
		block := buffer[:end-start]
		if err := f.readAt(block, start); err != nil {
			return err
		}
		// The block's first line may have begun earlier: leave it to the next.
		if first := bytes.IndexByte(block, '\n') + 1; start > 0 && first < len(block) {
			block, start = block[first:], start+int64(first)
		}
		lines = lines[:0]
		for line := range bytes.Lines(block) {
			lines = append(lines, line)
		}
		for i := len(lines) - 1; i >= 0; i-- {
			if !visit(lines[i]) {
				return nil
			}
		}
		end = start
	}
	return nil
}
