package plan

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shardgen/shardgen/internal/store"
)

type blobModel struct{ ownKeys }

func newBlobModel(s *subject) model { return blobModel{ownKeys{s}} }

func (m blobModel) typical() (typicalEntries, error) {
	const (
		count        = 1000
		typicalBytes = 1 << 20
	)
	size := min(typicalBytes, cmp.Or(m.MaxSize, math.MaxInt64))
	return typicalEntries{
		count:   count,
		value:   make([]byte, size),
		assumed: []string{english.Sprintf("values of %d bytes", size)},
	}, nil
}

func (m blobModel) weigh(w *weight, e store.Entry) error {
	const (
		defaultChunkBytes = 256 << 10
		reservedBytes     = 40 // of each chunk, which its payload cannot use
		checksumBytes     = 8
		valueID           = "twelveletter"
	)
	name := m.keyName(e)
	size := float64(len(e.Value))
	payload := max(1, cmp.Or(m.ChunkSize, defaultChunkBytes)-reservedBytes)

	summary := fmt.Sprintf("%s 0 %.0f %d 0123456789abcdef", valueID, size, payload)
	head := textOf(name) + hashValue(1, packed("")+packed(summary), 0)
	chunkName := textOf(name + "," + valueID + ",0")
	chunks := inRuns(size, float64(payload), func(n float64) float64 {
		return chunkName + objectBytes + text(n+checksumBytes)
	})
	w[slots] = 1 + math.Ceil(size/float64(payload))
	w[inCompact] = head + chunks
	return nil
}

func (m blobModel) shards(planned population) Sharding {
	return Sharding{Shards: m.keyCount(planned), Encoding: "string"}
}

func (blobModel) summary(Sharding) string {
	return "For each value, a head and a string for each chunk."
}
