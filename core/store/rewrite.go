package store

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"leastgrant.example/leastgrant/core/jsondoc"
)

// maxApplied is how many marks of counted outcomes an envelope keeps.
const maxApplied = 2 * maxPending

// A splice replaces an extent of an envelope with one member, or with nothing.
type splice struct {
	from, to int64
	member   []byte
}

// Forget removes the evidence in a project for which unwanted returns true,
// and returns it. Refusals are never forgotten.
func (s *Store) Forget(project string, unwanted func(Evidence) bool) (forgotten []Evidence, err error) {
	if _, err := os.Stat(s.envelopePath(project)); err != nil {
		return nil, unlessAbsent(err)
	}
	err = s.exclusively(func(t turn) error {
		e, err := t.Envelope(project)
		if err != nil {
			return err
		}
		defer e.Close()
		all, err := e.All()
		if err != nil {
			return err
		}
		everything := max(e.start, e.end+1)
		splices := []splice{{from: e.start, to: everything}}
		for _, evidence := range all {
			if unwanted(evidence) {
				forgotten = append(forgotten, evidence)
			} else {
				splices = append(splices, splice{everything, everything, evidence.member()})
			}
		}
		if len(forgotten) == 0 {
			return nil
		}
		return t.rewrite(project, e, readTexts(e.applied), splices)
	})
	if err != nil {
		return nil, err
	}
	return forgotten, nil
}

// teach adds lessons to a project's envelope. choose is given the marks of the
// outcomes last counted there, and returns the lessons and the marks to keep.
// A damaged envelope is set aside, and learning starts again.
func (t turn) teach(project string, teacher Teacher, choose func(applied []string) ([]Lesson, []string)) error {
	if t.shared != nil {
		return t.shared
	}
	attempt := func() error {
		e, err := t.Envelope(project)
		if err != nil {
			return err
		}
		defer e.Close()
		lessons, applied := choose(readTexts(e.applied))
		splices, err := e.learn(lessons, teacher)
		if err != nil || len(splices) == 0 {
			return err
		}
		return t.rewrite(project, e, applied, splices)
	}
	err := attempt()
	if path := t.envelopePath(project); errors.Is(err, errCorrupt) && os.Rename(path, path+".damaged") == nil {
		return attempt()
	}
	return err
}

// learn returns the splices that add lessons to e, in the order of the file.
func (e *Envelope) learn(lessons []Lesson, teacher Teacher) ([]splice, error) {
	type group struct {
		key     []byte
		lessons []*Lesson
	}
	var groups []group
	index := make(map[string]int)
	for i := range lessons {
		lesson := &lessons[i]
		if lesson.Result != Ran && lesson.Result != Approved {
			continue
		}
		at, known := index[lesson.Signature]
		if !known {
			at = len(groups)
			index[lesson.Signature] = at
			groups = append(groups, group{key: jsondoc.AppendString(nil, lesson.Signature)})
		}
		groups[at].lessons = append(groups[at].lessons, lesson)
	}
	slices.SortFunc(groups, func(a, b group) int { return bytes.Compare(a.key, b.key) })

	splices, low := make([]splice, len(groups)), e.start
	for i, g := range groups {
		evidence, from, to, err := e.search(g.lessons[0].Signature, low)
		if err != nil {
			return nil, err
		}
		for _, lesson := range g.lessons {
			teacher(&evidence, *lesson)
		}
		splices[i], low = splice{from, to, evidence.member()}, to
	}
	return splices, nil
}

// rewrite replaces an envelope, copying the lines between splices unread. It
// closes old, since Windows cannot replace a file that is open.
func (t turn) rewrite(project string, old *Envelope, applied []string, splices []splice) error {
	return t.replace(t.envelopePath(project), func(f *file) error {
		defer old.Close()
		header := object(nil).openVersioned().text("scope", "project").text("key", projectKey(project)).
			texts("applied", applied[max(0, len(applied)-maxApplied):])
		w := envelopeWriter{to: f, pending: append(header, headerEnd...)}
		position := old.start
		for _, s := range splices {
			w.copyLines(old, position, s.from)
			if s.member != nil {
				w.startLine()
				w.pending = append(w.pending, s.member...)
			}
			position = s.to
		}
		w.copyLines(old, position, old.end+1)
		w.pending = append(w.pending, footer...)
		w.flush()
		return w.err
	})
}

// An envelopeWriter buffers lines, and keeps the first error.
type envelopeWriter struct {
	to      *file
	pending []byte
	started bool
	err     error
}

func (w *envelopeWriter) startLine() {
	if len(w.pending) >= maxLine {
		w.flush()
	}
	if w.started {
		w.pending = append(w.pending, ',')
	}
	w.pending, w.started = append(w.pending, '\n'), true
}

// copyLines copies whole lines, without what separates the last from the next.
func (w *envelopeWriter) copyLines(old *Envelope, from, to int64) {
	if to > old.end {
		to = old.end
	} else {
		to -= int64(len(separator))
	}
	if from < to {
		w.startLine()
	}
	for from < to && w.err == nil {
		used, length := len(w.pending), int(min(to-from, maxLine))
		w.pending = slices.Grow(w.pending, length)[:used+length]
		w.err = old.file.readAt(w.pending[used:], from)
		if from += int64(length); from < to {
			w.flush()
		}
	}
}

func (w *envelopeWriter) flush() {
	if w.err == nil {
		w.err = w.to.write(w.pending)
	}
	w.pending = w.pending[:0]
}
