package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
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

var (
	errNotUTF8 = errors.New("this is not UTF-8, as JSON must be")

	// ErrTooManyItems is the error for an array that has more items than the caller takes.
	ErrTooManyItems = errors.New("too many items")
)

// Members returns the members of one JSON object, in order.
func Members(object []byte) (members []Member, err error) {
	if !utf8.Valid(object) {
		return nil, errNotUTF8
	}
	if !json.Valid(object) {
		return nil, syntaxError("this is not one whole JSON object: " + json.Unmarshal(object, new(json.RawMessage)).Error())
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, syntaxError("this is JSON, but not an object")
	}
	for decoder.More() {
		if len(members) == maxCells {
			return nil, fmt.Errorf("the object has more than %d members: write one object for each entry", maxCells)
		}
		token, _ := decoder.Token() // The object is valid.
		name, _ := token.(string)
		m, err := nextValue(decoder)
		if err != nil {
			return nil, fmt.Errorf("%.60q: %w", name, err)
		}
		m.Name = name
		members = append(members, m)
	}
	return members, nil
}

// Items returns the items of an [Array], or of any other cell whose text is a JSON array, if there are at most so many.
func (m Member) Items(most int64) (items []Member, err error) {
	if !utf8.ValidString(m.Text) {
		return nil, errNotUTF8
	}
	decoder := json.NewDecoder(strings.NewReader(m.Text))
	if open, _ := decoder.Token(); open != json.Delim('[') || !json.Valid([]byte(m.Text)) {
		return nil, fmt.Errorf(`%.60q is not a JSON array: write one like [1, 2] or ["a", "b"], with double quotes`, m.Text)
	}
	for decoder.More() {
		if int64(len(items)) == most {
			return nil, ErrTooManyItems
		}
		item, err := nextValue(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Unwrapped returns the value inside an object such as {"$oid": "64b0"}, with which MongoDB gives a value its type.
// It returns any other member as it is.
func (m Member) Unwrapped() Member {
	if m.Kind != Object {
		return m
	}
	inner, _ := Members([]byte(m.Text))
	if len(inner) != 1 || !strings.HasPrefix(inner[0].Name, "$") {
		return m
	}
	inner[0].Name = m.Name
	return inner[0]
}

// nextValue reads a value of valid JSON.
func nextValue(decoder *json.Decoder) (Member, error) {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return Member{}, err
	}
	m := Member{Text: string(raw), Kind: Number}
	switch raw[0] {
	case '"':
		m.Kind = String
		_ = json.Unmarshal(raw, &m.Text) // The JSON is valid.
		if strings.ContainsRune(m.Text, utf8.RuneError) {
			return m, checkSurrogates(raw)
		}
	case 'n':
		m = Member{Kind: Null}
	case 't', 'f':
		m.Kind = Boolean
	case '[':
		m.Kind = Array
	case '{':
		m.Kind = Object
	}
	return m, nil
}

// escapes matches a pair of surrogates, or else a lone one as its group, or else the start of any other escape.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// checkSurrogates refuses a JSON string with half a character. Unmarshal reads every such half as U+FFFD, and so
// would make different texts the same.
func checkSurrogates(quoted []byte) error {
	for {
		at := escapes.FindSubmatchIndex(quoted)
		switch {
		case at == nil:
			return nil
		case at[2] >= 0:
			return fmt.Errorf("%s is half of a surrogate pair, and so no character: add the other half, or remove it", quoted[at[2]:at[3]])
		}
		quoted = quoted[at[1]:]
	}
}
