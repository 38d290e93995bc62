package plan

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An adviser finds remedies by planning again with other settings, so it gives no advice that it has not
// seen to clear the problem.
type adviser struct {
	*outcome
	options func() []*outcome // those with the fewest problems first, so that one remedy serves several warnings
}

func newAdviser(o *outcome, hazards ...hazard) adviser {
	problems := func(option *outcome) (n int) {
		for _, h := range hazards {
			if h(option) != "" {
				n++
			}
		}
		return n
	}
	return adviser{o, sync.OnceValue(func() []*outcome {
		options := o.options()
		slices.SortStableFunc(options, func(a, b *outcome) int { return problems(a) - problems(b) })
		return options
	})}
}

// options returns the outcomes of the settings that are worth a try, the least of a change first.
func (o *outcome) options() (options []*outcome) {
	if o.traits.Placement != kind.ByHash {
		return nil
	}
	options = append(options, o.with(settings{storage: o.storage(), capacity: o.Capacity}))
	if o.sampled != nil && o.sampled.Entries > o.Capacity {
		options = append(options, o.with(settings{o.storage(), o.sampled.Entries, o.ShardSize}))
	}
	if o.storage() != "" {
		usual := o.with(settings{storage: layout.Buckets, capacity: o.Capacity})
		size := BucketShardSize(usual.entries.mean(inCompact))
		return append(options, usual, o.with(settings{layout.Buckets, o.Capacity, size}))
	}
	for last := o; promotedShards(last) != "" && last.ShardSize != 1; {
		half := max(1, o.Capacity/int64(last.geometry.Shards())/2)
		last = o.with(settings{capacity: o.Capacity, shardSize: min(half, cmp.Or(last.ShardSize, half+1)-1)})
		options = append(options, last)
	}
	return options
}

// fix returns a problem and the settings that clear it, or "" if there is no such problem or no such settings.
func (a adviser) fix(h hazard) string {
	if h(a.outcome) == "" {
		return ""
	}
	for _, option := range a.options() {
		if h(option) == "" {
			return a.state(h, a.settings().changeTo(option.settings()))
		}
	}
	return ""
}

// state returns a problem and a sentence about it, or "" if there is no such problem.
func (a adviser) state(h hazard, sentence string) string {
	problem := h(a.outcome)
	if problem == "" {
		return ""
	}
	return problem + " " + sentence
}

// savingWarning warns of a layout that takes no less than plain Redis keys.
func (a adviser) savingWarning() string {
	const mostCapacity = 1 << 20
	if warning := a.fix(noSaving); warning != "" || a.planned.saves() {
		return warning
	}
	limit := int64(mostCapacity)
	if key := a.entryType.Key; key.IsInteger() {
		limit = min(limit, key.IDs())
	}
	larger := a.settings()
	for larger.capacity *= 2; len(a.Layout.Partition) > 0 && larger.capacity <= limit; larger.capacity *= 2 {
		if a.with(larger).planned.saves() {
			return a.state(noSaving, "Each partition pays for a manifest and shards of its own. Make fewer and larger partitions, "+
				english.Sprintf("by moving a part into the key, until each really holds %d entries or more. ", larger.capacity)+a.settings().changeTo(larger))
		}
	}
	return a.state(noSaving, "Plain Redis keys suit these entries as well.")
}

// changeTo says in a sentence how to edit a schema that has these settings.
func (from settings) changeTo(to settings) string {
	var set []string
	if to.storage != from.storage {
		set = append(set, "storage: "+string(to.storage))
	}
	if to.capacity != from.capacity {
		set = append(set, "capacity: "+asInSchema(to.capacity))
	}
	if to.shardSize != from.shardSize && to.shardSize != 0 {
		set = append(set, "shard_size: "+asInSchema(to.shardSize))
	}
	switch removes := to.shardSize == 0 && from.shardSize != 0; {
	case removes && set == nil:
		return "Remove shard_size."
	case removes:
		return "Set " + strings.Join(set, " and ") + ", and remove shard_size."
	}
	return "Set " + strings.Join(set, " and ") + "."
}

// asInSchema writes 1234567 as 1_234_567.
func asInSchema(n int64) string { return strings.ReplaceAll(english.Sprintf("%d", n), ",", "_") }
