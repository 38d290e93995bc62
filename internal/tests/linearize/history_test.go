package linearize

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
)

// illegal starts the report of a history that has no explanation.
const illegal = "not linearizable"

// event is one operation on one key.
type event struct {
	name        string
	effect      effect
	arg, answer int64
	unknown     bool
	from, to    time.Duration
}

var register = porcupine.Model{
	Init: func() any { return int64(0) },
	Step: func(state, input, _ any) (bool, any) {
		e := input.(event)
		next, answer := e.effect(state.(int64), e.arg)
		return e.unknown || answer == e.answer, next
	},
}

type history struct {
	mu    sync.Mutex
	byKey map[uint64][]event
}

func (h *history) note(key uint64, e event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byKey[key] = append(h.byKey[key], e)
}

func verdict(events []event) porcupine.CheckResult {
	operations := make([]porcupine.Operation, len(events))
	for i, e := range events {
		operations[i] = porcupine.Operation{Input: e, Call: int64(e.from), Return: int64(e.to)}
		if e.unknown {
			operations[i].Return = math.MaxInt64 // Taking effect after everything else is the same as never.
		}
	}
	return porcupine.CheckOperationsTimeout(register, operations, time.Minute)
}

// check reports the first key whose history is not shown to be legal, and has no excuse for being illegal.
func (h *history) check(t *testing.T, what string, keys []uint64, excused func(key uint64) bool) {
	for _, key := range keys {
		switch events := h.byKey[key]; verdict(events) {
		case porcupine.Illegal:
			if excused(key) {
				continue
			}
			t.Errorf("%s: %s: key %d:\n%s", illegal, what, key, describe(events))
			return
		case porcupine.Unknown:
			t.Errorf("%s: key %d: too many open operations to decide", what, key)
			return
		case porcupine.Ok:
		}
	}
}

func describe(events []event) string {
	slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	for _, e := range events {
		answer := fmt.Sprint(e.answer)
		if e.unknown {
			answer = "unknown"
		}
		fmt.Fprintf(&text, "%8d to %8d us  %s(%d) = %s\n", e.from.Microseconds(), e.to.Microseconds(), e.name, e.arg, answer)
	}
	return text.String()
}

func TestVerdicts(t *testing.T) {
	lost := event{effect: add, arg: 5, unknown: true}
	get := func(answer int64) event { return event{effect: read, answer: answer} }
	for name, c := range map[string]struct {
		events []event
		want   porcupine.CheckResult
	}{
		"an unknown write never runs": {[]event{lost, get(0)}, porcupine.Ok},
		"an unknown write runs late":  {[]event{lost, get(0), get(5)}, porcupine.Ok},
		"an unknown write runs twice": {[]event{lost, get(10)}, porcupine.Illegal},
		"an unknown write is undone":  {[]event{lost, get(5), get(0)}, porcupine.Illegal},
		"a write is lost":             {[]event{{effect: write, arg: 5}, get(0)}, porcupine.Illegal},
		"an entry outlives Clear":     {[]event{{effect: write, arg: 5}, {effect: erase}, get(5)}, porcupine.Illegal},
	} {
		for i := range c.events {
			c.events[i].from, c.events[i].to = time.Duration(2*i), time.Duration(2*i+1)
		}
		if got := verdict(c.events); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
