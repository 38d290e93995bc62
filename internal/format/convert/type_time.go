package convert

import "github.com/shardgen/shardgen/runtime/layout"

// timeCoder widens to a finer unit or a larger range.
type timeCoder struct{ keepsValue }

func (timeCoder) widens(from, to *layout.Field) bool {
	return to.Type == from.Type && coversRange(from, to, float64(from.Tick())/float64(to.Tick()))
}
