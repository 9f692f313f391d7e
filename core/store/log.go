package store

import (
	"errors"
	"os"
	"strings"
	"time"
)

const (
	logFile = "leastgrant.log"
	// maxLog is the size at which the log takes the place of its predecessor.
	maxLog = 256 << 10
)

// Log adds a line to the log.
func (s *Store) Log(at time.Time, message string) error {
	line := at.UTC().Format(time.RFC3339) + " " + strings.ReplaceAll(clip(message, maxDisplay), "\n", " ") + "\n"
	return s.write(func(t turn) error {
		path := t.path(logFile)
		info, err := os.Lstat(path)
		switch {
		case err != nil:
		case !info.Mode().IsRegular():
			// A message holds the agent's text, and a link could send it anywhere.
			return pathError("open", path, errors.New("not a regular file"))
		case info.Size() >= maxLog && t.shared == nil:
			if err := os.Rename(path, path+".old"); err != nil {
				return err
			}
		}
		return t.appendLines(logFile, []byte(line), false)
	})
}
