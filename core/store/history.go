package store

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"time"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const (
	countedFile  = "counted.jsonl"
	marksPerLine = 1000
)

// A PastCall is a call from an agent's history that has something to teach.
type PastCall struct {
	Project, Session, ID string
	At                   time.Time
	Result               Result
	// Subjects are as [Subject.Stored] returns them.
	Subjects []*Subject
}

// Imported says what an import added.
type Imported struct {
	// Calls is how many calls became evidence.
	Calls int `json:"calls"`
	// Refusals is how many signatures are newly refused.
	Refusals int `json:"refusals"`
}

// noteWatched records that a hook is learning from a session, so that its
// history is not learned from again.
func (t turn) noteWatched(session string) error {
	return t.appendLines(countedFile, object(nil).openVersioned().text("session", digest(session, 16)).closeLine(), false)
}

// mark leaves out the session, since a session that is forked or resumed
// repeats its parent's calls under a new ID.
func (c *PastCall) mark() string {
	identity := strconv.FormatInt(c.At.UnixMilli(), 10) + "\x00" + c.ID
	if c.ID == "" && len(c.Subjects) > 0 {
		identity += c.Subjects[0].Signature
	}
	return digest(identity, 16)
}

// Import learns from past calls, other than those of an earlier import or of a
// session that a hook has seen. Refusals are taken from all of them, since a
// hook never hears of one that ends its session.
func (s *Store) Import(calls []PastCall, teacher Teacher) (total Imported, err error) {
	byProject := make(map[string][]*PastCall)
	var projects []string
	for i := range calls {
		c := &calls[i]
		if byProject[c.Project] == nil {
			projects = append(projects, c.Project)
		}
		byProject[c.Project] = append(byProject[c.Project], c)
	}
	var counted countedSet
	// A turn for each project keeps running hooks from waiting long.
	for _, project := range projects {
		err = errors.Join(err, s.exclusively(func(t turn) error {
			return t.importProject(project, byProject[project], &counted, teacher, &total)
		}))
	}
	return total, err
}

func (t turn) importProject(project string, calls []*PastCall, counted *countedSet, teacher Teacher, total *Imported) error {
	if err := counted.refresh(t.path(countedFile)); err != nil {
		return err
	}
	for _, c := range calls {
		if counted.has[digest(c.Session, 16)] {
			counted.has[c.mark()] = true
		}
	}
	var refusals, lessons []Lesson
	var marks []string
	for _, c := range calls {
		list := &refusals
		if c.Result != Refused {
			mark := c.mark()
			if project == "" || counted.has[mark] || c.Result != Ran && c.Result != Approved {
				continue
			}
			list, marks, counted.has[mark] = &lessons, append(marks, mark), true
		}
		for _, subject := range c.Subjects {
			*list = append(*list, Lesson{Subject: subject, Session: c.Session, At: c.At, Result: c.Result})
		}
	}
	refused, err := t.refuse(project, refusals)
	if err != nil {
		return err
	}
	if total.Refusals += refused; len(marks) == 0 {
		return nil
	}

	// The marks go first: an import that is killed here has taught too little,
	// which costs a few questions, and never too much.
	var lines object
	for chunk := range slices.Chunk(marks, marksPerLine) {
		lines = lines.openVersioned().texts("calls", chunk).closeLine()
	}
	if err := t.appendLines(countedFile, lines, false); err != nil {
		return err
	}
	err = t.teach(project, teacher, func(applied []string) ([]Lesson, []string) { return lessons, applied })
	if err != nil {
		return errors.Join(err, t.dropLast(countedFile, len(lines)))
	}
	total.Calls += len(marks)
	return nil
}

// A countedSet holds the hashes in counted.jsonl.
type countedSet struct {
	has map[string]bool
	// read is how many bytes of the file they came from.
	read int
}

func (c *countedSet) refresh(path string) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	if c.has == nil {
		c.has = make(map[string]bool)
	}
	data = wholeLines(data)
	for line := range bytes.Lines(data[min(c.read, len(data)):]) {
		doc, _ := jsondoc.Parse(line)
		c.has[doc.Get("session").Text()] = true
		for mark := range doc.Get("calls").Items() {
			c.has[mark.Text()] = true
		}
	}
	c.read = len(data)
	return nil
}
