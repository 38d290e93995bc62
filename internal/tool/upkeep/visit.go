package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An Outcome is how the visit of one collection ended.
type Outcome struct {
	dynamic.Place
	Kind  layout.Kind  // empty if the collection could not be opened
	Stats *store.Stats // nil if it could not be counted
	Err   error
}

// visit maintains and counts a collection, and records the outcome. It calls onMove once, if entries begin to move.
func (k *Keeper) visit(ctx context.Context, place dynamic.Place, onMove func()) error {
	began := time.Now()
	log := k.config.Log.With("collection", nameOf(place))
	watch := moveWatch{keeper: k, place: place, onMove: func() {
		log.Info("move under way")
		onMove()
	}}
	outcome := k.maintain(ctx, place, store.Move{Rate: k.config.Rate, Progress: func(p store.Progress) { watch.step(ctx, p) }})
	took := time.Since(began)
	switch {
	case ctx.Err() != nil: // A visit that is cut short has not failed.
		return nil
	case k.config.Only == nil && k.wasDropped(ctx, outcome):
		k.board.forget(place)
		log.Info("collection is gone")
		return nil
	}
	k.board.endVisit(outcome, took)
	switch {
	case outcome.Err != nil:
		log.Error("upkeep failed", seconds(took), "error", outcome.Err)
	case watch.begun:
		log.Info("move finished", seconds(took), "entries", watch.total)
	}
	return outcome.Err
}

// maintain counts a collection even if its upkeep has failed, since the figures may show why. A count that fails is an
// error too: it reads shards that upkeep leaves alone.
func (k *Keeper) maintain(ctx context.Context, place dynamic.Place, m store.Move) Outcome {
	c, err := dynamic.Open(ctx, *k.conn, place.Prefix, store.Options{Namespace: place.Namespace, Guest: true})
	if err != nil {
		return Outcome{Place: place, Err: err}
	}
	err = c.Maintain(ctx, m)
	if wire.Unavailable(err) {
		return Outcome{Place: place, Kind: c.Kind, Err: err}
	}
	if errors.Is(err, convert.ErrNeedsApplication) {
		err = fmt.Errorf("%w: call Migrate on the %s that it opens", err, c.Spec.Name)
	}
	outcome := count(ctx, place, c)
	outcome.Err = cmp.Or(err, outcome.Err)
	return outcome
}

func count(ctx context.Context, place dynamic.Place, c *dynamic.Collection) Outcome {
	stats, err := c.Stats(ctx)
	if err != nil {
		return Outcome{Place: place, Kind: c.Kind, Err: fmt.Errorf("counting the entries: %w", err)}
	}
	return Outcome{Place: place, Kind: c.Kind, Stats: &stats}
}

// recount keeps the figures of a collection fresh during a long move. Errors are left for that move's visit to report.
func (k *Keeper) recount(ctx context.Context, place dynamic.Place) error {
	c, err := dynamic.Open(ctx, *k.conn, place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})
	outcome := Outcome{Place: place, Err: err}
	if err == nil {
		outcome = count(ctx, place, c)
	}
	k.board.recounted(outcome)
	return outcome.Err
}

// wasDropped reports whether a visit failed on a collection that has no manifest now. A drop can cause any error, since
// it deletes the manifest last.
func (k *Keeper) wasDropped(ctx context.Context, outcome Outcome) bool {
	if outcome.Err == nil || wire.Unavailable(outcome.Err) {
		return false
	}
	client, err := wire.NewReader(*k.conn)
	if err != nil {
		return false
	}
	manifest, err := store.ReadManifest(ctx, client, keyspace.Collection(outcome.Namespace, outcome.Prefix))
	return manifest == nil && err == nil
}
