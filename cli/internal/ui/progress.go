package ui

import (
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Bar draws a part of a whole in so many columns.
func Bar(part, whole int64, columns int) Text {
	full := int(min(part, whole) * int64(columns) / max(whole, 1))
	return Good(strings.Repeat("█", full)) + Faint(strings.Repeat("░", columns-full))
}

// Percent returns a share such as "87%". Only all is 100% and only none is 0%.
func Percent(part, whole int) Text {
	switch share := (200*part + whole) / max(2*whole, 1); {
	case share == 0 && part > 0:
		return "<1%"
	case share == 100 && part < whole:
		return ">99%"
	default:
		return F("%d%%", share)
	}
}

// Size returns a number of bytes in its largest unit, such as "3.2 MB".
func Size(bytes int64) Text {
	switch {
	case bytes < 1e6:
		return F("%d kB", (bytes+999)/1e3)
	case bytes < 1e9:
		return F("%.1f MB", float64(bytes)/1e6)
	default:
		return F("%.1f GB", float64(bytes)/1e9)
	}
}

func (s *Screen) canRedraw() bool { return s.terminal && os.Getenv("TERM") != "dumb" }

// Progress shows a bar on a terminal, and nothing elsewhere. Call update with
// how much of total is done, and erase at the end.
func (s *Screen) Progress(label string, total int64) (update func(done int64), erase func()) {
	if !s.canRedraw() {
		return func(int64) {}, func() {}
	}
	var drawn time.Time
	erase = func() { s.Verbatim("\r" + ansi.EraseLineRight) }
	return func(done int64) {
		if time.Since(drawn) < 50*time.Millisecond {
			return
		}
		drawn = time.Now()
		erase()
		// The room at the end is for the ^C that a terminal echoes.
		s.write(string(Clip(F("%s%s %s %s of %s", margin, label, Bar(done, total, 24), Size(done), Size(total)), s.width-3)))
	}, erase
}
