package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	// maxWaitingPartitions bounds the partitions whose work has begun and not ended.
	maxWaitingPartitions = 4096

	// maxReportedPartitions bounds the partitions that one error names.
	maxReportedPartitions = 10
)

// workInTurns does some work on every partition of a partitioned collection, and otherwise on s itself.
//
// The partitions take turns: one works at a time, and passes the turn on while it waits in [Move.sleep].
// So their waits overlap, and the server has the load of one move. A partition that fails does not stop
// the others, unless a server is out of reach.
func (s *Store) workInTurns(ctx context.Context, m Move, work func(context.Context, *Store, Move) error) error {
	if !s.Partitioned() {
		return ignoreExpiry(work(ctx, s, m))
	}
	partitions, err := s.Partitions(ctx)
	if err != nil {
		return err
	}
	ctx, stopOthers := context.WithCancel(ctx)
	defer stopOthers()
	m.turn = new(sync.Mutex)
	var failures partitionFailures // guarded by the turn
	var workers sync.WaitGroup
	slots := make(chan struct{}, maxWaitingPartitions)
	for _, parts := range partitions {
		slots <- struct{}{}
		m.turn.Lock()
		if failures.fatal != nil {
			m.turn.Unlock()
			break
		}
		workers.Go(func() {
			defer func() { <-slots }()
			defer m.turn.Unlock()
			partition := s.In(parts)
			failures.add(ctx, partition, ignoreExpiry(work(ctx, partition, m)))
			if failures.fatal != nil {
				stopOthers() // Each would otherwise finish its wait, and then meet the outage in its turn.
			}
		})
	}
	workers.Wait()
	return failures.err()
}

// sleep waits, and lets other partitions work meanwhile. No other goroutine of the move may be running.
func (m Move) sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	if m.turn != nil {
		m.turn.Unlock()
		defer m.turn.Lock()
	}
	return wire.Sleep(ctx, d)
}

// ignoreExpiry lets work on a partition end with the partition.
func ignoreExpiry(err error) error {
	if errors.Is(err, fault.ErrExpired) {
		return nil
	}
	return err
}

// partitionFailures collects the errors of work on many partitions.
type partitionFailures struct {
	reported []error
	others   int
	fatal    error // what stopped the work
}

func (f *partitionFailures) add(ctx context.Context, partition *Store, err error) {
	switch {
	case err == nil || f.fatal != nil:
	case ctx.Err() != nil || wire.Unavailable(err):
		f.fatal = err
	case len(f.reported) < maxReportedPartitions:
		f.reported = append(f.reported, fmt.Errorf("partition %s: %w", partition.Name.Partition(), err))
	default:
		f.others++
	}
}

func (f *partitionFailures) err() error {
	var others error
	if f.others > 0 {
		others = fmt.Errorf("%d more partitions failed", f.others)
	}
	return errors.Join(f.fatal, errors.Join(f.reported...), others)
}
