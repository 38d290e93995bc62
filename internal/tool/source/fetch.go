package source

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

const (
	headBytes = 2 << 10  // of a string, read before its length is known
	maxText   = 16 << 20 // of a string that is read whole
	largeKeys = 32       // the other values that are read at a time
)

// RecordFields is the most fields of a HASH that is to become a record.
const RecordFields = 4096

// missing is the reply of PEXPIRETIME for a key that does not exist.
const missing = -2

// A pending is a key whose value takes more than one command to read.
type pending struct {
	index int // among the names of a fetch
	name  string
	Value
}

// fetch calls found for each of the keys that exists, in no particular order.
func (r *Reader) fetch(ctx context.Context, names []string, found func(i int, v Value)) error {
	heads := make([]*wire.Command, len(names))
	deadlines := make([]*wire.Command, len(names))
	for i, name := range names {
		heads[i] = wire.Plain("getrange", name, 0, headBytes-1)
		deadlines[i] = wire.Plain("pexpiretime", name)
	}
	commands := deadlines
	if !r.KeysOnly {
		commands = slices.Concat(heads, deadlines)
	}
	if err := r.doAnyType(ctx, commands...); err != nil {
		return err
	}
	var large []*pending
	for i, head := range heads {
		v := Value{Type: String, Deadline: max(0, deadlines[i].Int())}
		// An empty head may be that of a key which was created just after it.
		isWhole := head.Err == nil && 0 < len(head.Text()) && len(head.Text()) < headBytes
		switch {
		case deadlines[i].Int() == missing:
		case isWhole || r.KeysOnly:
			v.Text = head.Text()
			found(i, v)
		default:
			large = append(large, &pending{index: i, name: names[i], Value: v})
		}
	}
	return r.fetchLarge(ctx, large, found)
}

func (r *Reader) fetchLarge(ctx context.Context, keys []*pending, found func(i int, v Value)) error {
	if err := r.measure(ctx, keys); err != nil {
		return err
	}
	for chunk := range slices.Chunk(keys, largeKeys) {
		if err := r.readWhole(ctx, chunk); err != nil {
			return err
		}
		if err := r.readFieldDeadlines(ctx, chunk); err != nil {
			return err
		}
		for _, p := range chunk {
			if p.Type != None {
				found(p.index, p.Value)
			}
			p.Value = Value{} // Only one chunk's values stay in memory.
		}
	}
	return nil
}

// measure sets each key's type and size.
func (r *Reader) measure(ctx context.Context, keys []*pending) error {
	commands := make([]*wire.Command, len(keys))
	for i, p := range keys {
		commands[i] = wire.Plain("type", p.name)
	}
	if err := r.client.Do(ctx, commands...); err != nil {
		return err
	}
	for i, p := range keys {
		p.Type = Type(commands[i].Text())
		commands[i] = SizeOf(p.name, p.Type)
	}
	if err := r.doAnyType(ctx, commands...); err != nil {
		return err
	}
	for i, p := range keys {
		p.Size = commands[i].Int()
		if commands[i].Err != nil {
			p.Err = ErrChanged
		}
	}
	return nil
}

// readWhole reads the keys that are within the limits. It gives a key that has gone the type None.
func (r *Reader) readWhole(ctx context.Context, keys []*pending) error {
	var reads []*wire.Command
	var asked []*pending
	for _, p := range keys {
		read := r.readCommand(p)
		p.Unread = read == nil
		if read != nil {
			reads = append(reads, read)
			asked = append(asked, p)
		}
	}
	if err := r.doAnyType(ctx, reads...); err != nil {
		return err
	}
	for i, p := range asked {
		switch texts := reads[i].Texts(); {
		case reads[i].Err != nil:
			p.Err = ErrChanged
		case len(texts) == 0:
			p.Type = None
		case p.Type == String:
			p.Text = texts[0]
		case p.Type == Hash:
			p.Fields = texts
		case p.Type == Set:
			p.Items = slices.Sorted(slices.Values(texts))
		default:
			p.Items = texts
		}
	}
	return nil
}

// readCommand returns nil for a value that is to stay unread.
func (r *Reader) readCommand(p *pending) *wire.Command {
	switch {
	case p.Type == String && p.Size <= maxText && (!r.Streams || p.Size < headBytes):
		return wire.Plain("get", p.name)
	case p.Type == Hash && p.Size <= r.MaxFields:
		return wire.Plain("hgetall", p.name)
	case p.Type == List && p.Size <= r.MaxItems:
		return wire.Plain("lrange", p.name, 0, r.MaxItems) // One more shows a list that has grown too long.
	case p.Type == Set && p.Size <= r.MaxItems:
		return wire.Plain("smembers", p.name)
	}
	return nil
}
