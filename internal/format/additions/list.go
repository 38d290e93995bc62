package additions

import (
	"math"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// List is the additions of one record, end to end.
type List []byte

// valid reports whether each addition is whole and not empty, and the ids ascend.
func (l List) valid() bool {
	for previous := uint64(0); len(l) > 0; {
		id, rest, ok := varint.Cut(l)
		if !ok || id <= previous || id > math.MaxInt32 {
			return false
		}
		data, rest, ok := varint.CutBytes(rest)
		if !ok || len(data) == 0 {
			return false
		}
		l = rest
		previous = id
	}
	return true
}

// first splits off the first addition of a valid list that is not empty.
func (l List) first() (id int, data []byte, rest List) {
	number, after, _ := varint.Cut(l)
	data, rest, _ = varint.CutBytes(after)
	return int(number), data, rest
}

// takeBelow removes the additions whose ids are below some id, and returns them.
func (l *List) takeBelow(limit int) List {
	all := *l
	for len(*l) > 0 {
		id, _, rest := l.first()
		if id >= limit {
			break
		}
		*l = rest
	}
	return all[:len(all)-len(*l)]
}

// Take returns the data of the addition with an id, or nil. It removes the additions up to that one, so calls must
// come in the order of the ids.
func (l *List) Take(wanted int) []byte {
	l.takeBelow(wanted)
	if len(*l) == 0 {
		return nil
	}
	id, data, rest := l.first()
	if id != wanted {
		return nil
	}
	*l = rest
	return data
}
