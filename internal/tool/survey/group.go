package survey

import (
	"context"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// A group is the sampled keys of one pattern.
type group struct {
	pattern    string
	keys       []key
	alone      bool // the pattern is the name of one key
	collection bool // the keys are those of a collection
	summary    Pattern
}

// groupAll puts every key in one group.
func (s *surveyor) groupAll(ctx context.Context, keys []key) (groups []*group) {
	collections := dynamic.NewRecognizer(s.client)
	byPlace := map[dynamic.Place]*group{}
	var plain []key
	for _, k := range keys {
		place, isOwn := collections.PlaceOf(ctx, k.name)
		if !isOwn {
			plain = append(plain, k)
			continue
		}
		if byPlace[place] == nil {
			byPlace[place] = &group{pattern: keyspace.Collection(place.Namespace, place.Prefix).Pattern(), collection: true}
			groups = append(groups, byPlace[place])
		}
		byPlace[place].keys = append(byPlace[place].keys, k)
	}
	for pattern, matching := range byPattern(plain) {
		g := &group{pattern: pattern, keys: matching, alone: pattern == source.Escape(matching[0].name)}
		groups = append(append(groups, g), g.splitOff()...)
	}
	return groups
}

func (g *group) mainType() source.Type {
	counts := map[source.Type]int{}
	for _, k := range g.keys {
		counts[k.redisType]++
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b source.Type) int { return counts[a] - counts[b] })
}

// bytesOfOtherTypes is the part of the summary's bytes that belongs to keys of another type than most.
func (g *group) bytesOfOtherTypes() int64 {
	var all, others int64
	for _, k := range g.keys {
		all += k.bytes
		if k.redisType != g.summary.Type {
			others += k.bytes
		}
	}
	return int64(float64(g.summary.Bytes) * float64(others) / float64(max(all, 1)))
}

// splitOff takes out a few keys that are unlike the others, such as an index beside its entries, and returns a group
// for each.
func (g *group) splitOff() (loners []*group) {
	const fewest, largeKey, timesLarger = 5, 64 << 10, 20
	mainType := g.mainType()
	sizes := make([]int64, len(g.keys))
	for i, k := range g.keys {
		sizes[i] = k.bytes
	}
	slices.Sort(sizes)
	large := max(largeKey, timesLarger*sizes[(len(sizes)-1)/2])
	var usual []key
	for _, k := range g.keys {
		if k.redisType == mainType && (k.redisType == source.String || k.bytes < large) {
			usual = append(usual, k)
		} else {
			loners = append(loners, &group{pattern: source.Escape(k.name), keys: []key{k}, alone: true})
		}
	}
	if len(loners) > fewest || usual == nil {
		return nil
	}
	g.keys = usual
	return loners
}

// exclusions returns the patterns of other groups that must be left out for a pattern to match only its own keys.
func (g *group) exclusions(all []*group) (patterns []string) {
	for _, other := range all {
		if other != g && !other.collection && other.hasMatch(g.pattern) && !g.hasMatch(other.pattern) {
			patterns = append(patterns, other.pattern)
		}
	}
	return patterns
}

func (g *group) hasMatch(pattern string) bool {
	matches := source.Matcher(pattern)
	return slices.ContainsFunc(g.keys, func(k key) bool { return matches(k.name) })
}
