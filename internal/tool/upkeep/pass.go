package upkeep

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	// maxBackground bounds the moves that go on while a pass does other work.
	maxBackground = 4

	// maxUnreachable is how many collections in a row must be out of reach for a pass to give up. Each takes a retry
	// period to fail. One alone may only be slow, and must not keep the others from their upkeep.
	maxUnreachable = 3
)

// pass visits every collection. It then waits for the moves that it began, but no longer than until nextDue.
func (k *Keeper) pass(ctx context.Context, nextDue <-chan time.Time) error {
	places, err := k.list(ctx)
	if err != nil {
		return err
	}
	for _, place := range k.board.keepOnly(places) {
		k.config.Log.Info("collection is gone", "collection", nameOf(place))
	}
	var moves []<-chan struct{}
	unreachable := 0
	for _, place := range places {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if k.config.OnVisit != nil {
			k.config.OnVisit(place)
		}
		move, err := k.attend(ctx, place)
		if move != nil {
			moves = append(moves, move)
		}
		if !wire.Unavailable(err) {
			unreachable = 0
			continue
		}
		unreachable++
		if unreachable == min(maxUnreachable, len(places)) {
			return fmt.Errorf("the server went out of reach, and the pass stopped at %s: %w", nameOf(place), err)
		}
	}
	for _, move := range moves {
		select {
		case <-move:
		case <-nextDue:
			return nil
		}
	}
	return nil
}

func (k *Keeper) list(ctx context.Context) ([]dynamic.Place, error) {
	if k.conn == nil {
		conn, err := k.config.Connect(ctx)
		if err != nil {
			return nil, err
		}
		k.conn = &conn
	}
	if k.config.Only != nil {
		return []dynamic.Place{*k.config.Only}, nil
	}
	places, err := dynamic.List(ctx, *k.conn)
	if err != nil {
		return nil, fmt.Errorf("listing the collections: %w", err)
	}
	if k.config.Wanted == nil {
		return places, nil
	}
	return slices.DeleteFunc(places, func(place dynamic.Place) bool { return !k.config.Wanted(place) }), nil
}

// attend visits a collection, or only counts it if an earlier visit is still moving it. It returns the visit's error,
// or else, if the visit goes on in the background, a channel that is closed at its end.
func (k *Keeper) attend(ctx context.Context, place dynamic.Place) (move <-chan struct{}, err error) {
	if k.board.isMoving(place) {
		return nil, k.recount(ctx, place)
	}
	moving := make(chan struct{})
	ended := make(chan struct{})
	var visitErr error
	k.visits.Go(func() {
		defer close(ended)
		visitErr = k.visit(ctx, place, func() { close(moving) })
	})
	select {
	case <-ended:
		return nil, visitErr
	case <-moving:
	}
	select {
	case <-ended:
		return nil, visitErr
	case k.background <- struct{}{}:
	}
	released := make(chan struct{})
	k.visits.Go(func() {
		<-ended
		<-k.background
		close(released)
	})
	return released, nil
}
