package buckets

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// ReadLimit is the most keys that one command reads.
func (s Shards) ReadLimit(*store.Generation) int { return 128 }

// Read starts a read of the records of a batch's keys.
func (s Shards) Read(b store.Batch, keys []keytype.Key) *wire.Command {
	f := s.format(b.Gen)
	if len(b.Items) == 1 && !f.expires {
		return wire.Plain("lindex", b.Key, f.bucketOf(keys[b.Items[0]]))
	}
	command := getScript.On(b.Key, b.Gen.Buckets, f.expires).Grow(len(b.Items))
	for _, item := range b.Items {
		command.Add(f.bucketOf(keys[item]))
	}
	return command
}

// TakeRecords delivers the records in the reply to [Shards.Read]. It leaves no item to be read again.
func (s Shards) TakeRecords(b store.Batch, op *store.Op, reply *wire.Command, receive store.Receiver) (again []int, err error) {
	if reply.Nil() {
		return nil, store.ErrAbsent
	}
	f := s.format(b.Gen)
	now := reply.IntAt(0)
	storedKey := make([]byte, 0, 32)
	for i, item := range b.Items {
		bucket := reply.Text()
		if reply.Len() > 0 {
			bucket, _ = reply.TextAt(i + 1)
		}
		key := op.Keys[item]
		storedKey = f.appendKey(storedKey[:0], key)
		e, found, err := f.find(f.bucketOf(key), bucket, storedKey)
		switch {
		case err != nil:
			op.Fail(item, store.Damaged(b.Key, err.Error()))
		case found && f.isLive(e, now):
			op.Deliver(receive, item, b.Gen, wire.Bytes(e.record))
		}
	}
	return nil, nil
}

// TimeLeft starts a read of an entry's time to live, in a generation whose entries expire.
func (s Shards) TimeLeft(b store.Batch, key keytype.Key) *wire.Command {
	f := s.format(b.Gen)
	return s.call(timeLeftScript, b.Gen, b.Key).Add(f.bucketOf(key), f.appendKey(nil, key))
}
