package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// A few pipelines are out at once, so that the server works on one while the client builds or reads
// another.
const (
	pipelineCommands = 128
	pipelineItems    = 16 << 10
	pipelinesAtOnce  = 3

	// A read of an item or two is so cheap that a pipeline takes more of them, until it has this many items.
	leastReadItems = 512
)

var errLateReply = fmt.Errorf("%w: the reply took so long that the data may have moved meanwhile", fault.ErrOutcomeUnknown)

// leftovers are the batches that neither succeeded nor failed.
type leftovers struct {
	absent []Batch // the shard has no marker
	moved  []Batch // the key is of another type
	stale  []Batch // to be routed again
}

func (l *leftovers) add(more leftovers) {
	l.absent = append(l.absent, more.absent...)
	l.moved = append(l.moved, more.moved...)
	l.stale = append(l.stale, more.stale...)
}

// send runs batches that were routed by v. After a server or network error it sends no more.
func (s *Store) send(ctx context.Context, v *View, op *Op, batches []Batch) leftovers {
	if op.pipelineLength(batches) == len(batches) {
		left, _ := s.sendPipeline(ctx, v, op, batches)
		return left
	}
	var (
		mu        sync.Mutex
		all       leftovers
		outage    error
		pipelines errgroup.Group
	)
	pipelines.SetLimit(pipelinesAtOnce)
	for len(batches) > 0 {
		pipeline := batches[:op.pipelineLength(batches)]
		batches = batches[len(pipeline):]
		pipelines.Go(func() error {
			mu.Lock()
			cause := outage
			mu.Unlock()
			if cause != nil {
				op.failAll(itemsOf(pipeline), NotSent(cause))
				return nil
			}
			left, err := s.sendPipeline(ctx, v, op, pipeline)
			mu.Lock()
			defer mu.Unlock()
			all.add(left)
			if outage == nil {
				outage = err
			}
			return nil
		})
	}
	_ = pipelines.Wait() // Errors go to op.
	return all
}

// pipelineLength is how many of the first batches go in one pipeline.
func (op *Op) pipelineLength(batches []Batch) int {
	items := 0
	for n, b := range batches {
		enoughCommands := n >= pipelineCommands && (op.write || items >= leastReadItems)
		if enoughCommands || items >= pipelineItems {
			return n
		}
		items += len(b.Items)
	}
	return len(batches)
}

// nameShards sets the Key of each batch. Those of one shard follow each other, and share the string.
func (s *Store) nameShards(batches []Batch) {
	previous := &Batch{}
	for i := range batches {
		b := &batches[i]
		if b.Gen == previous.Gen && b.Shard == previous.Shard {
			b.Key = previous.Key
		} else {
			b.Key = s.Name.Shard(b.Gen.Tag, b.Shard)
		}
		previous = b
	}
}

// sendPipeline sends one pipeline. Its error means that no command got through.
func (s *Store) sendPipeline(ctx context.Context, v *View, op *Op, batches []Batch) (left leftovers, outage error) {
	fresh, err := s.viewForLiveShards(ctx)
	if err != nil {
		op.failAll(itemsOf(batches), err)
		return left, err
	}
	if !fresh.routesLike(v) {
		return leftovers{stale: batches}, nil
	}

	s.nameShards(batches)
	commands := op.roomForCommands(len(batches))
	for i, b := range batches {
		commands[i] = op.Command(b)
		if op.write {
			commands[i].Once()
		}
	}
	outage = s.Client.Do(ctx, commands...)
	replied := slices.ContainsFunc(commands, func(command *wire.Command) bool { return command.Err == nil })
	late := replied && s.checkReplies(ctx, fresh) != nil

	for i, b := range batches {
		command := commands[i]
		err := command.Err
		if err == nil || wire.WrongType(err) || errors.Is(err, fault.ErrCorrupt) {
			outage = nil
		}
		switch {
		case wire.WrongType(err):
			left.moved = append(left.moved, b)
			continue
		case err != nil:
		case op.write && command.Nil():
			err = ErrAbsent
		case late && op.write:
			err = errLateReply
		case late:
			left.stale = append(left.stale, b)
		case op.Reply != nil:
			err = op.Reply(b, command)
		}
		if errors.Is(err, ErrAbsent) {
			left.absent = append(left.absent, b)
		} else if err != nil {
			op.failAll(b.Items, err)
		}
	}
	return left, outage
}
