package tabular

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// An itemReader reads objects that are not one to a line: the items of an array, or objects that each take several
// lines. It numbers them from 1, in the place of their lines.
type itemReader struct {
	table   *Table
	source  *rowLimiter
	decoder *json.Decoder
	inArray bool
	items   int
}

func newItemReader(t *Table, text io.Reader, source *rowLimiter, inArray bool) *itemReader {
	r := &itemReader{table: t, source: source, decoder: json.NewDecoder(text), inArray: inArray}
	if inArray {
		_, _ = r.decoder.Token() // The bracket has been seen already.
	}
	return r
}

func (r *itemReader) next() (Row, error) {
	r.source.startRow()
	r.items++
	if r.inArray && !r.decoder.More() {
		return Row{}, r.end()
	}
	var item json.RawMessage
	if err := r.decoder.Decode(&item); err != nil {
		return Row{}, r.explain(err)
	}
	members, err := Members(item)
	if _, isSyntax := errors.AsType[syntaxError](err); isSyntax {
		err = fmt.Errorf(`%w; write each row like {"id": 1, "name": "Ann"}`, err)
	}
	if err != nil {
		return Row{}, r.table.RowError(r.items, "", err)
	}
	return Row{Line: r.items, Extra: members}, nil
}

// end returns [io.EOF] if the array is closed and nothing follows it.
func (r *itemReader) end() error {
	if _, err := r.decoder.Token(); err != nil {
		return r.explain(err)
	}
	r.inArray = false
	_, err := r.decoder.Token()
	if err == nil {
		return FileError(r.table.Name + ": more follows the JSON array: keep one array, or write an object a line")
	}
	return r.explain(err)
}

// explain places an error of the decoder, which cannot go on after one.
func (r *itemReader) explain(err error) error {
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	cutShort := errors.Is(err, io.ErrUnexpectedEOF) || r.inArray && errors.Is(err, io.EOF)
	switch {
	case isSyntax:
		return FileError(fmt.Sprintf("%s: this is not valid JSON: %v; correct it", r.table.Place(r.items), err))
	case cutShort && !errors.Is(err, errDamagedGzip):
		return FileError(r.table.Place(r.items) + ": the JSON ends too early: use a whole copy of the file")
	}
	return r.source.locate(r.table, r.items, err)
}
