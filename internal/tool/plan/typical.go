package plan

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// typicalEntries is what is assumed of a collection's entries for want of a sample.
type typicalEntries struct {
	count   int64    // the number to plan for, with or without a sample
	value   []byte   // of every entry
	assumed []string // of the value, in words
}

// typicalKeys is for a kind whose entries have no value. It plans for the capacity, or for a round
// number if the kind has no capacity.
func (s *subject) typicalKeys() typicalEntries {
	return typicalEntries{count: cmp.Or(s.capacity(), 1_000_000)}
}

// typicalRecords is typicalKeys for a kind whose entry type has a record.
func (s *subject) typicalRecords() (typicalEntries, error) {
	entries := s.typicalKeys()
	record := s.entryType.Record
	for i := range record.Fields {
		switch record.Fields[i].Shape() {
		case layout.VariableLength:
			entries.assumed = []string{"variable fields a quarter full"}
		case layout.Single, layout.FixedArray:
		}
	}
	var err error
	entries.value, err = s.entryType.Codec.Append(nil, sample.Typical(record))
	return entries, err
}

// typicalProfile weighs made-up entries, and says what it assumed of their values and their keys.
func (s *subject) typicalProfile(entries typicalEntries) (p *profile, assumed []string, err error) {
	const (
		maxEntries    = 1024
		maxTotalBytes = 4 << 20
	)
	// Only the keys differ, so fewer entries are enough where the value is large.
	madeUp := make([]keytype.Key, min(maxEntries, 1+maxTotalBytes/(1+len(entries.value))))
	assumed = entries.assumed
	stored := entries.value
	if book := s.Layout.Codebook; book != nil && book.Mean > 0 {
		stored = bytes.Repeat([]byte{0xff}, s.Layout.Value.Size()+int(book.Mean))
		assumed = append(assumed, fmt.Sprintf("coded in the codebook's mean of %d bytes", book.Mean))
	}
	switch s.entryType.Key.Class {
	case keytype.Integer:
		fillWithIDs(madeUp, entries.count)
		assumed = append(assumed, "ids that count up from 0")
	case keytype.Text:
		if key := s.entryType.Key; key.IsComposite() {
			fillWithComposites(madeUp, key, entries.count)
			assumed = append(assumed, "key parts that are ids below the number of entries, or texts of 16 bytes")
			break
		}
		fillWithTexts(madeUp)
		assumed = append(assumed, "keys of 16 bytes")
	case keytype.UUID:
		fillWithTexts(madeUp)
	case keytype.None:
	}
	p = new(profile)
	for _, key := range madeUp {
		w, err := s.weigh(store.Entry{Key: key, Value: entries.value}, stored)
		if err != nil {
			return nil, nil, err
		}
		p.add(&w)
	}
	return p, assumed, nil
}

// fillWithIDs spreads integer keys evenly from 0 up to a limit.
func fillWithIDs(madeUp []keytype.Key, limit int64) {
	for i := range madeUp {
		madeUp[i].Int = uint64((float64(i) + 0.5) / float64(len(madeUp)) * float64(limit))
	}
}

// fillWithTexts makes up keys of 16 bytes, which serve as UUIDs too.
func fillWithTexts(madeUp []keytype.Key) {
	for i := range madeUp {
		madeUp[i].Text = fmt.Sprintf("k%015x", route.Stream(0, i)>>4)
	}
}
