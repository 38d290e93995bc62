package source

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// sameDeadline is how many milliseconds apart the deadlines of fields may be, if a program set them one after another.
const sameDeadline = 1000

// readFieldDeadlines reads when the fields of each HASH expire.
func (r *Reader) readFieldDeadlines(ctx context.Context, keys []*pending) error {
	var hashes []*pending
	var commands []*wire.Command
	for _, p := range keys {
		if p.Fields != nil {
			hashes = append(hashes, p)
			commands = append(commands, fieldDeadlines(p.name, namesIn(p.Fields)))
		}
	}
	if err := r.askFieldDeadlines(ctx, commands...); err != nil {
		return err
	}
	for i, p := range hashes {
		names := namesIn(p.Fields)
		deadlines := make([]int64, len(names))
		for n := range names {
			deadlines[n] = earlier(p.Deadline, max(0, commands[i].IntAt(n)))
		}
		p.expireWith(names, deadlines)
	}
	return nil
}

func namesIn(pairs []string) (names []string) {
	for pair := range slices.Chunk(pairs, 2) {
		names = append(names, pair[0])
	}
	return names
}

func fieldDeadlines(name string, fields []string) *wire.Command {
	return wire.Plain("hpexpiretime", name, "fields", len(fields)).AddTexts(fields)
}

// askFieldDeadlines leaves the replies empty on a server whose fields cannot expire.
func (r *Reader) askFieldDeadlines(ctx context.Context, commands ...*wire.Command) error {
	if r.noFieldExpiry || len(commands) == 0 {
		return nil
	}
	err := r.doAnyType(ctx, commands...)
	if wire.Denied(err) {
		r.noFieldExpiry = true
		return nil
	}
	return err
}

// expireWith makes an entry last as long as the last of its fields, each of which has a deadline or 0.
func (v *Value) expireWith(names []string, deadlines []int64) {
	v.Deadline = 0
	if !slices.Contains(deadlines, 0) {
		v.Deadline = slices.Max(deadlines)
	}
	for i, deadline := range deadlines {
		if deadline == 0 || v.Deadline != 0 && v.Deadline-deadline <= sameDeadline {
			continue
		}
		if v.EarlyFields == nil {
			v.EarlyFields = map[string]int64{}
		}
		v.EarlyFields[names[i]] = deadline
	}
}

// earlier returns the first of two deadlines, where 0 is never.
func earlier(a, b int64) int64 {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// NextChange returns the first time at which the entry or one of its fields expires, or 0.
func (v *Value) NextChange() int64 {
	next := v.Deadline
	for _, deadline := range v.EarlyFields {
		next = earlier(next, deadline)
	}
	return next
}
