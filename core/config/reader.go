package config

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"leastgrant.example/leastgrant/core/internal/textfile"
	"leastgrant.example/leastgrant/core/jsondoc"
	"leastgrant.example/leastgrant/core/redact"
)

const maxWarnings = 50

// A reader takes values from one file, and notes what is wrong with them.
type reader struct {
	file     string
	text     []byte
	exists   bool
	problem  string
	warnings []string
}

// open parses the file. One that is absent or blank gives a missing value.
func (r *reader) open() jsondoc.Value {
	var err error
	if r.text, r.exists, err = textfile.Read(r.file); err != nil {
		r.problem = err.Error()
	}
	if err != nil || jsondoc.IsBlank(r.text) {
		return jsondoc.Value{}
	}
	doc, err := jsondoc.ParseLoose(r.text)
	if err != nil {
		r.problem = r.file + ", " + err.Error()
	}
	if !r.must(jsondoc.Object, "the file", doc) {
		return jsondoc.Value{}
	}
	return doc
}

func (r *reader) at(v jsondoc.Value, message string) string {
	return r.file + ", line " + strconv.Itoa(v.Line()) + ": " + message
}

func (r *reader) warn(v jsondoc.Value, message string) {
	if len(r.warnings) < maxWarnings {
		r.warnings = append(r.warnings, r.at(v, message))
	}
}

func isSet(v jsondoc.Value) bool { return v.Kind() != jsondoc.Missing && v.Kind() != jsondoc.Null }

// is reports whether v is of the given kind, and warns if it is of another.
func (r *reader) is(kind jsondoc.Kind, what string, v jsondoc.Value) bool {
	if v.Kind() != kind && isSet(v) {
		r.warn(v, what+" must be "+kind.String()+", and is "+v.Kind().String())
	}
	return v.Kind() == kind
}

// must is is for values that hold restrictions, which cannot be skipped safely.
func (r *reader) must(kind jsondoc.Kind, what string, v jsondoc.Value) bool {
	if v.Kind() != kind && isSet(v) && r.problem == "" {
		r.problem = r.at(v, what+" must be "+kind.String()+", and is "+v.Kind().String())
	}
	return v.Kind() == kind
}

// members yields the members of an object that are set and whose keys are
// among the space-separated known ones, and warns about other keys.
func (r *reader) members(object jsondoc.Value, what, known string) iter.Seq2[string, jsondoc.Value] {
	return func(yield func(string, jsondoc.Value) bool) {
		r.is(jsondoc.Object, what, object)
		seen := make([]string, 0, 16)
		for key, v := range object.Members() {
			switch {
			case !hasField(known, key):
				r.warn(v, "unknown key "+quote(key)+suggest(key, known))
				continue
			case slices.Contains(seen, key):
				r.warn(v, quote(key)+" is given twice, and only the last counts")
			default:
				seen = append(seen, key)
			}
			if isSet(v) && !yield(key, v) {
				return
			}
		}
	}
}

// choice reads one of the space-separated known words, in any letter case.
func (r *reader) choice(what string, v jsondoc.Value, known, otherwise string) (string, bool) {
	name := strings.ToLower(strings.TrimSpace(v.Text()))
	if hasField(known, name) {
		return name, true
	}
	if v.Kind() != jsondoc.String {
		name = string(v.Raw())
	}
	r.warn(v, "unknown "+what+" "+quote(name)+suggest(name, known)+"; "+otherwise)
	return "", false
}

// number reads a number, and brings it within bounds.
func (r *reader) number(key string, v jsondoc.Value, low, high, otherwise float64) float64 {
	if !r.is(jsondoc.Number, key, v) {
		return otherwise
	}
	n := v.Float()
	if n < low || n > high {
		format := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
		// Too high a minimum is read as the strictest, and too high a maximum is not.
		if n = min(max(n, low), high); key == "maxTier" || key == "trustLevel" {
			n = min(n, otherwise)
		}
		r.warn(v, key+" must be from "+format(low)+" to "+format(high)+"; using "+format(n))
	}
	return n
}

func hasField(fields, word string) bool {
	for field := range strings.SplitSeq(fields, " ") {
		if field == word {
			return true
		}
	}
	return false
}

func quote(s string) string {
	s = redact.Text(s[:min(len(s), 1024)])
	return strconv.Quote(s[:min(len(s), 80)])
}

// suggest names the known word that is nearest to a wrong one.
func suggest(wrong, known string) string {
	return " (the nearest is " + strconv.Quote(Nearest(wrong, strings.Fields(known))) + ")"
}

// Nearest returns the choice that takes the fewest edits to reach from word.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word[:min(len(word), 64)])
	nearest, least := "", 0
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		edits := distance(word, lower)
		if len(word) > 2 && (strings.HasPrefix(lower, word) || strings.HasPrefix(word, lower)) {
			edits = min(edits, 2)
		}
		if nearest == "" || edits < least {
			nearest, least = choice, edits
		}
	}
	return nearest
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
