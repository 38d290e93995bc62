package plan

import (
	"encoding/binary"

	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/store"
)

// rankingModel is hashed shards of scores, and a ZSET for each end.
type rankingModel struct{ hashed }

func newRankingModel(s *subject) model { return rankingModel{newHashed(s)} }

func (m rankingModel) typical() (typicalEntries, error) {
	entries, err := m.typicalRecords()
	entries.assumed = []string{"scores of six digits"}
	return entries, err
}

func (m rankingModel) weigh(w *weight, e store.Entry) error {
	score := int64(binary.BigEndian.Uint64(e.Value))
	m.form.weigh(w, e.Key, hashes.AppendNumber(nil, score))
	return nil
}

func (m rankingModel) footprint(entries population) footprint {
	const ends = 2
	// A member is a letter and then the key. Each end also has a member for its state.
	member := entries.mean(keyPacked) + 1
	if m.routed.IsInteger() {
		member = packed("m01234567")
	}
	members := 1 + min(entries.n, 2*float64(m.Keep))
	end := zsetValue(members, member+entries.mean(textPacked), text(member-2))

	f := m.hashed.footprint(entries)
	f.others.add(ends, f.shardName, ends*end)
	return f
}

func (m rankingModel) rivals(entries population) []Plain {
	zset := zsetValue(entries.n, entries.mean(keyPacked)+entries.mean(textPacked), entries.mean(keyLoose))
	return []Plain{m.inOneKey("one ZSET", zset)}
}
