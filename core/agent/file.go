package agent

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"leastgrant.example/leastgrant/core/jsondoc"
)

const byteOrderMark = "\xef\xbb\xbf"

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
