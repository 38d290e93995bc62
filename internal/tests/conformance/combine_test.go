package conformance

import (
	"fmt"
	"time"
)

// operand is a partition and the ids that it holds.
type operand[P any] struct {
	partition P
	ids       map[uint64]bool
}

func setOf(ids []uint64) map[uint64]bool {
	set := map[uint64]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// fillOperands returns a partition that has not begun, one that has expired, and one for each number
// of draws.
func fillOperands[P any](r *run, in func(string, time.Time) P, id func(*run) uint64, draws []int,
	add func(P, []uint64) error,
) []operand[P] {
	operands := []operand[P]{{partition: in("idle", today)}, {partition: in("a", longAgo)}}
	for i, n := range draws {
		partition := in("a", today.AddDate(0, 0, -i))
		ids := make([]uint64, n)
		for j := range ids {
			ids[j] = id(r)
		}
		r.ok(add(partition, ids))
		operands = append(operands, operand[P]{partition, setOf(ids)})
	}
	return operands
}

func choose[P any](operands []operand[P], chosen []int) (partitions []P, models []map[uint64]bool) {
	for _, i := range chosen {
		partitions, models = append(partitions, operands[i].partition), append(models, operands[i].ids)
	}
	return partitions, models
}

// combinations checks no operand, every ordered pair of n, and some longer lists, and then that no
// key has come or gone.
func (r *run) combinations(n int, check func(chosen []int)) {
	before := r.deadlines()
	lists := [][]int{{}}
	for i := range n {
		lists = append(lists, []int{i}, []int{n - 1, n - 2, i}, some(r, 6, func() int { return r.IntN(n) }))
		for j := range n {
			lists = append(lists, []int{i, j})
		}
	}
	for _, chosen := range lists {
		r.step = fmt.Sprint("combining the operands ", chosen)
		check(chosen)
	}
	r.step = "the keys after combining"
	got(r.deadlines(), nil).is(r, before)
}
