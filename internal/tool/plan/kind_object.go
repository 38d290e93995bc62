package plan

import (
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

type objectModel struct{ ownKeys }

func newObjectModel(s *subject) model { return objectModel{ownKeys{s}} }

func (m objectModel) typical() (typicalEntries, error) { return m.typicalRecords() }

// weigh treats an object as a lone hash shard, whose keys are the ids of the properties that are not zero.
func (m objectModel) weigh(w *weight, e store.Entry) error {
	record := m.entryType.Record
	properties, err := fields.Split(record, e.Value)
	if err != nil {
		return err
	}
	form := hashForm{keyType: keytype.Uint(64)}
	var sum weight
	for i, property := range properties {
		if len(property) > 0 {
			form.weigh(&sum, keytype.Key{Int: uint64(record.Fields[i].ID)}, property)
		}
	}
	w[slots] = 1
	w[inCompact] = textOf(m.keyName(e)) + form.size(&sum).bytes
	return nil
}

func (m objectModel) shards(planned population) Sharding {
	return Sharding{Shards: m.keyCount(planned), Encoding: "listpack"}
}

func (objectModel) summary(Sharding) string {
	return "One HASH for each key, with a field for each property."
}
