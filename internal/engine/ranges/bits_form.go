package ranges

import (
	"math/bits"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// BitsForm describes shards of one bit an id to the store. Their entries are the bits that are set.
func BitsForm() store.Form {
	form := stringForm()
	form.Empty = oneBit.empty
	form.CountOnServer = func(section *store.Section) *wire.Command {
		return countBitsScript.On(section.Key, oneBit.length(section.Gen, section.Shard))
	}
	form.CountInClient = func(section *store.Section) (int64, error) {
		r, err := runOf(section)
		return r.count(), err
	}
	form.Decode = func(section *store.Section, yield func(store.Entry) bool) error {
		r, err := runOf(section)
		r.eachID(func(id uint64) bool { return yield(store.Entry{Key: keytype.Key{Int: id}}) })
		return err
	}
	form.Copy = copyBits
	return form
}

// copyBits builds shards by copying whole bytes.
func copyBits(to *store.Generation, shards []uint64, sections []*store.Section) (built store.Built, err error) {
	sources := make([]run, len(sections))
	for i, section := range sections {
		sources[i], err = wholeRun(section)
		if err != nil {
			return built, err
		}
		for id := max(section.Range.Lo, to.All().Hi); id < section.Range.Hi; id++ {
			if isSet(sources[i].data, int(id-8*sources[i].first)) {
				e := store.Entry{Key: keytype.Key{Int: id}, Value: []byte{1}}
				built.Misfits = append(built.Misfits, store.PastCapacity(section.Gen, to, e))
			}
		}
	}
	for _, shard := range shards {
		ids := to.Range(shard)
		made := run{first: ids.Lo / 8, data: make([]byte, oneBit.length(to, shard))}
		for _, source := range sources {
			if first := max(source.first, made.first); first < min(source.end(), made.end()) {
				copy(made.data[first-made.first:], source.data[first-source.first:])
			}
		}
		if usedBits := ids.Hi % 8; usedBits > 0 {
			made.data[len(made.data)-1] &^= 0xff >> usedBits
		}
		built.Commands = append(built.Commands, filled(made.data))
		built.Entries += made.count()
	}
	return built, nil
}

func isSet(data []byte, bit int) bool { return data[bit/8]&(0x80>>(bit%8)) != 0 }

// run is some consecutive bytes of a bitmap.
type run struct {
	first uint64 // the index of data[0] in the whole bitmap
	data  []byte
}

// wholeRun returns all the bits of a section's shard.
func wholeRun(section *store.Section) (run, error) {
	body, err := oneBit.body(section.Gen, section.Shard, section.Key, section.Content)
	return run{first: section.Gen.Range(section.Shard).Lo / 8, data: body}, err
}

// runOf returns a section's bits. Shards start on whole bytes. A section that does not can only follow
// the end of a smaller capacity, so the bits that are skipped were not set when the walk began.
func runOf(section *store.Section) (run, error) {
	whole, err := wholeRun(section)
	if err != nil {
		return run{}, err
	}
	first := (section.Range.Lo + 7) / 8
	end := (section.Range.Hi + 7) / 8
	return run{first: first, data: whole.data[first-whole.first : end-whole.first]}, nil
}

func (r run) end() uint64 { return r.first + uint64(len(r.data)) }

func (r run) count() (n int64) {
	for _, b := range r.data {
		n += int64(bits.OnesCount8(b))
	}
	return n
}

// eachID yields the id of each bit that is set, in order, and reports whether yield wants more.
func (r run) eachID(yield func(id uint64) bool) bool {
	for i, b := range r.data {
		for b != 0 {
			bit := bits.LeadingZeros8(b)
			if !yield(8*(r.first+uint64(i)) + uint64(bit)) {
				return false
			}
			b &^= 0x80 >> bit
		}
	}
	return true
}
