package buckets

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A plain LINDEX for each key costs the server less than a script does, which must copy and hash every bucket.
// Where entries expire it takes a script all the same, to learn the server's time.

// ReadLimit is the most keys that one command reads.
func (s Shards) ReadLimit(g *store.Generation) int {
	if s.store.LayoutOf(g).Expires {
		return batchItems
	}
	return 1
}

// Read starts a read of the records of a batch's keys.
func (s Shards) Read(b store.Batch, keys []keytype.Key) *wire.Command {
	if !s.store.LayoutOf(b.Gen).Expires {
		return wire.Plain("lindex", b.Key, b.Gen.Bucket(s.store.KeyType, keys[b.Items[0]]))
	}
	command := getScript.On(b.Key, b.Gen.Buckets).Grow(len(b.Items))
	for _, item := range b.Items {
		command.Add(b.Gen.Bucket(s.store.KeyType, keys[item]))
	}
	return command
}

// TakeRecords delivers the records in the reply to [Shards.Read]. It returns the items that a script did not come to.
func (s Shards) TakeRecords(b store.Batch, op *store.Op, reply *wire.Command, receive store.Receiver) (again []int, err error) {
	if reply.Nil() {
		return nil, store.ErrAbsent
	}
	f := s.format(b.Gen)
	now := reply.IntAt(0)
	for i, item := range b.Items {
		bucket, came := reply.Text(), true
		if f.expires {
			bucket, came = reply.TextAt(i + 1)
		}
		if !came {
			return b.Items[i:], nil
		}
		e, found, err := f.find(bucket, op.Keys[item], now)
		switch {
		case err != nil:
			op.Fail(item, store.Damaged(b.Key, err.Error()))
		case found:
			op.Deliver(receive, item, b.Gen, wire.Bytes(e.record))
		}
	}
	return nil, nil
}

// TimeLeft starts a read of an entry's time to live, in a generation whose entries expire.
func (s Shards) TimeLeft(b store.Batch, key keytype.Key) *wire.Command {
	f := s.format(b.Gen)
	return s.call(timeLeftScript, b.Gen, b.Key).Add(f.BucketOf(key), f.AppendKey(nil, key))
}
