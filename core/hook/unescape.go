package hook

import (
	"strconv"
	"strings"
)

// Unescape decodes each %XX in a path or a file URL, and leaves any other
// percent sign as it is. A hook may not link net/url.
func Unescape(path string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(path, "%")
		if plain.WriteString(before); !found {
			return plain.String()
		}
		path = after
		if code, err := strconv.ParseUint(after[:min(2, len(after))], 16, 8); err == nil && len(after) >= 2 {
			plain.WriteByte(byte(code))
			path = after[2:]
		} else {
			plain.WriteByte('%')
		}
	}
}
