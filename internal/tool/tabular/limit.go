package tabular

import (
	"errors"
	"fmt"
	"io"
)

var errLongRow = errors.New("the row is too long")

// A rowLimiter fails a read once the current row is too long, so that an unclosed quote cannot draw
// the rest of a file into memory. It lies under a buffer, and so may count one buffer too much.
type rowLimiter struct {
	r        io.Reader
	limit    int64 // of one row, in bytes
	total    int64 // the bytes read so far
	rowStart int64 // the total when the current row began
}

func (l *rowLimiter) startRow() { l.rowStart = l.total }

func (l *rowLimiter) exceeded() bool { return l.total-l.rowStart > l.limit+headerWindow }

func (l *rowLimiter) Read(p []byte) (int, error) {
	if l.exceeded() {
		return 0, errLongRow
	}
	n, err := l.r.Read(p)
	l.total += int64(n)
	return n, err
}

// locate places an error that ends the file, in the row that starts on a line.
func (l *rowLimiter) locate(t *Table, line int, err error) error {
	if !errors.Is(err, errLongRow) {
		return readError(t.Name, err)
	}
	advice := "look for a quote that is not closed, and pass --quotes none if the file quotes no cell"
	if t.JSON {
		advice = "write one object for each entry, on a line of its own or in one array"
	}
	return FileError(fmt.Sprintf("%s: a row has more than %d bytes: %s", t.Place(line), l.limit, advice))
}
