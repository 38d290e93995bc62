package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// fetchItems is fetch for those of the chosen keys whose elements are the items of a list or a set. It returns the
// other keys. A LIST keeps its order. A SET may also become a list, in the order of its members' texts.
func (j *Job) fetchItems(ctx context.Context, names []string, chosen []int, found func(i int, v value)) (others []int, err error) {
	list := j.entryType.BareList()
	if list == nil {
		return chosen, nil
	}
	var sizes []*wire.Command // two for each key
	for _, i := range chosen {
		sizes = append(sizes, wire.Plain("llen", names[i]), wire.Plain("scard", names[i]))
	}
	if err := j.doAnyType(ctx, sizes...); err != nil {
		return nil, err
	}
	reads := map[int]*wire.Command{}
	isSet := map[int]bool{}
	for n, i := range chosen {
		length := sizes[2*n].Int()
		members := sizes[2*n+1].Int()
		switch count := length + members; {
		case count == 0 || length > 0 && list.Type == layout.SetOf:
			others = append(others, i)
		case count > list.Max:
			found(i, value{err: fmt.Errorf("it has %d elements, and the %s holds %d; raise max", count, list.Type, list.Max)})
		case length > 0:
			reads[i] = wire.Plain("lrange", names[i], 0, list.Max)
		default:
			reads[i] = wire.Plain("smembers", names[i])
			isSet[i] = true
		}
	}
	if err := j.doAnyType(ctx, slices.Collect(maps.Values(reads))...); err != nil {
		return nil, err
	}
	for _, i := range slices.Sorted(maps.Keys(reads)) {
		items := reads[i].Texts()
		if isSet[i] {
			slices.Sort(items)
		}
		if reads[i].Err != nil {
			found(i, value{err: errChanged})
		} else if len(items) > 0 {
			found(i, value{items: items})
		}
	}
	return others, nil
}
