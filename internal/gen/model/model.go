// Package model holds a schema after it has been checked against itself and its lock. Package schema
// builds it and package templates prints it, with nothing left to decide: every name in it is a
// valid Go identifier that clashes with no other.
//
// Names that come from the user are exported and hold only letters and digits. So a template may
// use any lower-case name for a parameter, a local or a struct field, and any name with an
// underscore at package level: see [Helper] and [TestName].
//
// A Doc is the user's comment, one item for each line, without comment markers or control characters. It may
// be empty, and may hold any other text, such as "*/" or "go:build": print each line after "// ".
package model

import "github.com/shardgen/shardgen/runtime/layout"

// Schema is one schema file. Its lists are in the file's order.
type Schema struct {
	Package string
	Doc     []string // the comment above the package key
	Source  string   // the file's name without its folder: "geo.yaml"
	Base    string   // "geo", for geo_gen.go and geo_gen_test.go

	Keys        []*Key // the named ones
	Enums       []*Enum
	Records     []*Record // the named ones
	Collections []*Collection

	LockName   string   // "geo.lock.yaml", in the schema's folder
	Lock       []byte   // what that file should now hold
	LockFormat Format   // the format of Lock
	LockIsNew  bool     // there was no lock to read
	Warnings   []string // each "file:line:col: warning: message"
}

// Key is the type of a collection's keys.
type Key struct {
	Name string // of the Go type; empty when the key is the plain Go type itself
	Doc  []string
	Type layout.KeyType

	// These are set for a composite key, which always has a Name.
	Parts    []KeyPart // in their stored order
	PartsVar string    // unexported, for the shardimpl.Composite
}

// KeyPart is one field of a composite key's struct.
type KeyPart struct {
	Field string
	Doc   []string
	Key   *Key // never composite
}

// Collection is one repository.
type Collection struct {
	Name  string // of the repository's struct type
	Doc   []string
	Key   *Key    // nil for a list
	Value *Record // one of Schema.Records, or a bare one that belongs to this collection alone; nil for a kind without values

	Partition *Partition // nil when the collection has none

	CodebookPath string // of the file that the schema names; empty when it names none

	Spec        layout.Collection // ready for the runtime; Spec.Layout is the current layout
	Fingerprint string
	Samples     []Sample   // of the current layout; none without a Value
	Older       []*Version // oldest first
	Steps       []*Step    // from each of the last versions of Older that can migrate, oldest first
	Converter   string     // CitiesConverter; empty unless a step is written by hand

	OpenFunc         string // OpenCities
	Interface        string // CitiesRepository
	Pin              string // CitiesV2
	PinField         string // CitiesV2x5d21aa90
	VersionConst     string // CitiesLayoutVersion
	FingerprintConst string // CitiesLayoutFingerprint
	SpecVar          string // unexported, for the layout.Collection
	CodecVar         string // unexported, for the shard.Codec

	// PropertyType is the integer type that names an object's properties, UsersProperty. It is empty
	// for any other kind.
	PropertyType string
	// Accessors are an array's or an object's methods for single fields, in the order of Value.Fields.
	Accessors []Accessor
}

// NamesStorage reports whether the lock records a storage for the collection. Only then does its code speak
// of storage, and only then does a map have Replace, Upsert, GetAndTouch, TTL and IncrUpTo: a method added to
// any other interface would break the fakes that were written for it.
func (c *Collection) NamesStorage() bool { return c.Spec.Storage != "" }

// Partition is how a collection is split. The kind's methods then belong to the type called Name.
type Partition struct {
	Name      string // VisitorsPartition
	Interface string // VisitorsPartitionRepository
	KeyStruct string // VisitorsKey, with a field for each part
	Parts     []Part // in the order of Spec.Layout.Partition; never empty
}

// Part is one coordinate of a partition.
type Part struct {
	// Param is its parameter of In: "site". It is no keyword, predeclared name, imported package,
	// package-level name, "ctx" or single letter, so a receiver of one letter is always free.
	Param string
	Field string // of the key struct: "Site"
	Doc   []string
	Type  string // as in layout.Part: "string", an integer type, "hour", "day" or "month"
	// Key gives the Go type of a string or an integer, named or plain. It is nil for a time part,
	// whose Go type is time.Time.
	Key *Key
}

// Accessor names the methods of an array or an object for one field. A method that does not apply
// has no name: an object has only Get and Set.
// The field of a bare value has no Get or Set, and its others are Incr, CountByValue and
// CountByValueOf.
type Accessor struct {
	Field     *Field
	Property  string // UsersAge, an object's constant of PropertyType, whose value is Field.Layout.ID
	Get       string // GetLogins
	Set       string // SetLogins
	Incr      string // IncrLogins
	CountBy   string // CountByCountry
	CountByOf string // CountByCountryOf
}

// Version is a superseded layout of a collection. Its fields and enums may have left the schema.
type Version struct {
	Layout      *layout.Layout
	Fingerprint string
	Samples     []Sample

	Pin       string // CitiesV1, now a string constant
	PinText   string // that constant's value, at most 70 characters
	LayoutVar string // unexported, for the layout.Layout

	// The rest is set only at either end of a step that is written by hand.
	ValueType string    // CitiesV1Value: the name of Value, or an alias if that is bare
	Value     *Record   // without constants. A field's enum may have more bits than the field
	Enums     []*Enum   // those of Value that the schema no longer has, or has with too few bits
	Records   []*Record // those within Value that the schema no longer has as they were
	CodecVar  string    // unexported, for the shard.Codec
}

// Step is the conversion from one version to the next.
type Step struct {
	From, To *Version // To is nil for the current layout

	// The rest is empty when the conversion is generated.
	Reason   string // a change that the user must convert, in words
	Up, Down string // the converter's methods: V1ToV2 and V2ToV1
}

// Manual reports whether the user writes the conversion.
func (s *Step) Manual() bool { return s.Up != "" }

// Helper returns an unexported package-level name, such as _Country_labels, that cannot clash with
// a user's name or with another pair's. The owner is a Name from the model, and the role is made of
// letters and digits. The model itself uses the roles spec, codec, labels, codes, parts, layoutV<n>,
// codebook<hash>, json, and those of a record's functions. For a value inside a field, the owner is a
// path such as Package_Tags_Item.
func Helper(owner, role string) string { return "_" + owner + "_" + role }

// TestName returns the name of a test function, such as TestCities_RoundTrip, under the same terms.
func TestName(owner, aspect string) string { return "Test" + owner + "_" + aspect }
