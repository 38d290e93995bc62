package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// maxJSONColumns is more than a record has fields. Any further names are in each row's Extra.
const maxJSONColumns = 2000

var (
	// A title such as [2024] or a column such as [id] starts no array.
	jsonArray = regexp.MustCompile(`^\s*\[\s*([{\["\]]|-?[\d.]+\s*,)`)
	// The first object goes on past its first line.
	jsonIndented = regexp.MustCompile(`^\s*\{(.*[,{\[])?[ \t\r]*\n`)
)

// openJSON takes the columns from the first objects.
func (t *Table) openJSON(text *bufio.Reader, source *rowLimiter, start string) {
	t.Spelling.plain = true
	inArray := jsonArray.MatchString(start)
	t.CountsItems = inArray || jsonIndented.MatchString(start)
	nextObject := (&lineReader{table: t, text: text, source: source}).next
	if t.CountsItems {
		nextObject = newItemReader(t, text, source, inArray).next
	}
	t.next = nextObject
	t.readAhead(source)
	columns := map[string]int{}
	for _, row := range t.Ahead() {
		if t.Line == 0 {
			t.Line = row.Line
		}
		for _, m := range row.Extra {
			if _, known := columns[Fold(m.Name)]; !known && len(columns) < maxJSONColumns {
				columns[Fold(m.Name)] = len(t.Columns)
				t.Columns = append(t.Columns, m.Name)
			}
		}
	}
	t.Line = max(t.Line, 1)
	for i, r := range t.ahead {
		if r.err == nil {
			t.ahead[i].row, t.ahead[i].err = t.arrange(columns, r.row)
		}
	}
	t.next = func() (Row, error) {
		row, err := nextObject()
		if err != nil {
			return Row{}, err
		}
		return t.arrange(columns, row)
	}
}

// arrange moves a row's members from Extra to their columns.
func (t *Table) arrange(columns map[string]int, object Row) (Row, error) {
	row := Row{Line: object.Line, Cells: make([]string, len(columns)), Kinds: make([]Kind, len(columns))}
	for i := range row.Kinds {
		row.Kinds[i] = Missing
	}
	for _, m := range object.Extra {
		switch i, known := columns[Fold(m.Name)]; {
		case !known:
			row.Extra = append(row.Extra, m)
		case row.Kinds[i] != Missing:
			return Row{}, t.RowError(row.Line, m.Name, twice(t.Columns[i], m.Name))
		default:
			row.Cells[i] = m.Text
			row.Kinds[i] = m.Kind
		}
	}
	return row, nil
}

func twice(column, name string) error {
	return fmt.Errorf("the object has it twice, since %.60q and %.60q name one field: rename or remove one", column, name)
}

// A lineReader reads JSON Lines into rows that have all their members in Extra.
type lineReader struct {
	table  *Table
	text   *bufio.Reader
	source *rowLimiter
	line   int
}

func (o *lineReader) next() (Row, error) {
	for {
		o.source.startRow()
		text, err := o.text.ReadBytes('\n')
		if err != nil && (len(text) == 0 || !errors.Is(err, io.EOF)) {
			return Row{}, o.source.locate(o.table, o.line+1, err)
		}
		o.line++
		text = bytes.TrimSpace(text)
		if len(text) == 0 {
			continue
		}
		members, err := Members(text)
		if _, isSyntax := errors.AsType[syntaxError](err); isSyntax {
			err = fmt.Errorf("%w; write one object a line", err)
		}
		if err != nil {
			return Row{}, o.table.RowError(o.line, "", err)
		}
		return Row{Line: o.line, Extra: members}, nil
	}
}
