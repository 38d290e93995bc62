package tabular

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// Kind is what a file says of a cell's type.
type Kind uint8

// The kinds. All but Cell are of JSON.
const (
	Cell    Kind = iota // of CSV, or any other text that may stand for anything
	Missing             // the object has no such member; the text is empty
	Null                // the text is empty
	String              // the text is without quotes and escapes
	Number
	Boolean
	Array  // the text is JSON
	Object // the text is JSON
)

// A Member is a value with its name.
type Member struct {
	Name, Text string
	Kind       Kind
}

// At returns a row's cell in a column.
func (t *Table) At(row Row, column int) Member {
	m := Member{Name: t.Columns[column], Text: row.Cells[column]}
	if row.Kinds != nil {
		m.Kind = row.Kinds[column]
	}
	return m
}

// Members returns the members of one JSON object, in order.
func Members(object []byte) (members []Member, err error) {
	if !utf8.Valid(object) {
		return nil, errors.New("this is not UTF-8, as JSON must be")
	}
	if !json.Valid(object) {
		return nil, fmt.Errorf("this is not one whole JSON object: %w", json.Unmarshal(object, new(json.RawMessage)))
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, errors.New("this is JSON, but not an object")
	}
	var raw json.RawMessage
	for decoder.More() {
		token, _ := decoder.Token() // the object is valid
		if err := decoder.Decode(&raw); err != nil {
			return nil, err
		}
		m := memberOf(raw)
		m.Name, _ = token.(string)
		members = append(members, m)
	}
	return members, nil
}

// Items returns the items of an [Array].
func (m Member) Items() ([]Member, error) {
	var raws []json.RawMessage
	err := json.Unmarshal([]byte(m.Text), &raws)
	items := make([]Member, len(raws))
	for i, raw := range raws {
		items[i] = memberOf(raw)
	}
	return items, err
}

func memberOf(valid json.RawMessage) Member {
	m := Member{Text: string(valid), Kind: Number}
	switch valid[0] {
	case '"':
		m.Kind = String
		_ = json.Unmarshal(valid, &m.Text) // it is valid
	case 'n':
		m = Member{Kind: Null}
	case 't', 'f':
		m.Kind = Boolean
	case '[':
		m.Kind = Array
	case '{':
		m.Kind = Object
	}
	return m
}

// openJSON takes the columns from the first objects.
func (t *Table) openJSON(text *bufio.Reader, source *meter) {
	t.Spelling.plain = true
	objects := &objects{name: t.Name, text: text, source: source}
	t.next = objects.next
	t.readAhead(source)
	columns := map[string]int{}
	for _, row := range t.Ahead() {
		if t.Line == 0 {
			t.Line = row.Line
		}
		for _, m := range row.Extra {
			if _, known := columns[Fold(m.Name)]; !known {
				columns[Fold(m.Name)], t.Columns = len(t.Columns), append(t.Columns, m.Name)
			}
		}
	}
	t.Line = max(t.Line, 1)
	for i, r := range t.ahead {
		t.ahead[i].row, t.ahead[i].err = t.arrange(columns, r.row, r.err)
	}
	t.next = func() (Row, error) {
		row, err := objects.next()
		return t.arrange(columns, row, err)
	}
}

// arrange moves a row's members from Extra to their columns.
func (t *Table) arrange(columns map[string]int, loose Row, err error) (Row, error) {
	if err != nil {
		return Row{}, err
	}
	row := Row{Line: loose.Line, Cells: make([]string, len(columns)), Kinds: make([]Kind, len(columns))}
	for i := range row.Kinds {
		row.Kinds[i] = Missing
	}
	for _, m := range loose.Extra {
		switch i, known := columns[Fold(m.Name)]; {
		case !known:
			row.Extra = append(row.Extra, m)
		case row.Kinds[i] != Missing:
			return Row{}, &RowError{t.Name, row.Line, m.Name, errors.New("the object has it twice: remove one")}
		default:
			row.Cells[i], row.Kinds[i] = m.Text, m.Kind
		}
	}
	return row, nil
}

// objects reads JSON Lines into rows that have all their members in Extra.
type objects struct {
	name   string
	text   *bufio.Reader
	source *meter
	line   int
}

func (o *objects) next() (Row, error) {
	for {
		o.source.startRow()
		text, err := o.text.ReadBytes('\n')
		if err != nil && (len(text) == 0 || !errors.Is(err, io.EOF)) {
			return Row{}, o.source.explain(o.name, o.line, err)
		}
		o.line++
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		members, err := Members(text)
		if err != nil {
			return Row{}, &RowError{File: o.name, Line: o.line, Err: fmt.Errorf("%w; write one object a line", err)}
		}
		return Row{Line: o.line, Extra: members}, nil
	}
}
