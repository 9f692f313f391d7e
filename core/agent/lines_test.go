package agent

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"leastgrant.example/leastgrant/core"
)

func numbers(lines *Lines) (found []int64) {
	for object := range lines.Objects(`"n"`) {
		found = append(found, object.Get("n").Int())
	}
	return found
}

func TestBadLinesAreSkippedAndCounted(t *testing.T) {
	padded := func(n, size int) string {
		return `{"n":` + strconv.Itoa(n) + `,"pad":"` + strings.Repeat("x", size) + "\"}\n"
	}
	text := byteOrderMark + "{\"n\":1}\r\n\n{\"other\":0}\n{\"n\":2,\"cut\n{\"n\":{}\n" + padded(3, 1<<20) + padded(4, maxLine) + `{"n":5}`
	lines := ReadLines(newTrial(t, text).file)
	if got := numbers(lines); !slices.Equal(got, []int64{1, 3, 5}) || lines.Err != nil {
		t.Errorf("read %v, %v", got, lines.Err)
	}
	if want := (Tally{Bytes: int64(len(text)), Lines: 7, Other: 1, Damaged: 2, Huge: 1}); lines.Tally != want {
		t.Errorf("counted %+v, want %+v", lines.Tally, want)
	}
}

func TestALineBeingWrittenIsReadNextTime(t *testing.T) {
	tr := newTrial(t, "")
	var next int64
	for _, c := range []struct {
		text string
		want []int64
	}{
		{"{\"n\":1}\n{\"m\":{}", []int64{1}},
		{"{\"n\":1}\n{\"m\":{},\"n\":2}", []int64{2}},
		{"{\"n\":1}\n{\"m\":{},\"n\":2}\n", nil},
		{"{\"n\":3}\n", []int64{3}}, // the file was replaced
	} {
		tr.write(tr.file, c.text)
		lines := TailLines(tr.file, next)
		if got := numbers(lines); !slices.Equal(got, c.want) {
			t.Errorf("%q from %d: read %v", c.text, next, got)
		}
		next = lines.Next
	}
	if lines := ReadLines(os.DevNull); numbers(lines) != nil || lines.Err == nil {
		t.Error("a device was read as a transcript")
	}
}

func TestWaitingIsBoundedAndLosesNothing(t *testing.T) {
	results := map[core.Result]int{}
	waiting := Waiting{Yield: func(c Call) { results[c.Result]++ }}
	for i := range maxWaiting + 10 {
		waiting.Add(strconv.Itoa(i), Call{})
	}
	if results[core.Dropped] != 10 {
		t.Errorf("passed on %v", results)
	}
	waiting.Settle("20", core.Ran)
	waiting.Settle("20", core.Ran)
	waiting.Flush()
	if results[core.Ran] != 1 || results[core.Dropped] != maxWaiting+9 {
		t.Errorf("passed on %v", results)
	}
}
