package cache

import (
	"context"
	"errors"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A round trip takes at most pipelineItems keys, and a script at most scriptItems.
const (
	pipelineItems = 2048
	pipelineBytes = 8 << 20
	scriptItems   = 64
)

var errNoReply = errors.New("the script's reply is empty; see whether a hook of the client drops it")

// An operation is a script's work on some keys.
type operation struct {
	access store.Access
	keys   []keytype.Key
	// records, which may be nil, are what the commands will carry for the keys.
	records [][]byte

	// command starts a batch's script, in the generation of a view.
	command func(*store.View, store.Batch) *wire.Command
	// reply takes the results of a batch, and returns the number of its items that the script came to.
	reply func(store.Batch, *wire.Command) int

	failures store.Failures
}

func (op *operation) fail(items []int, err error) {
	if op.failures == nil {
		op.failures = store.Failures{}
	}
	for _, item := range items {
		op.failures[item] = err
	}
}

// run sends an operation until each of some items has succeeded or failed. Once the server is out of reach, it sends no more.
func (c *Cache) run(ctx context.Context, op *operation, pending []int) store.Failures {
	for len(pending) > 0 {
		n := op.pipelineLength(pending)
		again, outage := c.runPipeline(ctx, op, pending[:n:n])
		pending = pending[n-len(again):]
		copy(pending, again)
		if outage != nil {
			op.fail(pending, store.NotSent(outage))
			break
		}
	}
	return op.failures
}

// pipelineLength is how many of the first items go in one round trip.
func (op *operation) pipelineLength(items []int) int {
	items = items[:min(len(items), pipelineItems)]
	if op.records == nil {
		return len(items)
	}
	bytes := 0
	for n, item := range items {
		if bytes > pipelineBytes {
			return n
		}
		bytes += len(op.records[item])
	}
	return len(items)
}

// runPipeline makes one round trip, and returns the items that the scripts did not come to. Its error means that no
// command got through.
func (c *Cache) runPipeline(ctx context.Context, op *operation, items []int) (again []int, outage error) {
	var batches []store.Batch
	var commands []*wire.Command
	err := c.store.RunLeased(ctx, op.access, func(v *store.View) []*wire.Command {
		batches = c.group(op, v.Current, items)
		commands = make([]*wire.Command, len(batches))
		for i, b := range batches {
			commands[i] = op.command(v, b)
		}
		return commands
	})
	if err != nil {
		op.fail(items, err)
		return nil, err
	}
	reached := len(batches) == 0
	for i, b := range batches {
		err := commands[i].Err
		reached = reached || !wire.Unavailable(err)
		if err != nil {
			op.fail(b.Items, err)
			continue
		}
		done := op.reply(b, commands[i])
		if done == 0 {
			op.fail(b.Items, errNoReply)
			continue
		}
		again = append(again, b.Items[done:]...)
	}
	if !reached {
		return nil, commands[0].Err
	}
	return again, ctx.Err()
}

// group routes items to batches, and fails those whose keys are too long.
func (c *Cache) group(op *operation, g *store.Generation, items []int) []store.Batch {
	batches, unplaced := c.store.Group(g, op.keys, items, op.scriptLength(items))
	for _, item := range unplaced {
		op.fail([]int{item}, op.keys[item].Check())
	}
	return batches
}

// scriptLength is the most items for one script, so that few records are sent in vain to a script that stops early.
func (op *operation) scriptLength(items []int) int {
	const scriptBytes = 128 << 10
	if op.records == nil {
		return scriptItems
	}
	longest := slices.MaxFunc(items, func(a, b int) int { return len(op.records[a]) - len(op.records[b]) })
	return min(max(scriptBytes/(1+len(op.records[longest])), 1), scriptItems)
}
