package jsondoc

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func decode(v Value) any {
	switch v.Kind() {
	case Object:
		members := map[string]any{}
		for key := range v.Members() {
			members[key] = decode(v.Get(key))
		}
		return members
	case Array:
		items := []any{}
		for item := range v.Items() {
			items = append(items, decode(item))
		}
		return items
	case String:
		return v.Text()
	case Number:
		return v.Float()
	case Bool:
		return v.Bool()
	default:
		return nil
	}
}

const sample = `{"a":[1,-2.5e3,true,false,null,{},[]],"b\u0041":"x\n\"\\\ud83d\ude00\ud83d é // long enough text\\","a":{"A":0,"a":""}}`

func agreesWithStandardLibrary(t *testing.T, data []byte) {
	if loose, err := ParseLoose(data); err == nil {
		decode(loose)
	}
	v, err := Parse(data)
	if (err == nil) != json.Valid([]byte(strings.TrimPrefix(string(data), byteOrderMark))) {
		t.Fatalf("Parse(%q) gave %v, and encoding/json disagrees", data, err)
	}
	var want any
	if err == nil && utf8.Valid(data) && json.Unmarshal(data, &want) == nil && !reflect.DeepEqual(decode(v), want) {
		t.Fatalf("Parse(%q) = %#v, want %#v", data, decode(v), want)
	}
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	const alphabet = "{}[]\",:\\/*u0e-. \n\x00\x1f\x80\xa2\xdc"
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		data := []byte(sample)
		for range random.IntN(3) {
			data[random.IntN(len(data))] = alphabet[random.IntN(len(alphabet))]
		}
		agreesWithStandardLibrary(t, data[:min(len(data), random.IntN(8*len(data)))])
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(agreesWithStandardLibrary)
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "line 1, column 1: expected a value, but the text ends",
		"{\n \"é\": 1\n \"b\": 2}": `line 3, column 2: expected a comma or }, found '"'`,
		"{'a': 1}":                 `line 1, column 2: expected a key in double quotes, found '\''`,
		`["C:\Users"]`:             `line 1, column 6: expected an escape (a backslash is written \\), found 'U'`,
		"[\"a\n]":                  "line 1, column 4: expected a closing quote, but the line ends",
		"[1 /* ]":                  "line 1, column 4: this comment is never closed",
		"\xff\xfe{\x00}\x00":       "line 1, column 1: the text is UTF-16; save it as UTF-8",
		"{} {}":                    "line 1, column 4: expected nothing more, found '{'",
	} {
		if _, err := ParseLoose([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("ParseLoose(%q) gave %v, want %s", text, err, want)
		}
	}
	if _, err := Parse([]byte(strings.Repeat("[", 1<<20))); err == nil || !strings.HasSuffix(err.Error(), "nested too deeply") {
		t.Errorf("deep nesting gave %v", err)
	}
}

func TestAppendStringRoundTrips(t *testing.T) {
	const text = "a\"\\\n\x00\x7f<é😀\u2028"
	var got string
	if err := json.Unmarshal(AppendString(nil, text), &got); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
}

func mustParse(t *testing.T, data []byte) Value {
	t.Helper()
	v, err := ParseLoose(data)
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return v
}

func TestSetMatchesTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"{}\n":                             "{\n  \"k\": [\n    1\n  ]\n}\n",
		`{"a":0}`:                          `{"a":0,"k":[1]}`,
		`{"a": 0}`:                         `{"a": 0, "k": [1]}`,
		`{"k":0}`:                          `{"k":[1]}`,
		"{\r\n\t\"a\": 0 // why\r\n}":      "{\r\n\t\"a\": 0, // why\r\n\t\"k\": [\r\n\t\t1\r\n\t]\r\n}",
		byteOrderMark + "{\n \"a\": 0,\n}": byteOrderMark + "{\n \"a\": 0,\n \"k\": [\n  1\n ],\n}",
	} {
		if got, err := mustParse(t, []byte(before)).Set("k", []byte("[1]")); err != nil || string(got) != want {
			t.Errorf("Set on %q = %q, %v; want %q", before, got, err, want)
		}
	}
}

// Objects are generated with every sort of gap between their tokens.
func TestSplicing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	gaps := []string{"", "", " ", "\n", "\n  ", "\n\n\t", " \n", " // c\n", "\n  // c\n  ", " /* c */ ", "/* c\n*/"}
	gap := func() string { return gaps[random.IntN(len(gaps))] }
	for range 20000 {
		keys, text := "abc"[:random.IntN(4)], ""
		for i, key := range keys {
			text += gap() + `"` + string(key) + `":` + gap() + "1"
			if i < len(keys)-1 || random.IntN(3) == 0 {
				text += gap() + ","
			}
		}
		text = `{` + gap() + `"o": {` + text + gap() + "}}" + gap()
		if random.IntN(2) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		object := mustParse(t, []byte(text)).Get("o")

		added, err := object.Set("new", []byte(`{"x":[1]}`))
		grown := mustParse(t, added).Get("o")
		if err != nil || grown.Len() != len(keys)+1 || grown.Get("new", "x").Len() != 1 {
			t.Fatalf("Set on %q = %q, %v", text, added, err)
		}
		if back := grown.Remove("new"); string(back) != text {
			t.Fatalf("%q became %q and then %q", text, added, back)
		}
		for _, key := range keys {
			removed := object.Remove(string(key))
			if left := mustParse(t, removed).Get("o"); left.Len() != len(keys)-1 || left.Get(string(key)).Kind() != Missing {
				t.Fatalf("Remove(%c) on %q = %q", key, text, removed)
			}
		}
	}
}

func TestItemsAreAddedAndRemoved(t *testing.T) {
	added, err := mustParse(t, []byte("[\n  1, // one\n  2,\n  1\n]")).Append([]byte("3"))
	if err != nil {
		t.Fatal(err)
	}
	got := mustParse(t, added).RemoveItems(func(item Value) bool { return item.Int() == 1 })
	if want := "[\n  // one\n  2,\n  3\n]"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := mustParse(t, []byte("{}")).Append([]byte("1")); err == nil {
		t.Error("an item was appended to an object")
	}
}

func BenchmarkSkimTranscriptLine(b *testing.B) {
	output := strings.Repeat(`\tif err := run(\"name\"); err != nil { // a line of a tool's output\n`, 60)
	line := []byte(`{"parentUuid":"0b0e6e0c","message":{"role":"user","content":[{"type":"tool_result","content":"` + output + `"}]},"type":"user"}`)
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if v, _ := Parse(line); v.Get("type").Text() != "user" {
			b.Fatal("wrong type")
		}
	}
}
