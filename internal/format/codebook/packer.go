package codebook

import (
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Packer takes a layout's records to the bytes that are stored, and back. For a layout without a codebook the two
// are the same.
type Packer struct {
	book  *Book // nil for a layout without a codebook
	fixed int   // the bytes at the start of a record that are stored as they are
	lost  error
}

// NewPacker returns the packer of a valid layout. If the layout names a codebook but lacks its text, as one from a
// manifest can, then each use of the packer fails.
func NewPacker(l *layout.Layout) (Packer, error) {
	switch {
	case l.Codebook == nil:
		return Packer{}, nil
	case l.Codebook.Text == "":
		return Packer{lost: fmt.Errorf("%w: Redis has lost the codebook of layout v%d, or it is damaged; "+
			"the application writes it again when it opens the collection or calls Maintain", fault.ErrCorrupt, l.Version)}, nil
	}
	f, err := ParseChecked(l.Codebook.Text, l.Codebook.Hash)
	if err != nil {
		return Packer{}, fmt.Errorf("the codebook: %w; run go generate", err)
	}
	return Packer{book: f.Book, fixed: l.Value.Size()}, nil
}

// Usable returns the error of a packer that lacks its codebook.
func (p Packer) Usable() error { return p.lost }

// Pack returns the bytes to store for a record.
func (p Packer) Pack(record []byte) ([]byte, error) {
	if p.book == nil {
		return record, p.lost
	}
	return p.appendPacked(make([]byte, 0, len(record)+MaxGrowth), record), nil
}

// PackAll is like [Packer.Pack] for many records. It may return records itself, and does not change them.
func (p Packer) PackAll(records [][]byte) ([][]byte, error) {
	if p.book == nil {
		return records, p.lost
	}
	ends := make([]int, len(records))
	buffer := []byte{}
	for i, record := range records {
		buffer = p.appendPacked(buffer, record)
		ends[i] = len(buffer)
	}
	packed := make([][]byte, len(records))
	start := 0
	for i, end := range ends {
		packed[i] = slices.Clip(buffer[start:end])
		start = end
	}
	return packed, nil
}

func (p Packer) appendPacked(dst, record []byte) []byte {
	dst = append(dst, record[:p.fixed]...)
	return p.book.Encode(dst, record[p.fixed:])
}

// Unpack returns the record that some stored bytes stand for. Its error wraps [fault.ErrCorrupt].
func (p Packer) Unpack(stored []byte) ([]byte, error) {
	const usualRatio = 4
	switch {
	case p.book == nil:
		return stored, p.lost
	case len(stored) < p.fixed:
		return nil, fmt.Errorf("%w: the record has %d bytes, and its fixed-width fields take %d", fault.ErrCorrupt, len(stored), p.fixed)
	}
	record := append(make([]byte, 0, usualRatio*len(stored)), stored[:p.fixed]...)
	record, err := p.book.Decode(record, stored[p.fixed:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", fault.ErrCorrupt, err)
	}
	return record, nil
}
