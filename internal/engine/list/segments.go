package list

import (
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

func (e *Engine) endsKey(g *store.Generation) string { return e.store.Name.Together(g.Tag, "ends") }

func (e *Engine) segmentKey(g *store.Generation, segment int64) string {
	return e.store.Name.Together(g.Tag, strconv.FormatInt(segment, 10))
}

func segmentOf(g *store.Generation, position int64) int64 {
	if position < 0 {
		return (position+1)/g.Segment - 1
	}
	return position / g.Segment
}

// segmentEnd is the first position of the segment after the one that holds a position.
func segmentEnd(g *store.Generation, position int64) int64 {
	return (segmentOf(g, position) + 1) * g.Segment
}

// call starts a script on a segment. The script may also touch some further segments.
func (e *Engine) call(script *wire.Script, g *store.Generation, side Side, segment int64, further ...int64) *wire.Command {
	keys := []string{e.endsKey(g), e.segmentKey(g, segment)}
	for _, other := range further {
		keys = append(keys, e.segmentKey(g, other))
	}
	return script.OnAll(keys, g.Deadline, g.Segment, segment, string(side))
}

func (e *Engine) run(ctx context.Context, g *store.Generation, command *wire.Command) error {
	return e.store.Run(ctx, e.endsKey(g)+" or a segment", command)
}
