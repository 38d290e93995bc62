package tabular

import (
	"bufio"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	headerWindow = 64 << 10
	headerLines  = 200
	separators   = ",;\t|"
)

// A line is a candidate for the header, split by one separator.
type line struct {
	number    int
	end       int // its offset in the file
	above     int // the lines with text before it
	separator rune
	cells     []string
	used      int // its cells up to the last that is not empty
	filled    int // its cells that are not empty
	matches   int // the likely columns that it names
}

var (
	// Excel takes the separator from such a first line.
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\r\n\x00\x{fffd}])"?[,;\t]*\r?\n`)
	jsonArray     = regexp.MustCompile(`^\s*\[\s*[{\]]`)
	jsonBelow     = regexp.MustCompile(`^\s*.*\n\s*\{\s*"`)
)

// findHeader returns the first of the lines that name the most likely columns, unless the line that
// has the shape of a header comes before it and names one too: then the other is data.
func findHeader(start string, likely []string) (line, error) {
	if cause := notCSV(start); cause != "" {
		return line{}, errors.New(cause)
	}
	if len(start) == headerWindow {
		start = start[:strings.LastIndexByte(start, '\n')+1] // the last line may be cut
	}
	candidates, skip := separators, 0
	if match := separatorLine.FindStringSubmatch(start); match != nil {
		candidates, skip = match[1], 1
	}
	var named, shaped line
	support := -1
	for _, separator := range candidates {
		lines := splitLines(start, skip, separator, likely)
		for _, l := range lines {
			if l.matches > named.matches || l.matches == named.matches && l.number < named.number {
				named = l
			}
		}
		if l, n := byShape(lines); n > support || n == support && len(l.cells) > len(shaped.cells) {
			shaped, support = l, n
		}
	}
	switch {
	case shaped.matches > 0 && shaped.filled > 1 && shaped.number < named.number:
		return shaped, nil
	case named.matches > 0:
		return named, nil
	case shaped.filled > 0 && !shaped.isData():
		return shaped, nil
	case likely != nil:
		return line{}, fmt.Errorf("found no header: start the file with a line that names the columns %s", strings.Join(likely, ", "))
	}
	return line{}, errors.New("found no header: start the file with a line that names the columns")
}

func (l line) isData() bool {
	first := l.cells[slices.IndexFunc(l.cells, func(cell string) bool { return cell != "" })]
	_, err := Spelling{}.Number(first)
	return err == nil || errors.Is(err, ErrAmbiguous)
}

// splitLines returns the first lines that are not blank, each split by itself.
func splitLines(start string, skip int, separator rune, likely []string) (lines []line) {
	number, end := 0, 0
	buffer := bufio.NewReader(nil)
	for text := range strings.Lines(start) {
		if number, end = number+1, end+len(text); number <= skip {
			continue
		}
		buffer.Reset(strings.NewReader(text))
		cells, err := newCSVReader(buffer, separator).Read()
		if err != nil && strings.TrimSpace(text) != "" {
			cells = []string{text}
		}
		l := line{number: number, end: end, above: len(lines), separator: separator, cells: cells, used: trim(cells)}
		if l.used == 0 {
			continue
		}
		l.count(likely)
		if lines = append(lines, l); len(lines) == headerLines {
			break
		}
	}
	return lines
}

func (l *line) count(likely []string) {
	names := map[string]bool{}
	for _, cell := range l.cells {
		if cell != "" {
			l.filled++
			names[Fold(cell)] = true
		}
	}
	for _, name := range likely {
		if names[Fold(name)] {
			l.matches++
		}
	}
}

// byShape returns the first line that is as wide as most and nearly as full as any, and how many lines
// have its width. A file of one column has no such support.
func byShape(lines []line) (header line, support int) {
	widths, fullest, width := map[int]int{}, 0, 1
	for _, l := range lines {
		if n := len(l.cells); n > 1 {
			if widths[n]++; widths[n] > support || widths[n] == support && n > width {
				width, support = n, widths[n]
			}
		}
	}
	if support == 0 || support == 1 && len(lines) > 2 && len(lines[len(lines)-1].cells) == 1 {
		width, support = 1, 0
	}
	for _, l := range lines {
		if len(l.cells) == width {
			fullest = max(fullest, l.filled)
		}
	}
	for _, l := range lines {
		// A header may be wider than its rows by a separator at its end, or narrower by theirs.
		if (len(l.cells) == width || l.filled == fullest) && 2*l.filled > fullest {
			return l, support
		}
	}
	return line{}, 0
}

// notCSV names the cause, if it is plain, when a file cannot be CSV.
func notCSV(start string) string {
	first, _, _ := strings.Cut(start, "\n")
	switch {
	case strings.TrimSpace(start) == "":
		return "the file is empty"
	case strings.Contains(first, "\x00") || strings.HasPrefix(start, "\x1f\x8b"):
		return "this is a workbook, an archive or UTF-16 without a byte order mark: save it as CSV UTF-8"
	case strings.Contains(strings.TrimRight(first, "\r"), "\r"):
		return "its lines end in a lone carriage return: save it as CSV UTF-8, not as Macintosh CSV"
	case jsonArray.MatchString(start):
		return "this is one JSON array: write an object a line, as jq -c '.[]' does"
	case jsonBelow.MatchString(start):
		return "this is JSON Lines under a line that is not an object: remove that line"
	}
	return ""
}
