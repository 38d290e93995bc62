package ranking

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/store"
)

// A rebuild is given up after a time that is far beyond what a working server needs.
const (
	rebuildLimit         = 5 * time.Minute
	rebuildLimitPerShard = 50 * time.Millisecond
)

// endID names an end. It does not hold a partition's store, since a partition may have several.
type endID struct {
	collection *store.Store
	key        string
}

// rebuilds holds those that are under way, in all collections.
var rebuilds = struct {
	sync.Mutex
	byEnd map[endID]*sharedRebuild
}{byEnd: map[endID]*sharedRebuild{}}

// sharedRebuild is a rebuild in a goroutine of its own, so that it depends on no caller's context. Like any
// work, it fails at its next command once the client is closed.
type sharedRebuild struct {
	id       endID
	readOnly bool // it is of no use once its callers have left
	callers  int  // guarded by the lock of rebuilds
	cancel   context.CancelFunc

	done   chan struct{} // closed once places and err are set
	places []place
	err    error
}

// joinRebuild returns the rebuild of an end, and whether this call began it. The caller must wait or leave.
func (e Engine) joinRebuild(ctx context.Context, g *store.Generation, end End) (r *sharedRebuild, began bool) {
	id := endID{collection: e.store.Root(), key: e.endKey(g, end)}
	rebuilds.Lock()
	defer rebuilds.Unlock()
	if r := rebuilds.byEnd[id]; r != nil {
		r.callers++
		return r, false
	}
	limit := rebuildLimit + time.Duration(g.Shards())*rebuildLimitPerShard
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	r = &sharedRebuild{id: id, readOnly: e.store.Writable() != nil, callers: 1, cancel: cancel, done: make(chan struct{})}
	rebuilds.byEnd[id] = r
	go func() {
		defer r.finish()
		r.places, r.err = e.rebuild(ctx, g, end)
		if r.err != nil && ctx.Err() != nil {
			r.err = fmt.Errorf("rebuilding %s took more than %v; see whether the server is overloaded: %w", id.key, limit, r.err)
		}
	}()
	return r, true
}

// finish wakes the callers. By then no one can join.
func (r *sharedRebuild) finish() {
	rebuilds.Lock()
	defer rebuilds.Unlock()
	r.stop()
	close(r.done)
}

// stop cancels the rebuild, and makes room for another. The caller holds the lock.
func (r *sharedRebuild) stop() {
	r.cancel()
	if rebuilds.byEnd[r.id] == r {
		delete(rebuilds.byEnd, r.id)
	}
}

// wait returns the rebuild's places, which its callers share, or the error of ctx.
func (r *sharedRebuild) wait(ctx context.Context) ([]place, error) {
	defer r.leave()
	select {
	case <-r.done:
		return r.places, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *sharedRebuild) leave() {
	rebuilds.Lock()
	defer rebuilds.Unlock()
	r.callers--
	if r.callers == 0 && r.readOnly {
		r.stop()
	}
}
