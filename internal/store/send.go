package store

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// A flight is one pipeline. A few fly at once, so that the server works on one while the client
// builds or reads another.
const (
	flightCommands = 128
	flightItems    = 16 << 10
	flightsAtOnce  = 3
)

// leftovers are the batches that neither succeeded nor failed.
type leftovers struct {
	absent []Batch // the shard has no marker
	moved  []Batch // the key is of another type
	stale  []Batch // to be routed again
}

// send runs batches that were routed by v. After a server or network error it sends no more.
func (s *Store) send(ctx context.Context, v *View, op *Op, batches []Batch, write bool) leftovers {
	if flightLength(batches) == len(batches) {
		left, _ := s.fly(ctx, v, op, batches, write)
		return left
	}
	var (
		mu      sync.Mutex
		all     leftovers
		broken  error
		flights errgroup.Group
	)
	flights.SetLimit(flightsAtOnce)
	for rest := batches; len(rest) > 0; {
		flight := rest[:flightLength(rest)]
		rest = rest[len(flight):]
		flights.Go(func() error {
			mu.Lock()
			cause := broken
			mu.Unlock()
			if cause != nil {
				op.failAll(itemsOf(nil, flight...), NotSent(cause))
				return nil
			}
			left, err := s.fly(ctx, v, op, flight, write)
			mu.Lock()
			defer mu.Unlock()
			all.absent, all.moved = append(all.absent, left.absent...), append(all.moved, left.moved...)
			all.stale = append(all.stale, left.stale...)
			if broken == nil {
				broken = err
			}
			return nil
		})
	}
	_ = flights.Wait() // Errors go to op.
	return all
}

// NotSent is the error of a write that was given up because of another's.
func NotSent(cause error) error {
	if errors.Is(cause, fault.ErrOutcomeUnknown) {
		return errors.New("not sent, because the reply to an earlier part of the batch was lost")
	}
	return cause
}

func flightLength(batches []Batch) int {
	n := 0
	for items := 0; n < len(batches) && n < flightCommands && items < flightItems; n++ {
		items += len(batches[n].Items)
	}
	return n
}

// fly sends one pipeline. Its error means that no command of it got through.
func (s *Store) fly(ctx context.Context, v *View, op *Op, batches []Batch, write bool) (left leftovers, err error) {
	fresh, err := s.View(ctx)
	if err != nil {
		op.failAll(itemsOf(nil, batches...), err)
		return left, err
	}
	if !fresh.same(v) {
		return leftovers{stale: batches}, nil
	}
	commands := make([]*wire.Command, len(batches))
	for i := range batches {
		b := &batches[i]
		b.Key = s.Name.Shard(b.Gen.Tag, b.Shard)
		if commands[i] = op.Command(*b); write {
			commands[i].Once()
		}
	}
	err = s.Client.Do(ctx, commands...)
	outlived, _ := s.outlived(ctx, fresh)
	for i, b := range batches {
		outcome := commands[i].Err
		if outcome == nil || wire.WrongType(outcome) || errors.Is(outcome, fault.ErrCorrupt) {
			err = nil
		}
		switch {
		case wire.WrongType(outcome):
			left.moved, outcome = append(left.moved, b), nil
		case outcome != nil:
		case write && commands[i].Nil():
			outcome = ErrAbsent
		case outlived && write:
			outcome = fmt.Errorf("%w: the reply took so long that the data may have moved meanwhile", fault.ErrOutcomeUnknown)
		case outlived:
			left.stale = append(left.stale, b)
		case op.Reply != nil:
			outcome = op.Reply(b, commands[i])
		}
		if errors.Is(outcome, ErrAbsent) {
			left.absent = append(left.absent, b)
		} else if outcome != nil {
			op.failAll(b.Items, outcome)
		}
	}
	return left, err
}
