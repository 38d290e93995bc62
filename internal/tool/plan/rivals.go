package plan

import (
	"strings"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Plain is what the same entries take in Redis without shardgen.
type Plain struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// plainValue is a value as it is commonly stored by hand: a record as a JSON object, bytes as they are,
// and any other value as text.
func (s *subject) plainValue(e store.Entry) ([]byte, error) {
	record := s.entryType.Record
	if record == nil {
		return e.Value, nil
	}
	if s.hasNamedRecord() {
		return s.keyless.AppendJSON(nil, e)
	}
	texts, err := s.entryType.Texts(e.Value)
	if err != nil {
		return nil, err
	}
	if record.Fields[0].Type == layout.Bytes {
		return e.Value, nil
	}
	return []byte(strings.Join(texts, "")), nil
}

// withEncoding adds the encoding that plainValue gives a record to the name of a rival.
func (s *subject) withEncoding(name string) string {
	if s.hasNamedRecord() || s.entryType.BareList() != nil {
		return name + ", JSON"
	}
	return name
}

// inOneKey is a rival that keeps all entries in one Redis value of that size.
func (s *subject) inOneKey(name string, valueBytes float64) Plain {
	stored := keys{count: 1, bytes: textOf(s.Prefix) + valueBytes, expire: s.Retention > 0}
	return Plain{name, whole(stored.total())}
}

// inKeyEach is the rival that keeps each entry in a STRING of its own.
func (s *subject) inKeyEach(entries population) Plain {
	stored := keys{count: entries.n, bytes: entries.n * entries.mean(ownKey), expire: s.TTL > 0 || s.Retention > 0}
	return Plain{s.withEncoding("a key each"), whole(stored.total())}
}

// inOneSet is the rival that keeps the keys alone.
func (s *subject) inOneSet(entries population) Plain {
	intsetWidth := float64(s.entryType.Key.Bits / 8)
	return s.inOneKey("one SET", setValue(entries.n, intsetWidth, entries.n*entries.mean(keyLoose)))
}

// recordRivals are the ways to keep a record for each key.
func (s *subject) recordRivals(entries population) []Plain {
	if s.entryType.BareList() != nil {
		return []Plain{s.inItemsEach(entries), s.inKeyEach(entries)}
	}
	if s.TTL > 0 {
		return []Plain{s.inKeyEach(entries)} // The fields of a HASH cannot expire.
	}
	const elementOverhead = 3 // in a listpack, for a value of FieldBytes
	compact := entries.n * (entries.mean(keyPacked) + entries.mean(textPacked))
	loose := entries.n * (entries.mean(keyLoose) + entries.mean(textLoose))
	hash := hashValue(entries.n, compact, loose)
	if entries.mean(textPacked) > route.FieldBytes+elementOverhead {
		hash = promotedValue(entries.n, loose)
	}
	return []Plain{s.inOneKey(s.withEncoding("one HASH"), hash), s.inKeyEach(entries)}
}
