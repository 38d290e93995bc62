// Package lock describes the file X.lock.yaml, which records what a schema alone cannot: the
// codes and ids that were handed out, and every layout that a store may still hold. It reads,
// checks and writes the file; package schema decides what goes in it.
//
// Every release reads the locks of all earlier releases. [Lock.Format] decides which format is written.
package lock

import (
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// MaxSize is the greatest size of the file, in bytes.
	MaxSize = 16 << 20
	// MaxVersion is the greatest layout version.
	MaxVersion = 1_000_000
)

// Lock is the whole file. Nothing is ever deleted from it, except for fields and retired versions.
type Lock struct {
	Package     string
	Enums       []*Enum
	Records     []*Record
	Collections []*Collection

	formatRead model.Format // 0 for a new lock
}

// History is the name of something that can be renamed or leave the schema.
type History struct {
	Name    string
	Was     []string // former names, oldest first
	Removed bool
}

// Entry is anything that embeds a History.
type Entry interface{ Names() *History }

// Names returns h.
func (h *History) Names() *History { return h }

// Enum is one series of codes. An enum that gets another parent starts a new one.
type Enum struct {
	History
	ID     string // its first name, made unique; layouts refer to it
	By     string // ID of the parent
	Tables []*Table
}

// Table holds the labels under one parent code, which is 0 in a plain enum.
type Table struct {
	Parent uint32
	Labels []*History // Labels[i] has code i+1
}

// Record is one series of field ids. The same id in two records says nothing about their fields.
type Record struct {
	History
	ID     string // its first name, made unique; layouts refer to it
	LastID int    // the greatest field id ever given
	Fields []*Field
}

// Field is a field that its record has now.
type Field struct {
	History
	ID int
}

// Collection is the past and present of one collection.
type Collection struct {
	History
	// Storage is that of new stores. It is empty where there is no choice, for a set on hashes, and for a
	// map on hashes that has only the methods of the first release.
	Storage  layout.Storage
	Versions []*Version // oldest first; never empty
}

// Last returns the newest version.
func (c *Collection) Last() *Version { return c.Versions[len(c.Versions)-1] }

// Version is one layout of a collection.
type Version struct {
	Prefix string
	// Layout has IDs where names of types would be: that of a Record in Value.Name, and that of an
	// Enum in each Enum.Name. It has no tables of labels, since those are kept once, in the Enum.
	Layout  *layout.Layout
	Samples []Sample
}

// Sample is a stored value and what it means, one Value for each field.
type Sample struct {
	Bytes  []byte
	Values []layout.Value
}
