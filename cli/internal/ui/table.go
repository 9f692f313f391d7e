package ui

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// A Field is a labelled value. One with no value is not shown.
type Field struct {
	Label string
	Value Text
}

// Fields writes labelled values, which wrap beside their labels.
func (s *Screen) Fields(fields ...Field) {
	const labelWidth = 15
	for _, field := range fields {
		if field.Value != "" {
			s.hang(margin+pad(Faint(field.Label), labelWidth), field.Value)
		}
	}
}

// Table writes rows in aligned columns. The last cell of each row wraps.
func (s *Screen) Table(rows [][]Text) { s.table(rows, false) }

// List is [Screen.Table] with one line to a row: the last cell is cut short.
func (s *Screen) List(rows [][]Text) { s.table(rows, true) }

func (s *Screen) table(rows [][]Text, clip bool) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], lipgloss.Width(string(cell)))
		}
	}
	for _, row := range rows {
		prefix, last := margin, row[len(row)-1]
		for i, cell := range row[:len(row)-1] {
			if widths[i] > 0 {
				prefix += pad(cell, widths[i]+2)
			}
		}
		room := s.width - lipgloss.Width(prefix)
		if room < narrowest/2 {
			s.line(prefix)
			prefix = margin + margin
			room = s.width - len(prefix)
		}
		if clip {
			last = Clip(last, room)
		}
		s.hang(prefix, last)
	}
}

func pad(text Text, width int) string {
	return string(text) + strings.Repeat(" ", max(1, width-lipgloss.Width(string(text))))
}
