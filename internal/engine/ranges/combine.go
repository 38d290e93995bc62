package ranges

import (
	"context"
	"iter"
	"math"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Operator folds a further bitmap's byte into the result so far.
type Operator func(result, next byte) byte

// Or is the operator of a union.
func Or(result, next byte) byte { return result | next }

// And is the operator of an intersection.
func And(result, next byte) byte { return result & next }

// AndNot is the operator of a difference.
func AndNot(result, next byte) byte { return result &^ next }

// Combination is bitmaps folded from left to right. It is computed in the client as the operands
// stream by, so it works across cluster slots and writes nothing.
type Combination struct {
	Operator Operator
	Operands []*store.Store
}

// Len counts the bits of the result.
func (c Combination) Len(ctx context.Context) (total int64, err error) {
	err = c.fold(ctx, func(r run) bool {
		total += r.count()
		return true
	})
	if err != nil {
		return 0, err
	}
	return total, nil
}

// All yields the ids of the result, in order.
func (c Combination) All(ctx context.Context) iter.Seq2[keytype.Key, error] {
	return func(yield func(keytype.Key, error) bool) {
		yieldID := func(id uint64) bool { return yield(keytype.Key{Int: id}, nil) }
		err := c.fold(ctx, func(r run) bool { return r.eachID(yieldID) })
		if err != nil {
			yield(keytype.Key{}, err)
		}
	}
}

// operand is a walk and the part of its current section that has not been used.
type operand struct {
	next func() (*store.Section, error, bool)
	head run
}

// fill leaves head empty only at the end of the walk.
func (o *operand) fill() (err error) {
	for len(o.head.data) == 0 && err == nil {
		section, walkErr, more := o.next()
		if walkErr != nil || !more {
			return walkErr
		}
		o.head, err = runOf(section)
	}
	return err
}

// fold shows visit the result wherever any operand has a shard, until it returns false.
func (c Combination) fold(ctx context.Context, visit func(run) bool) error {
	operands := make([]operand, len(c.Operands))
	for i, s := range c.Operands {
		next, stop := iter.Pull2(s.Walk(ctx))
		defer stop()
		operands[i].next = next
	}
	var result []byte
	for {
		for i := range operands {
			if err := operands[i].fill(); err != nil {
				return err
			}
		}
		first, end := window(operands)
		if first == end {
			return nil
		}
		result = append(result[:0], make([]byte, end-first)...)
		for i := range operands {
			var data []byte // nil where the operand has no shard
			if head := &operands[i].head; len(head.data) > 0 && head.first == first {
				data = head.data[:len(result)]
				*head = run{first: end, data: head.data[len(result):]}
			}
			switch {
			case i == 0:
				copy(result, data)
			case data != nil:
				for j, b := range data {
					result[j] = c.Operator(result[j], b)
				}
			case c.Operator(0xff, 0) == 0:
				clear(result)
			}
		}
		if !visit(run{first: first, data: result}) {
			return nil
		}
	}
}

// window returns the first bytes that any operand has and that each has either all or none of.
func window(operands []operand) (first, end uint64) {
	first, end = math.MaxUint64, math.MaxUint64
	for _, o := range operands {
		if len(o.head.data) > 0 {
			first = min(first, o.head.first)
		}
	}
	for _, o := range operands {
		switch {
		case len(o.head.data) == 0:
		case o.head.first == first:
			end = min(end, o.head.end())
		default:
			end = min(end, o.head.first)
		}
	}
	return first, end
}
