// Package infer guesses a schema from a table of data, in one pass and in bounded memory.
//
// The guess holds every value that was seen, with room to grow. A column becomes a number, a time, a
// bool or a UUID only if all of its cells are that and nothing would be lost, so 01 and +47 stay text.
// Text with few different values becomes an enum. Names are changed to what a schema allows, and kept
// distinct in Go; a field whose name no longer matches its column has the column's name as a former name.
package infer

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

// The limits of a new map's value, which is on buckets.
const (
	maxFields = 1000
	maxValue  = route.MaxBucketRecord
)

// A Guess is a collection that can hold a table.
type Guess struct {
	File     string   `json:"file"`
	Rows     int64    `json:"rows"`
	Prefix   string   `json:"prefix"`
	Kind     string   `json:"kind"`
	Capacity int64    `json:"capacity"`
	Key      Field    `json:"key"`
	Fields   []Field  `json:"fields"`
	Warnings []string `json:"warnings"`

	// Import is what an import of the same file needs, in addition to the file's spelling.
	Import transfer.Options `json:"-"`

	collection, record string
}

// A Field is what a column becomes.
type Field struct {
	Column string `json:"column"`
	Name   string `json:"name"`
	Type   string `json:"type"`
	// Settings follow the type in the schema, each like "max: 100".
	Settings []string `json:"settings,omitempty"`
	Seen     string   `json:"seen"` // the evidence, in words
	Labels   []string `json:"labels,omitempty"`

	bytes       int  // the most that the field takes in a record, with any length prefix
	longest     int  // the longest value of a string
	noConstants bool // of an enum whose labels do not all have distinct Go names
}

// ErrNoSuchKey is the error for a key column that the table does not have.
var ErrNoSuchKey = errors.New("no such column")

// From reads all of a file. The key is the named column, or else the one called key or id, or else the
// first whose values all differ. Faults of the data are a [tabular.FileError] or a [tabular.RowError].
func From(r io.Reader, name, key string, spelling tabular.Spelling) (*Guess, error) {
	var options tabular.Options
	if key != "" {
		options.Likely = []string{key}
	}
	t, err := tabular.Open(r, name, options)
	if err != nil {
		return nil, err
	}
	t.Spelling = t.Spelling.With(spelling)
	s, err := newSurvey(t, key)
	if err != nil {
		return nil, err
	}
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		if err := s.add(row); err != nil {
			return nil, err
		}
	}
	if s.rows == 0 {
		return nil, t.Errorf("there are no rows to infer a schema from")
	}
	return s.guess()
}

// Topic returns the prefix for a file's collection: its name in snake case.
func Topic(file string) string {
	base := filepath.Base(file)
	return identifier(strings.ToLower(strings.TrimSuffix(base, filepath.Ext(base))), "data")
}
