package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Kind is the type that a file gives a cell.
type Kind uint8

// The types of a cell. All except for Cell come from JSON.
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
	Guarded    bool // it is a String because a cell of CSV was guarded
}

// IsJSONString reports whether the file has the text in the quotes of JSON.
func (m Member) IsJSONString() bool { return m.Kind == String && !m.Guarded }

// At returns a row's cell in a column.
func (t *Table) At(row Row, column int) Member {
	m := Member{Name: t.Columns[column], Text: row.Cells[column]}
	if row.Kinds != nil {
		m.Kind = row.Kinds[column]
	}
	return m
}

var errNotUTF8 = errors.New("this is not UTF-8, as JSON must be")

// Members returns the members of one JSON object, in order.
func Members(object []byte) (members []Member, err error) {
	if !utf8.Valid(object) {
		return nil, errNotUTF8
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

// Items returns the items of an [Array], or of any other cell whose text is a JSON array.
func (m Member) Items() ([]Member, error) {
	if !utf8.ValidString(m.Text) {
		return nil, errNotUTF8
	}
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
		_ = json.Unmarshal(valid, &m.Text) // the JSON is valid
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
