package store

import (
	"bytes"
	"time"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const denialsFile = "denials.jsonl"

// Refusals returns when each signature that a person has refused in a project
// was first refused, by its [Key]. Lines that cannot be read are skipped.
func (s *Store) Refusals(project string) (map[string]time.Time, error) {
	data, err := readFile(s.path(denialsFile))
	if err != nil || len(data) == 0 {
		return nil, err
	}
	refusals, key := make(map[string]time.Time), projectKey(project)
	for line := range bytes.Lines(data) {
		doc, err := jsondoc.Parse(line)
		if err != nil || doc.Get("key").Text() != key {
			continue
		}
		signature := doc.Get("signature").Text()
		if _, known := refusals[signature]; !known {
			refusals[signature] = readTime(doc.Get("at"))
		}
	}
	return refusals, nil
}

// refuse records the refusals among one project's lessons, each signature
// once, and returns how many were new.
func (t turn) refuse(project string, lessons []Lesson) (added int, err error) {
	var known map[string]time.Time
	var lines object
	for _, lesson := range lessons {
		if lesson.Result != Refused {
			continue
		}
		if known == nil {
			if known, err = t.Refusals(project); err != nil {
				return 0, err
			}
			if known == nil {
				known = make(map[string]time.Time)
			}
		}
		signature := Key(lesson.Signature)
		if _, refused := known[signature]; !refused {
			known[signature] = lesson.At
			added++
			lines = lines.openVersioned().text("scope", "project").text("key", projectKey(project)).
				text("signature", signature).time("at", lesson.At).closeLine()
		}
	}
	if added == 0 {
		return 0, nil
	}
	return added, t.appendLines(denialsFile, lines, true)
}
