package lock

import (
	"encoding/hex"
	"math"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

func (r *reader) collection(n *source.Node) *Collection {
	o := object(n, "name", "was", "removed", "storage", "versions")
	c := &Collection{History: o.history()}
	previous := 0
	for _, item := range o.items(required, "versions") {
		v := r.version(item, previous)
		if owner := r.prefixes[v.Prefix]; owner != nil && owner != c && r.intact() {
			item.Errorf("the prefix %q belongs to both %s and %s", v.Prefix, owner.Name, c.Name)
		}
		r.prefixes[v.Prefix] = c
		previous = v.Layout.Version
		c.Versions = append(c.Versions, v)
	}
	c.Storage = r.storage(o, c)
	return c
}

func (r *reader) storage(o mapping, c *Collection) layout.Storage {
	storage := layout.Storage(o.text(optional, "storage"))
	switch n := o.Get("storage"); {
	case n == nil || !r.intact():
	case r.format < model.FormatExtended:
		n.Errorf("format %d has no storage", r.format)
	case storage != layout.Buckets && storage != layout.Hashes:
		n.Errorf("unknown storage %s", source.Quote(string(storage)))
	case !route.HasStorage(c.Last().Layout):
		n.Errorf("this collection cannot have a storage")
	}
	return storage
}

func (r *reader) version(n *source.Node, previous int) *Version {
	o := object(n, "version", "fingerprint", "prefix", "kind", "key", "key_parts", "record", "extensible", "codebook", "expires", "hash_bits", "capacity", "error_rate", "partition", "fields", "samples")
	l := &layout.Layout{
		Version:  o.number(required, "version", previous+1, MaxVersion),
		Kind:     layout.Kind(o.text(required, "kind")),
		Key:      layout.KeyType(o.text(optional, "key")),
		KeyParts: readParts(o, "key_parts"),
		Value:    layout.Record{Name: o.text(optional, "record"), Extensible: o.Get("extensible").IsTrue("extensible")},
		Codebook: r.codebookOf(o),
	}
	readSettings(o, l)
	// An unknown kind is left to Validate.
	traits, known := kind.Lookup(l.Kind)
	hasValue := presence(known && traits.HasFields())
	r.fields(&l.Value, o.items(hasValue, "fields"))
	v := &Version{Prefix: o.text(required, "prefix"), Layout: l}
	fingerprint := o.text(required, "fingerprint")
	samples := o.items(hasValue, "samples")
	if !r.intact() {
		return v
	}
	switch err := l.Validate(); {
	case err != nil:
		n.Errorf("%v", err)
	case fingerprint != l.Fingerprint():
		o.Get("fingerprint").Errorf("the layout does not have this fingerprint")
	case l.Value.Name != "" && !r.records[l.Value.Name]:
		o.Get("record").Errorf("no record has the id %s", source.Quote(l.Value.Name))
	default:
		for _, item := range samples {
			v.Samples = append(v.Samples, sample(item, &l.Value))
		}
	}
	return v
}

// readSettings reads what a layout has other than its key and value. Validate checks the ranges.
func readSettings(o mapping, l *layout.Layout) {
	l.Expires = o.Get("expires").IsTrue("expires")
	l.HashBits = o.number(optional, "hash_bits", 1, maxNumber)
	l.Capacity, _ = o.Get("capacity").Int("capacity", 1, math.MaxInt64)
	if text := o.text(optional, "error_rate"); text != "" {
		rate, err := strconv.ParseFloat(text, 64)
		if err != nil {
			o.Get("error_rate").Errorf("error_rate is not a number")
		}
		l.ErrorRate = rate
	}
	l.Partition = readParts(o, "partition")
}

func readParts(o mapping, name string) (parts []layout.Part) {
	for _, item := range o.items(optional, name) {
		part := object(item, "name", "was", "type")
		h := part.history()
		parts = append(parts, layout.Part{Name: h.Name, Was: h.Was, Type: part.text(required, "type")})
	}
	return parts
}

// sample reads a sample, and checks that its bytes still decode to the values that were written with them.
func sample(n *source.Node, record *layout.Record) Sample {
	o := object(n, "bytes", "values")
	text := o.get(required, "bytes")
	values := o.items(required, "values")
	if text == nil {
		return Sample{}
	}
	s, err := decodeSample(text.Text, record)
	if err != nil || !s.hasValues(record, values) {
		n.Errorf("these bytes do not mean these values")
	}
	return s
}

func (s Sample) hasValues(record *layout.Record, values []*source.Node) bool {
	if len(values) != len(s.Values) {
		return false
	}
	for i, value := range values {
		if value.Text != valueText(&record.Fields[i], s.Values[i]) {
			return false
		}
	}
	return true
}

func decodeSample(text string, record *layout.Record) (Sample, error) {
	codec, err := layout.NewCodec(record)
	if err != nil {
		return Sample{}, err
	}
	stored, err := hex.DecodeString(text)
	if err != nil {
		return Sample{}, err
	}
	values, err := codec.Decode(stored)
	return Sample{Bytes: stored, Values: values}, err
}
