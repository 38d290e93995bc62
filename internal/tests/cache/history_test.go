package cache

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A history checks reads against the cache's rule: a read gives a miss, or a value that no acknowledged Set, Delete or
// Clear had replaced when the read began.
//
// Every value is made once, and names its key. A write has replaced a value if it began after that value was settled:
// after its Set had returned, or its loader had been called. A Set that fails is never settled, since it may yet be applied.
type history struct {
	mu      sync.Mutex
	clock   int64
	settled []int64          // by the id of a value; 0 for not yet
	latest  map[string]int64 // by key, the start of the acknowledged write that began last; the empty key stands for Clear

	violations []string
}

const everyKey = ""

func newHistory() *history { return &history{latest: map[string]int64{}} }

// now returns a time that is later than all before.
func (h *history) now() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clock++
	return h.clock
}

// newValue makes a value for a key, with some bytes of padding.
func (h *history) newValue(key string, padding int) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settled = append(h.settled, 0)
	return fmt.Sprint(key, " ", len(h.settled)-1, " ", strings.Repeat(".", padding))
}

func parseValue(value string) (key string, id int, ok bool) {
	parts := strings.SplitN(value, " ", 3)
	if len(parts) != 3 {
		return "", 0, false
	}
	id, err := strconv.Atoi(parts[1])
	return parts[0], id, err == nil && strings.Trim(parts[2], ".") == ""
}

func (h *history) settle(value string) {
	_, id, _ := parseValue(value)
	at := h.now()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settled[id] = at
}

// acknowledge notes a write of a key, or of [everyKey], that has returned without an error.
func (h *history) acknowledge(key string, began int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latest[key] = max(h.latest[key], began)
}

// beginRead returns the function that judges what a read of a key gives.
func (h *history) beginRead(key string) func(value string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	lastWrite := max(h.latest[key], h.latest[everyKey])
	return func(value string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		switch owner, id, ok := parseValue(value); {
		case !ok || owner != key || id >= len(h.settled):
			h.violations = append(h.violations, fmt.Sprintf("%s has the foreign value %.40q", key, value))
		case h.settled[id] != 0 && h.settled[id] < lastWrite:
			h.violations = append(h.violations, fmt.Sprintf("%s has value %d, settled at %d, after a write that began at %d", key, id, h.settled[id], lastWrite))
		}
	}
}

func (h *history) found() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.violations[:min(len(h.violations), 5)]
}

func TestTheHistoryKnowsTheRule(t *testing.T) {
	h := newHistory()
	old, unsettled, cleared := h.newValue("a", 1), h.newValue("a", 1), h.newValue("b", 1)
	h.settle(old)
	h.settle(cleared)
	began := h.now()
	concurrent := h.newValue("a", 1)
	h.settle(concurrent)
	early := h.beginRead("a")
	h.acknowledge("a", began)

	early(old)
	h.beginRead("a")(unsettled)
	h.beginRead("a")(concurrent)
	h.beginRead("b")(cleared)
	equal(t, "the violations of legal reads", len(h.found()), 0)

	h.beginRead("a")(old)
	h.beginRead("b")(concurrent)
	h.acknowledge(everyKey, h.now())
	h.beginRead("b")(cleared)
	equal(t, "the violations", len(h.found()), 3)
}
