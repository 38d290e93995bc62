package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// listModel is segments of items, and a HASH that holds the positions of the ends.
type listModel struct{ *subject }

func newListModel(s *subject) model { return listModel{s} }

func (m listModel) typical() (typicalEntries, error) { return m.typicalRecords() }

func (listModel) weigh(w *weight, e store.Entry) error {
	w[inCompact] = packed(e.Value)
	return nil
}

func (m listModel) footprint(entries population) footprint {
	length := float64(m.geometry.Segment)
	segmentBytes := func(items float64) float64 { return listValue(items, entries.mean(inCompact)) }
	f := footprint{
		shards:    shards{count: math.Ceil(entries.n / length), bytes: inRuns(entries.n, length, segmentBytes)},
		shardName: textOf(m.stem + "{hashtag}100"),
	}
	ends := hashValue(2, packed("first")+packed("0")+packed("end")+packed("1000000"), 0)
	f.others.add(1, f.shardName, ends)
	return f
}

func (m listModel) rivals(entries population) []Plain {
	return []Plain{m.inOneKey(m.withEncoding("one LIST"), listValue(entries.n, entries.mean(textPacked)))}
}

func (m listModel) shards(planned population) Sharding {
	length := m.geometry.Segment
	return Sharding{
		Shards:   whole(m.footprint(planned).shards.count),
		Encoding: "quicklist",
		Fill:     float64(length),
		Used:     float64(length),
		Limit:    length,
	}
}

func (listModel) summary(s Sharding) string {
	return english.Sprintf("Segments of %.0f items each.", s.Fill)
}

func (listModel) warnings(*outcome) []string { return nil }

// keylessEntryType returns the type of entries that are a record alone, as a list's items are.
func keylessEntryType(r *layout.Record) (dynamic.EntryType, error) {
	return dynamic.EntryTypeOf(&layout.Layout{Kind: layout.List, Value: *r})
}
