package tabular

import (
	"io"
	"iter"
	"strings"
)

// Rows yields the named columns of a file, in the order asked for, and skips the others. It
// ends at the first error, which starts with the file's name and, where there is one, the line.
func Rows(r io.Reader, name string, columns ...string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		t, err := Open(r, name, Options{Likely: columns})
		if err != nil {
			yield(Row{}, err)
			return
		}
		positions, err := t.findAll(columns)
		if err != nil {
			yield(Row{}, err)
			return
		}
		for row, err := range t.Rows() {
			if err != nil {
				yield(Row{}, err)
				return
			}
			picked := Row{Line: row.Line, Cells: make([]string, len(positions))}
			for i, position := range positions {
				picked.Cells[i] = row.Cells[position]
			}
			if !yield(picked, nil) {
				return
			}
		}
	}
}

func (t *Table) findAll(columns []string) (positions []int, err error) {
	var missing []string
	for _, column := range columns {
		i, err := t.Find(column)
		if err != nil {
			return nil, err
		}
		positions = append(positions, i)
		if i < 0 {
			missing = append(missing, column)
		}
	}
	if missing != nil {
		return nil, t.Errorf("the header lacks %s: it must name the columns %s", strings.Join(missing, ", "), strings.Join(columns, ", "))
	}
	return positions, nil
}
