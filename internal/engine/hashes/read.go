package hashes

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// HMGET is the fastest read, and a value that turns out to have pieces is read again by a script.

// ReadingWhole returns shards whose reads leave no item to be read again.
func (s Shards) ReadingWhole() Shards {
	s.readsWhole = true
	return s
}

func (s Shards) scripted(g *store.Generation) bool {
	l := s.store.LayoutOf(g)
	return s.readsWhole || l.Expires || l.Value.Size() >= route.FieldBytes
}

// ReadLimit is the most keys that one command reads.
func (Shards) ReadLimit(*store.Generation) int { return batchLimit }

// Read starts a read of the records of a batch's keys.
func (s Shards) Read(b store.Batch, keys []keytype.Key) *wire.Command {
	if s.scripted(b.Gen) {
		return s.addFields(s.call(getScript, b.Gen, b.Key), b, keys)
	}
	return s.addFields(wire.On("hmget", b.Key, 1+len(b.Items)).Add(marker), b, keys)
}

// TakeRecords delivers the records in the reply to [Shards.Read], which lists the marker and then each item's
// value. It returns the items of which it got only the first piece.
func (s Shards) TakeRecords(b store.Batch, op *store.Op, reply *wire.Command, receive store.Receiver) (again []int, err error) {
	pieces, marked := reply.TextAt(0)
	if marked && !validMarker(pieces) {
		return nil, store.Damaged(b.Key, errNoMarker.Error())
	}
	for i, item := range b.Items {
		value, isText := reply.TextAt(i + 1)
		switch {
		case reply.NilAt(i + 1):
		case !marked:
			return nil, store.Damaged(b.Key, errNoMarker.Error())
		case !isText:
			op.Fail(item, store.Damaged(b.Key, errLacksPiece.Error()))
		case len(value) == route.FieldBytes && !s.scripted(b.Gen):
			again = append(again, item)
		default:
			deliver(b, op, item, value, receive)
		}
	}
	if !marked {
		return nil, store.ErrAbsent
	}
	return again, nil
}

func deliver(b store.Batch, op *store.Op, item int, value string, receive store.Receiver) {
	record, err := recordOf(op.Keys[item], value)
	if err != nil {
		op.Fail(item, store.Damaged(b.Key, err.Error()))
		return
	}
	op.Deliver(receive, item, b.Gen, record)
}

// TimeLeft starts a read of an entry's time to live, in a generation whose entries expire.
func (s Shards) TimeLeft(b store.Batch, key keytype.Key) *wire.Command {
	return s.call(timeLeftScript, b.Gen, b.Key).Add(s.field(b, key))
}
