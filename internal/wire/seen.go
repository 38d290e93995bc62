package wire

import (
	"encoding/binary"
	"hash/maphash"
)

// Seen tells which of a scan's keys or elements are new. It keeps 96 bits of a hash of each, in 16 to 32
// bytes, so the chance that it confuses any two of a billion is below 1e-11. The zero value is ready for use.
type Seen struct {
	seeds  [2]maphash.Seed
	hashes map[[12]byte]struct{}
}

// Add reports whether text is new.
func (s *Seen) Add(text string) bool {
	hash := s.hash(text)
	before := len(s.hashes)
	s.hashes[hash] = struct{}{}
	return len(s.hashes) > before
}

// Has reports whether text has been added.
func (s *Seen) Has(text string) bool {
	hash := s.hash(text)
	_, has := s.hashes[hash]
	return has
}

// Len is the number of different texts that have been added.
func (s *Seen) Len() int { return len(s.hashes) }

func (s *Seen) hash(text string) [12]byte {
	if s.hashes == nil {
		s.seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
		s.hashes = map[[12]byte]struct{}{}
	}
	var hash [12]byte
	binary.BigEndian.PutUint64(hash[:], maphash.String(s.seeds[0], text))
	binary.BigEndian.PutUint32(hash[8:], uint32(maphash.String(s.seeds[1], text)))
	return hash
}
