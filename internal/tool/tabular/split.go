package tabular

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// maxCells is the most cells of a row, or members of an object. A spreadsheet has at most 16,384 columns.
const maxCells = 20_000

const quoteAdvice = "put the whole cell in double quotes and double each quote inside it, or pass --quotes none if the file quotes no cell"

var (
	errOpenQuote    = syntaxError("a cell's opening quote is never closed: " + quoteAdvice)
	errAfterQuote   = syntaxError("a cell goes on after its closing quote: " + quoteAdvice)
	errTooManyCells = syntaxError(fmt.Sprintf("the row has more than %d cells: look for a missing line break", maxCells))
)

// A splitter cuts CSV into records. Unlike encoding/csv, it can read a file that quotes nothing, limits a
// record's cells, and takes a quote inside a cell as text while it stays strict about a quoted cell.
type splitter struct {
	text      *bufio.Reader
	separator string
	quotes    Quoting

	lines int // that have been read
	bytes int // likewise
}

// A record is one row of CSV, as it is written.
type record struct {
	line  int // where it starts
	cells []string

	further  []string // some of its lines after the first
	quoted   []int    // the cells that are in quotes
	hasQuote bool     // some other cell holds a quote
}

// next returns the next record, which may be blank. The record has its line even with an error.
func (s *splitter) next() (record, error) {
	r := record{line: s.lines + 1}
	rest, err := s.readLine()
	if err != nil {
		return r, err
	}
	for more := true; more; {
		if len(r.cells) == maxCells {
			return r, errTooManyCells
		}
		var cell string
		cell, rest, more, err = s.cutCell(&r, rest)
		if err != nil {
			return r, err
		}
		r.cells = append(r.cells, cell)
	}
	return r, nil
}

// readLine returns a line without its ending.
func (s *splitter) readLine() (string, error) {
	line, err := s.text.ReadString('\n')
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return "", err
	}
	s.lines++
	s.bytes += len(line)
	return strings.TrimRight(line, "\r\n"), nil
}

// cutCell returns the cell with which text starts, and the text after the next separator if there is one.
func (s *splitter) cutCell(r *record, text string) (cell, rest string, more bool, err error) {
	inside, isQuoted := strings.CutPrefix(s.skipSpaces(text), `"`)
	if !isQuoted || s.quotes == NoQuotes {
		cell, rest, more = strings.Cut(text, s.separator)
		r.hasQuote = r.hasQuote || strings.Contains(cell, `"`)
		return cell, rest, more, nil
	}
	r.quoted = append(r.quoted, len(r.cells))
	cell, rest, err = s.readQuoted(r, inside)
	if err != nil {
		return "", "", false, err
	}
	rest, more = strings.CutPrefix(s.skipSpaces(rest), s.separator)
	if !more && rest != "" {
		return "", "", false, errAfterQuote
	}
	return cell, rest, more, nil
}

func (s *splitter) skipSpaces(text string) string {
	return strings.TrimLeftFunc(text, func(c rune) bool { return unicode.IsSpace(c) && string(c) != s.separator })
}

// readQuoted reads from just after an opening quote, over any number of lines, to just after the closing quote.
func (s *splitter) readQuoted(r *record, text string) (cell, rest string, err error) {
	var content strings.Builder
	for {
		before, after, found := strings.Cut(text, `"`)
		content.WriteString(before)
		switch {
		case found && !strings.HasPrefix(after, `"`):
			return content.String(), after, nil
		case found:
			content.WriteByte('"')
			text = after[1:]
			continue
		}
		text, err = s.readLine()
		if errors.Is(err, io.EOF) {
			return "", "", errOpenQuote
		}
		if err != nil {
			return "", "", err
		}
		content.WriteByte('\n')
		if text != "" && len(r.further) < linesCompared {
			r.further = append(r.further, text)
		}
	}
}

// trim strips the spaces around each cell, and returns [usedCells].
func trim(cells []string) (used int) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return usedCells(cells)
}
