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
	headerWindow = 64 << 10 // the header must lie within this many bytes
	headerLines  = 200      // and within this many lines that are not blank

	// Of two separators that fit equally well, the later wins, since cells hold commas more often than the others.
	// A file that none fits has the first.
	separators = ",;\t|"
)

// A candidate is a line that may be the header, split by one separator.
type candidate struct {
	number    int // 0 for the names of --columns
	lastLine  int // differs from number if a quoted cell holds a line break
	end       int // the offset in the file at which that line ends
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
	jsonBelow     = regexp.MustCompile(`^\s*.*\n\s*(\[\s*)?\{\s*"`)
)

// findHeader returns the first of the lines that name the most likely columns. However, if an earlier
// line has the width of a header and also names a likely column, that line is the header and the later
// one is data. If no line names a likely column, width alone decides.
func findHeader(start string, o Options) (candidate, error) {
	if cause := notCSV(start); cause != "" {
		return candidate{}, errors.New(cause)
	}
	if len(start) == headerWindow {
		start = start[:strings.LastIndexByte(start, '\n')+1] // the last line may be cut
	}
	if o.Columns != "" {
		return givenHeader(start, o.Format), nil
	}
	byName, byWidth := bestCandidates(start, o)
	switch {
	case byWidth.matches > 0 && byWidth.filled > 1 && byWidth.number < byName.number:
		return byWidth, nil
	case byName.matches > 0:
		return byName, nil
	case byWidth.filled > 0 && !byWidth.isData():
		return byWidth, nil
	case o.Likely != nil:
		return candidate{}, fmt.Errorf("found no header: start the file with a line that names the columns %s, or name them with --columns", strings.Join(o.Likely, ", "))
	}
	return candidate{}, errors.New("found no header: start the file with a line that names the columns, or name them with --columns")
}

// separatorsOf returns the separators that a file may have, and its first line if that declares one.
func separatorsOf(start string) (possible, declaration string) {
	if match := separatorLine.FindStringSubmatch(start); match != nil {
		return match[1], match[0]
	}
	return separators, ""
}

// bestCandidates tries each separator. It returns the line that names the most likely columns, and the
// line whose width the most lines share.
func bestCandidates(start string, o Options) (byName, byWidth candidate) {
	possible, declaration := separatorsOf(start)
	bestSupport := -1
	for _, separator := range possible {
		lines := splitLines(start, len(declaration), separator, o)
		for _, l := range lines {
			if l.matches > byName.matches || l.matches == byName.matches && l.number < byName.number {
				byName = l
			}
		}
		l, support := headerByWidth(withoutComments(lines))
		isWider := len(l.cells) > len(byWidth.cells) || support > 0 && len(l.cells) == len(byWidth.cells)
		if support > bestSupport || support == bestSupport && isWider {
			byWidth = l
			bestSupport = support
		}
	}
	return byName, byWidth
}

// withoutComments drops the comments with which a file starts, if a line of names and a line with numbers follow them.
// Otherwise the last comment may well be the header.
func withoutComments(lines []candidate) []candidate {
	first := slices.IndexFunc(lines, func(l candidate) bool { return !isComment(l.cells[0]) && l.cells[0] != "#" })
	if first <= 0 || first+1 == len(lines) || slices.ContainsFunc(lines[first].cells, isNumber) || !slices.ContainsFunc(lines[first+1].cells, isNumber) {
		return lines
	}
	return lines[first:]
}

func isNumber(cell string) bool {
	_, err := Spelling{}.Number(cell)
	return err == nil || errors.Is(err, ErrAmbiguous)
}

// isData reports whether the line starts with a number, which a column's name is unlikely to be.
func (l candidate) isData() bool {
	return isNumber(l.cells[slices.IndexFunc(l.cells, func(cell string) bool { return cell != "" })])
}

// splitLines returns the first records from an offset on that are not blank. A line that starts no valid record,
// such as a title with a stray quote, counts as one cell.
func splitLines(start string, offset int, separator rune, o Options) (lines []candidate) {
	number := strings.Count(start[:offset], "\n")
	buffer := bufio.NewReader(nil)
	for offset < len(start) && len(lines) < headerLines {
		rest := start[offset:]
		buffer.Reset(strings.NewReader(rest))
		s := splitter{text: buffer, separator: string(separator), quotes: o.Quotes, lines: number}
		r, err := s.next()
		if err != nil {
			line, _, _ := strings.Cut(rest, "\n")
			r.cells = []string{line}
			s.lines = r.line
			s.bytes = min(len(line)+1, len(rest))
		}
		number = s.lines
		offset += s.bytes
		if used := trim(r.cells); used > 0 {
			l := candidate{number: r.line, lastLine: number, end: offset, above: len(lines), separator: separator, cells: r.cells, used: used}
			l.count(o.Likely)
			lines = append(lines, l)
		}
	}
	return lines
}

// count sets filled and matches.
func (l *candidate) count(likely []string) {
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

// commonWidth returns the number of cells that most lines have, and how many lines have it. A file of
// one column has no such support.
func commonWidth(lines []candidate) (width, support int) {
	linesOfWidth := map[int]int{}
	for _, l := range lines {
		n := len(l.cells)
		if n <= 1 {
			continue
		}
		linesOfWidth[n] += 1 + l.lastLine - l.number
		if linesOfWidth[n] > support || linesOfWidth[n] == support && n > width {
			width = n
			support = linesOfWidth[n]
		}
	}
	if support == 0 || support == 1 && len(lines) > 2 && len(lines[len(lines)-1].cells) == 1 {
		return 1, 0
	}
	return width, support
}

// headerByWidth returns the first line that has the common width and is nearly as full as any, and the
// support for that width.
func headerByWidth(lines []candidate) (header candidate, support int) {
	width, support := commonWidth(lines)
	fullest := 0
	for _, l := range lines {
		if len(l.cells) == width {
			fullest = max(fullest, l.filled)
		}
	}
	for _, l := range lines {
		// A header is wider than its rows if it ends in a separator, and narrower if the rows do.
		if (len(l.cells) == width || l.filled == fullest) && 2*l.filled > fullest {
			return l, support
		}
	}
	return candidate{}, 0
}

// notCSV returns the reason why a file obviously is not CSV, or else the empty string.
func notCSV(start string) string {
	first, _, _ := strings.Cut(start, "\n")
	switch {
	case strings.TrimSpace(start) == "":
		return "the file is empty"
	case strings.HasPrefix(start, "\x1f\x8b"):
		return "this is compressed: give the file a name that ends in .gz, or decompress it"
	case strings.Contains(first, "\x00"):
		return "this is a workbook, an archive or UTF-16 without a byte order mark: save it as CSV UTF-8"
	case jsonBelow.MatchString(start):
		return "this is JSON under a line that is not: remove that line"
	}
	return ""
}
