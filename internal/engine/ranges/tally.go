package ranges

import (
	"context"
	"encoding/binary"
	"sync"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Tally counts the records that are not zero by the values of some fields, which together are at
// most 64 bits wide. Each key of the result is a record that holds only those fields.
func (t Table) Tally(ctx context.Context, fields []*layout.Field) (map[string]int64, error) {
	counts := newTally(t.store.Spec.Layout.Value.Size(), fields)
	// One goroutine counts while this one fetches.
	fetched := make(chan []byte, 32)
	var counting sync.WaitGroup
	counting.Go(func() {
		for records := range fetched {
			counts.add(records)
		}
	})
	err := t.fetchAll(ctx, fetched)
	counting.Wait()
	if err != nil {
		return nil, err
	}
	return counts.result(), nil
}

// fetchAll sends the records of each shard, and closes the channel.
func (t Table) fetchAll(ctx context.Context, to chan<- []byte) error {
	defer close(to)
	for section, err := range t.store.Walk(ctx) {
		var records []byte
		if err == nil {
			records, err = t.upgradedRecords(section)
		}
		if err != nil {
			return err
		}
		to <- records
	}
	return nil
}

type tally struct {
	size   int
	fields []*layout.Field
	codes  map[uint64]int64 // by the fields' bits, side by side

	// Where the fields lie within two neighbouring bytes, records are first counted by those bytes
	// in a flat table, which is many times faster.
	first, last int
	flat        *[1 << 16]int64
}

func newTally(size int, fields []*layout.Field) *tally {
	t := &tally{size: size, fields: fields, codes: map[uint64]int64{}, first: size}
	for _, f := range fields {
		t.first = min(t.first, f.Offset/8)
		t.last = max(t.last, (f.Offset+f.Width()-1)/8)
	}
	if size == 2 {
		t.first, t.last = 0, 1
	}
	if t.last-t.first < 2 {
		t.flat = new([1 << 16]int64)
	}
	return t
}

func (t *tally) add(records []byte) {
	// These copies stay in registers.
	flat, size := t.flat, t.size
	first, last := t.first, t.last
	if size == 2 { // The pair is the record, so zero ones need no second look.
		for ; len(records) >= 8; records = records[8:] {
			four := binary.BigEndian.Uint64(records)
			flat[four>>48]++
			flat[uint16(four>>32)]++
			flat[uint16(four>>16)]++
			flat[uint16(four)]++
		}
		flat[0] = 0
	}
	for at := 0; at < len(records); at += size {
		if flat != nil {
			if pair := uint16(records[at+first])<<8 | uint16(records[at+last]); pair != 0 {
				flat[pair]++
				continue
			}
		}
		if record := records[at : at+size]; !isZero(record) {
			t.codes[t.code(record)]++
		}
	}
}

func (t *tally) code(record []byte) (code uint64) {
	for _, f := range t.fields {
		code = code<<f.Width() | layout.GetBits(record, f.Offset, f.Width())
	}
	return code
}

func (t *tally) result() map[string]int64 {
	record := make([]byte, t.size)
	if t.flat != nil {
		for pair, n := range t.flat[:] {
			if n > 0 {
				record[t.first] = byte(pair >> 8)
				record[t.last] = byte(pair)
				t.codes[t.code(record)] += n
			}
		}
	}
	clear(record)
	counts := make(map[string]int64, len(t.codes))
	for code, n := range t.codes {
		for i := len(t.fields) - 1; i >= 0; i-- {
			f := t.fields[i]
			layout.PutBits(record, f.Offset, f.Width(), code&(1<<f.Width()-1))
			code >>= f.Width()
		}
		counts[string(record)] = n
	}
	return counts
}
