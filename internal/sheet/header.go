package sheet

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	headerWindow = 64 << 10
	separators   = ",;\t|"
)

// A header is a line, split by one separator and compared with the wanted columns.
type header struct {
	line      int
	separator rune
	width     int      // its cells
	named     int      // its cells up to the last that is not empty
	positions []int    // of the wanted columns that it has
	missing   []string // the wanted columns that it lacks
	repeated  string   // a wanted column that it has twice
}

// readHeader consumes text up to the end of the header.
func readHeader(text *bufio.Reader, name string, columns []string) (header, error) {
	peeked, err := text.Peek(headerWindow)
	window := string(peeked)
	if err == nil {
		window = window[:strings.LastIndexByte(window, '\n')+1] // the last line may be cut
	} else if !errors.Is(err, io.EOF) {
		return header{}, fmt.Errorf("%s: %w", name, err)
	}

	h, end := bestHeader(window, columns)
	switch {
	case len(h.missing) == 0 && h.repeated == "":
		_, err = text.Discard(end)
		return h, err
	case len(h.missing) == 0:
		return h, fmt.Errorf("%s:%d: the header names the column %q twice: rename or remove one", name, h.line, h.repeated)
	}
	if cause := notCSV(string(peeked)); cause != "" {
		return h, fmt.Errorf("%s: %s", name, cause)
	}
	wanted := strings.Join(columns, ", ")
	if len(h.positions) == 0 {
		return h, fmt.Errorf("%s: found no header: start the file with a line that names the columns %s", name, wanted)
	}
	return h, fmt.Errorf("%s:%d: the header lacks %s: it must name the columns %s", name, h.line, strings.Join(h.missing, ", "), wanted)
}

// bestHeader returns the first of the lines that hold the most wanted columns,
// and the offset of its end.
func bestHeader(window string, columns []string) (best header, end int) {
	best.missing = columns
	number, offset := 0, 0
	for line := range strings.Lines(window) {
		number, offset = number+1, offset+len(line)
		for _, separator := range separators {
			if h := split(line, separator, columns); len(h.positions) > len(best.positions) {
				h.line = number
				best, end = h, offset
			}
		}
		if len(best.missing) == 0 {
			break
		}
	}
	return best, end
}

func split(line string, separator rune, columns []string) header {
	h := header{separator: separator}
	cells, err := newCSVReader(strings.NewReader(line), separator).Read()
	if err != nil {
		return h
	}
	h.width, h.named = len(cells), trim(cells)
	for _, column := range columns {
		i := indexFold(cells, column)
		if i < 0 {
			h.missing = append(h.missing, column)
			continue
		}
		h.positions = append(h.positions, i)
		if indexFold(cells[i+1:], column) >= 0 {
			h.repeated = column
		}
	}
	return h
}

// notCSV names the cause, if it is plain, when a file has no header.
func notCSV(start string) string {
	switch {
	case strings.TrimSpace(start) == "":
		return "the file is empty"
	case strings.Contains(start, "\x00"):
		return "this is a workbook, an archive or UTF-16 without a byte order mark: save it as CSV UTF-8"
	case strings.Contains(start, "\r") && !strings.Contains(start, "\r\n"):
		return "its lines end in a lone carriage return: save it as CSV UTF-8, not as Macintosh CSV"
	}
	return ""
}
