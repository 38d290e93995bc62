// Package upkeep maintains many collections, once or on a timer, and describes them as Prometheus metrics.
//
// A pass lists the collections, and visits them one after another. A visit opens a collection as a guest, so that it
// cannot bring back one that has been dropped, maintains it, and counts its entries. Once a visit begins to move
// entries it goes on in the background, and the pass turns to the next collection.
//
// Nothing is kept from one pass to the next but the connection and the metrics, and nothing is locked. So any number
// of processes can work on one server.
package upkeep

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// retryAfter is the longest wait after a pass that failed as a whole.
const retryAfter = 10 * time.Second

// Config says what a [Keeper] maintains. Only Connect is required.
type Config struct {
	// Connect is called at the start of each pass, until it succeeds.
	Connect func(context.Context) (wire.Conn, error)

	// Only is the one collection to maintain, whose absence is then an error. If it is nil, each pass lists the
	// server's collections, and takes those that Wanted accepts.
	Only   *dynamic.Place
	Wanted func(dynamic.Place) bool

	Rate    int64               // entries a second, of all moves together; 0 for full speed
	OnVisit func(dynamic.Place) // called as a pass comes to each collection
	Log     *slog.Logger
}

// A Keeper makes passes, one at a time. Its metrics can be read meanwhile.
type Keeper struct {
	config Config
	conn   *wire.Conn // nil until Connect has succeeded
	board  *board
	pacer  *pacer

	visits     sync.WaitGroup
	background chan struct{} // has an element for each visit that its pass has left behind
}

// New sends nothing.
func New(config Config) *Keeper {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	return &Keeper{
		config:     config,
		board:      newBoard(),
		pacer:      &pacer{rate: config.Rate},
		background: make(chan struct{}, maxBackground),
	}
}

// Once makes one pass, and waits for its moves. It returns the outcome of each visit, in the order of the names. The
// error is for a pass that did not come to every collection.
func (k *Keeper) Once(ctx context.Context) ([]Outcome, error) {
	err := k.pass(ctx, nil)
	k.visits.Wait()
	return k.board.takeOutcomes(), errors.Join(err, ctx.Err())
}

// Run starts a pass now and then after each interval, until ctx ends. A pass that takes longer delays the next one.
func (k *Keeper) Run(ctx context.Context, interval time.Duration) {
	defer k.visits.Wait()
	k.board.setInterval(interval)
	for ctx.Err() == nil {
		began := time.Now()
		err := k.pass(ctx, time.After(interval))
		if ctx.Err() != nil {
			return
		}
		k.report(time.Since(began), err)
		wait := time.Until(began.Add(interval))
		if err != nil {
			wait = min(wait, retryAfter)
		}
		_ = wire.Sleep(ctx, wait) // It fails only if ctx ends.
	}
}

// report records and logs the end of a pass. A visit that has outlasted its own pass counts toward this one.
func (k *Keeper) report(took time.Duration, err error) {
	outcomes := k.board.takeOutcomes()
	failures := 0
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			failures++
		}
	}
	k.board.endPass(took, failures, err)
	if err != nil {
		k.config.Log.Error("pass failed", seconds(took), "error", err)
		return
	}
	k.config.Log.Info("pass finished", seconds(took), "collections", len(outcomes), "errors", failures, "moving", len(k.background))
}

func seconds(d time.Duration) slog.Attr {
	return slog.Float64("seconds", float64(d.Milliseconds())/1000)
}

// nameOf names a collection as its Redis keys do. That is ASCII, and differs for any two collections.
func nameOf(place dynamic.Place) string {
	return keyspace.Collection(place.Namespace, place.Prefix).String()
}
