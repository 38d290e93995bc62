// Package infer guesses a schema from a file or from keys in Redis, in one pass and in bounded memory.
//
// The guess holds every value that was seen, with room to grow. A column becomes a number, a time, a bool, a UUID, an
// address or hex digits only if all of its cells are that and nothing would be lost, so 01 and +47 stay text. JSON's
// objects and arrays become records and lists where they are regular, and otherwise stay JSON. Text becomes an enum
// only where a new value is unlikely. Names are changed to what a schema allows, and kept distinct in Go; a field whose
// name no longer matches its column has the column's name as a former name.
package infer

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A Guess is a collection that can hold some data.
type Guess struct {
	File     string      `json:"file,omitempty"`
	Keys     string      `json:"keys,omitempty"` // the pattern, if the data is in Redis
	Rows     int64       `json:"rows"`
	Prefix   string      `json:"prefix"`
	Kind     layout.Kind `json:"kind"`
	Capacity int64       `json:"capacity"`
	TTL      string      `json:"ttl,omitempty"`
	Key      Field       `json:"key"`
	Fields   []Field     `json:"fields"`          // of the value's record
	Value    *Field      `json:"value,omitempty"` // if it is not a record
	Codebook *Codebook   `json:"codebook,omitempty"`
	Warnings []string    `json:"warnings"`

	// RepeatsKey has the members that get no field, because they only repeat the key.
	RepeatsKey []string `json:"fields_that_repeat_the_key,omitempty"`

	Import transfer.Options `json:"-"` // what an import of the same file needs
	Adopt  source.Selection `json:"-"` // what adopt needs to copy the same keys

	collection, record string
	isDocument         bool   // the fields' names are those of JSON or of a HASH
	ttlSeen            string // the evidence for the ttl

	kept  []source.Item // some of those that a guess from Redis has read
	dates tabular.Order // and how it has read their dates
}

// A Field is what a column becomes, or a member or the items of a JSON value.
type Field struct {
	Column string `json:"column"`
	Name   string `json:"name"`
	Type   string `json:"type"`
	// Settings follow the type in the schema, each like "max: 100".
	Settings []string `json:"settings,omitempty"`
	Seen     string   `json:"seen"` // the evidence, in words
	Labels   []string `json:"labels,omitempty"`
	Fields   []Field  `json:"fields,omitempty"` // of a record, or the parts of a composite key
	Item     *Field   `json:"item,omitempty"`   // of a list or a set

	from         *column
	bytes        int // the most that a value takes, unless it has a max or fields
	max, longest int // the length or count that the field allows, and the greatest that was seen
	optional     bool
	noConstants  bool // of an enum whose labels do not all have distinct Go names
}

// each calls visit for the field, and then for every field and item within it.
func (f *Field) each(visit func(*Field)) {
	visit(f)
	if f.Item != nil {
		f.Item.each(visit)
	}
	for i := range f.Fields {
		f.Fields[i].each(visit)
	}
}

// values returns the fields of the value's record, or the one field that the value is.
func (g *Guess) values() (fields []*Field) {
	if g.Value != nil {
		return []*Field{g.Value}
	}
	for i := range g.Fields {
		fields = append(fields, &g.Fields[i])
	}
	return fields
}

// eachField calls visit for every field of the value, at any depth.
func (g *Guess) eachField(visit func(*Field)) {
	for _, f := range g.values() {
		f.each(visit)
	}
}

// finish completes a guess whose kind and fields are chosen.
func (g *Guess) finish(s *study, topic string) error {
	g.Capacity = capacityFor(g.Rows)
	if err := g.fit(); err != nil {
		return err
	}
	g.eachField(func(f *Field) {
		s.warnOf(f)
		if f.max > 0 {
			f.Settings = append(f.Settings, fmt.Sprint("max: ", f.max))
		}
		if f.optional {
			f.Settings = append(f.Settings, "optional: true")
		}
	})
	g.Warnings = s.warnings
	g.assignNames(topic)
	return nil
}

func capacityFor(entries int64) int64 { return int64(roundUp(max(1.5*float64(entries), 1000))) }

// Scale sizes the collection for some number of entries, of which the guess has seen only a sample.
func (g *Guess) Scale(entries int64) {
	g.Rows = entries
	g.Capacity = capacityFor(entries)
}
