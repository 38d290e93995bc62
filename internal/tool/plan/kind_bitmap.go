package plan

import (
	"math"

	"github.com/shardgen/shardgen/runtime/layout"
)

type bitmapModel struct{ ranged }

func newBitmapModel(s *subject) model { return bitmapModel{ranged{subject: s, bitsEach: 1}} }

func (m bitmapModel) typical() (typicalEntries, error) { return m.typicalRecords() }

func (m bitmapModel) rivals(entries population) []Plain {
	const maxStringBits = 1 << 32
	ids := entries.n
	if entries.sample != nil {
		ids = float64(entries.sample.ids.greatest) + 1
	}
	if ids > maxStringBits {
		return []Plain{m.inOneSet(entries)}
	}
	return []Plain{m.inOneKey("one STRING", objectBytes+text(math.Ceil(ids/8))), m.inOneSet(entries)}
}

func (m bitmapModel) warnings(o *outcome) []string {
	return m.idWarnings(o, layout.Set)
}
