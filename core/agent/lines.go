package agent

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const (
	maxLine = 16 << 20
	// maxBacklog bounds what a hook reads of a long session that it has not
	// seen before. What it looks for is at the end.
	maxBacklog = 32 << 20
)

// A Tally counts what was found in a transcript.
type Tally struct {
	Bytes int64 `json:"bytes"`
	Lines int   `json:"lines"`
	// Other counts lines that are about something else, or of an unknown type.
	Other int `json:"other"`
	// Damaged counts lines that are cut off or are not JSON.
	Damaged int `json:"damaged"`
	// Huge counts lines over 16 MB.
	Huge int `json:"huge"`
}

// Lines reads a file that has one JSON object on each line, in bounded memory.
type Lines struct {
	Tally
	// Next is the offset from which to go on later. It does not pass a line
	// that is still being written.
	Next int64
	// Err is the error that ended the reading, if any.
	Err error

	file string
	tail bool
}

// ReadLines returns a reader of the whole file.
func ReadLines(file string) *Lines { return &Lines{file: file} }

// TailLines returns a reader of at most the last 32 MB after the offset from.
// If the file has become shorter than that offset, it is read anew.
func TailLines(file string, from int64) *Lines {
	return &Lines{file: file, Next: from, tail: true}
}

// Objects yields the lines that contain one of the markers; only those are
// parsed. A value is valid until the next is yielded.
func (l *Lines) Objects(markers ...string) iter.Seq[jsondoc.Value] {
	wanted := make([][]byte, len(markers))
	for i, marker := range markers {
		wanted[i] = []byte(marker)
	}
	return func(yield func(jsondoc.Value) bool) {
		file, size, err := l.open()
		if err != nil {
			l.Err = err
			return
		}
		defer file.Close()
		reader := bufio.NewReaderSize(file, int(min(size+1, 256<<10)))
		var long []byte
		for err == nil {
			var line []byte
			var length int64
			line, length, err = readLine(reader, &long)
			value, sound := l.sort(line, length, wanted)
			l.Bytes += length
			if err == nil || sound {
				l.Next += length
			}
			if value.Kind() == jsondoc.Object && !yield(value) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			l.Err = err
		}
	}
}

// open returns the file at the offset to read from, and how much is left.
func (l *Lines) open() (*os.File, int64, error) {
	// Opening a named pipe would wait for ever.
	info, err := os.Stat(l.file)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", l.file)
	}
	if l.Next > info.Size() || l.Next < 0 {
		l.Next = 0
	}
	if l.tail {
		l.Next = max(l.Next, info.Size()-maxBacklog)
	}
	file, err := os.Open(l.file)
	if err != nil {
		return nil, 0, err
	}
	if _, err := file.Seek(l.Next, io.SeekStart); err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size() - l.Next, nil
}

// readLine returns a line and its length. The text of a huge line is not kept.
func readLine(reader *bufio.Reader, long *[]byte) (line []byte, length int64, err error) {
	*long = (*long)[:0]
	for {
		line, err = reader.ReadSlice('\n')
		length += int64(len(line))
		more := errors.Is(err, bufio.ErrBufferFull)
		if !more && len(*long) == 0 {
			return line, length, err
		}
		if length <= maxLine {
			*long = append(*long, line...)
		}
		if !more {
			return *long, length, err
		}
	}
}

// sort counts a line, and parses it if it is wanted. It is sound if it parsed.
func (l *Lines) sort(line []byte, length int64, markers [][]byte) (value jsondoc.Value, sound bool) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
	if len(line) == 0 {
		return value, false
	}
	l.Lines++
	switch {
	case length > maxLine:
		l.Huge++
	case line[0] != '{' || line[len(line)-1] != '}':
		l.Damaged++
	case !slices.ContainsFunc(markers, func(marker []byte) bool { return bytes.Contains(line, marker) }):
		l.Other++
	default:
		if value, err := jsondoc.Parse(line); err == nil {
			return value, true
		}
		l.Damaged++
	}
	return value, false
}
