package linearize

import (
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
)

// A watch follows the moves of a sparse store from outside, by the processes' commands and the server's
// keys. It counts the paths that they take, and tells which keys met the limit of sparse moves. The
// methods that a run or a tap calls do nothing on a nil watch.
type watch struct {
	*run
	skipped atomic.Bool // some move skipped absent shards

	mu         sync.Mutex
	departures map[string]*departure // by tag
	creations  []creation
}

// A departure is a move, as the generation that it leaves sees it. Its times are of the run.
type departure struct {
	from    *store.Generation
	waited  time.Duration     // the earliest that a mover may end its wait
	retired time.Duration     // a time by which the move had ended, or 0
	to      *store.Generation // once the move has been seen in the manifest
}

// A creation is a command that created a shard, unless that existed, at some time between two.
type creation struct {
	key      string
	from, to time.Duration
}

func shardKey(g *store.Generation, shard uint64) string {
	return keyspace.Collection("", "tallies").Shard(g.Tag, shard)
}

// sending notes a round trip, and returns a function to call after its replies.
func (w *watch) sending(trip []command) (landed func()) {
	if w == nil || len(trip) == 0 {
		return func() {}
	}
	if trip[0].Manifest != "" {
		w.noteOffer(trip[0].Manifest)
		return w.noteManifest
	}
	from := time.Since(w.began)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, c := range trip {
			if c.Creates {
				w.creations = append(w.creations, creation{c.Key, from, time.Since(w.began)})
			}
		}
	}
}

// noteOffer notes a manifest that is about to be written, unless another is written first.
func (w *watch) noteOffer(text string) {
	var m store.Manifest
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		w.fail("reading an offered manifest", err)
	}
	if m.From == nil {
		return
	}
	waited := time.Since(w.began) + w.grace/2
	if m.Current.Cleared {
		waited = time.Since(w.began) + w.grace/16
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.departures[m.From.Tag] == nil {
		w.departures[m.From.Tag] = &departure{from: m.From, waited: waited}
	}
	d := w.departures[m.From.Tag]
	d.waited = min(d.waited, waited)
}

// noteManifest notes the moves that have just begun or ended.
func (w *watch) noteManifest() {
	m := w.manifest()
	for _, old := range m.Retired {
		if d := w.retire(old.Tag); d != nil && d.to != nil {
			w.countPaths(d.from, d.to)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if m.From != nil && w.departures[m.From.Tag] != nil {
		w.departures[m.From.Tag].to = m.Current
	}
}

// retire notes that a generation is retired, and returns a copy of its departure if that is news.
func (w *watch) retire(tag string) *departure {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := w.departures[tag]
	if d == nil || d.retired > 0 {
		return nil
	}
	d.retired = time.Since(w.began)
	return new(*d)
}

// late returns the creations of an old shard that may have landed after a mover's whole wait.
func (w *watch) late(d *departure, key uint64) []creation {
	shard, _ := d.from.Shard(w.setup.keyType(), w.setup.storedKey(key)) // Hashing refuses no key.
	name := shardKey(d.from, shard)
	return slices.DeleteFunc(slices.Clone(w.creations), func(c creation) bool { return c.key != name || c.to < d.waited })
}

// countLate is for the end of a run.
func (w *watch) countLate() {
	if w == nil {
		return
	}
	for _, d := range w.departures {
		for _, key := range w.keys {
			w.totals.add(lateCreations, len(w.late(d, key)))
		}
	}
}

// excuses reports whether a key met the limit of sparse moves: the creation of its old shard landed after
// the mover's wait, and before the views of the move had expired. It is for the end of a run.
func (w *watch) excuses(key uint64) bool {
	if w == nil || w.strict {
		return false
	}
	for _, d := range w.departures {
		inTime := func(c creation) bool { return d.retired == 0 || c.from < d.retired+w.grace/2 }
		if slices.ContainsFunc(w.late(d, key), inTime) {
			w.totals.add("illegal histories within the limit", 1)
			return true
		}
	}
	return false
}
