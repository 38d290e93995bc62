package plan

import (
	"github.com/shardgen/shardgen/internal/store"
)

type hllModel struct{ *subject }

func newHLLModel(s *subject) model { return hllModel{s} }

func (m hllModel) typical() (typicalEntries, error) { return m.typicalKeys(), nil }

// weigh has nothing to set, because only the number of keys matters.
func (hllModel) weigh(*weight, store.Entry) error { return nil }

func (m hllModel) footprint(entries population) footprint {
	return footprint{shards: shards{count: 1, bytes: hllValue(entries.n)}, shardName: m.shardName()}
}

func (m hllModel) rivals(entries population) []Plain { return []Plain{m.inOneSet(entries)} }

func (hllModel) shards(population) Sharding { return Sharding{Shards: 1, Encoding: "string"} }

func (hllModel) summary(Sharding) string { return "One HyperLogLog, which stops growing at 12 KiB." }

func (hllModel) warnings(*outcome) []string { return nil }
