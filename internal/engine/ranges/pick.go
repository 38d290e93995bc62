package ranges

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// wordCost is about how many bytes of a whole shard can be fetched for the cost of one BITFIELD GET,
// and maxWords how many of those keep a command well under a millisecond.
const (
	wordCost = 256
	maxWords = 1024
)

// picker reads parts of shards: by BITFIELD_RO, or where a batch needs many, from the whole string.
type picker struct {
	width func(*store.Generation) width
	words func(*store.Generation) int // the GETs for each item

	addGets  func(store.Batch, *wire.Command) // adds the GETs
	takeGets func(store.Batch, *wire.Command) // reads their results, which follow the marker
	takeBody func(store.Batch, []byte)        // reads from the whole shard
}

func (p picker) fetchesWhole(b store.Batch) bool {
	words := len(b.Items) * p.words(b.Gen)
	return words > maxWords || words*wordCost > p.width(b.Gen).length(b.Gen, b.Shard)
}

func (p picker) read(ctx context.Context, s *store.Store, op *store.Op) store.Failures {
	op.Limit = len(op.Keys)
	op.Command = func(b store.Batch) *wire.Command {
		if p.fetchesWhole(b) {
			return fetch(b.Key)
		}
		command := wire.On("bitfield_ro", b.Key, 3+3*len(b.Items)*p.words(b.Gen))
		markerAt := p.width(b.Gen).length(b.Gen, b.Shard)
		command.Add("get", "u8", 8*markerAt)
		p.addGets(b, command)
		return command
	}
	op.Reply = func(b store.Batch, reply *wire.Command) error {
		switch {
		case p.fetchesWhole(b) && !reply.Nil():
			return op.Content(b, &store.Section{Content: reply.Texts()})
		case reply.IntAt(0) != int64(marker[0]):
			return store.ErrAbsent
		}
		p.takeGets(b, reply)
		return nil
	}
	op.Content = func(b store.Batch, whole *store.Section) error {
		body, err := p.width(b.Gen).body(b.Gen, b.Shard, b.Key, whole.Content)
		if err == nil {
			p.takeBody(b, body)
		}
		return err
	}
	return s.Read(ctx, op)
}
