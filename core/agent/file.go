package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	maxSettings   = 16 << 20
)

func readFile(file string) (text []byte, exists bool, err error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, nil
	case err != nil:
		return nil, false, err
	case !info.Mode().IsRegular():
		return nil, true, fmt.Errorf("%s is not a regular file", file)
	case info.Size() > maxSettings:
		return nil, true, fmt.Errorf("%s is larger than 16 MB", file)
	}
	text, err = os.ReadFile(file)
	return text, true, err
}

// Glob returns the paths under dir that match a pattern with forward slashes.
// Unlike with [filepath.Glob], the name of dir may hold any character.
func Glob(dir, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	return paths
}

func isBlank(text []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark)))) == 0
}

// parseSettings accepts comments but no trailing comma: an agent that trips
// over one ignores the whole file, and the hook would be silently off.
func parseSettings(file string, text []byte) (jsondoc.Value, error) {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return jsondoc.Value{}, fmt.Errorf("%s is saved as UTF-16, and must be UTF-8", file)
	}
	settings, err := jsondoc.ParseLoose(text)
	if err == nil {
		_, err = jsondoc.Parse(withoutComments(text))
	}
	if err != nil {
		return jsondoc.Value{}, fmt.Errorf("%s does not parse: %w", file, err)
	}
	if settings.Kind() != jsondoc.Object {
		return jsondoc.Value{}, fmt.Errorf("%s does not hold a JSON object", file)
	}
	return settings, nil
}

// withoutComments turns the comments of valid JSON into spaces, so that
// positions stay the same.
func withoutComments(text []byte) []byte {
	text = bytes.Clone(text)
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && text[i] == '/' && i+1 < len(text):
			closer := "\n"
			if text[i+1] == '*' {
				closer = "*/"
			}
			end := len(text)
			if n := bytes.Index(text[i+2:], []byte(closer)); n >= 0 {
				end = i + 2 + n + len(closer)
			}
			for ; i < end; i++ {
				if text[i] != '\n' {
					text[i] = ' '
				}
			}
			i--
		}
	}
	return text
}

// followLinks returns the file that a path leads to, which need not exist yet.
func followLinks(file string) (string, error) {
	for range 40 {
		target, err := os.Readlink(file)
		if err != nil {
			return file, nil //nolint:nilerr // not a link, so this is the file
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(file))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		file = target
	}
	return "", fmt.Errorf("%s is a loop of symbolic links", file)
}

// replaceFile writes a file whole or not at all. A link stays a link, and the
// file keeps its mode.
func replaceFile(file string, text []byte) error {
	file, err := followLinks(file)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(file); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", file)
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".leastgrant-*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	_, err = temp.Write(text)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), file)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}
