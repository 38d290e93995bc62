package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// openJSON takes the columns from the first objects.
func (t *Table) openJSON(text *bufio.Reader, source *rowLimiter) {
	t.Spelling.plain = true
	objects := &objectReader{name: t.Name, text: text, source: source}
	t.next = objects.next
	t.readAhead(source)
	columns := map[string]int{}
	for _, row := range t.Ahead() {
		if t.Line == 0 {
			t.Line = row.Line
		}
		for _, m := range row.Extra {
			if _, known := columns[Fold(m.Name)]; !known {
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
		row, err := objects.next()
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
			return Row{}, &RowError{t.Name, row.Line, m.Name, errors.New("the object has it twice: remove one")}
		default:
			row.Cells[i] = m.Text
			row.Kinds[i] = m.Kind
		}
	}
	return row, nil
}

// An objectReader reads JSON Lines into rows that have all their members in Extra.
type objectReader struct {
	name   string
	text   *bufio.Reader
	source *rowLimiter
	line   int
}

func (o *objectReader) next() (Row, error) {
	for {
		o.source.startRow()
		text, err := o.text.ReadBytes('\n')
		if err != nil && (len(text) == 0 || !errors.Is(err, io.EOF)) {
			return Row{}, o.source.locate(o.name, o.line, err)
		}
		o.line++
		text = bytes.TrimSpace(text)
		if len(text) == 0 {
			continue
		}
		members, err := Members(text)
		if err != nil {
			return Row{}, &RowError{File: o.name, Line: o.line, Err: fmt.Errorf("%w; write one object a line", err)}
		}
		return Row{Line: o.line, Extra: members}, nil
	}
}
