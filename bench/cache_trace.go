package main

import (
	"container/list"
	"math"
	"slices"
)

// popularity is how the popularity of keys changes during a trace.
type popularity string

const (
	fixed    popularity = "fixed"
	drifting popularity = "drifting"
	scanned  popularity = "with a scan"
)

var popularities = []popularity{fixed, drifting, scanned}

const (
	zipfExponent = 0.99

	// A trace has this many requests for each key to warm a cache up, and then this many that count.
	warmingRequests, countedRequests = 4, 8

	// While popularity drifts, two random keys swap their ranks once in this many requests.
	swapEvery = 4

	// requestsAtOnce is the keys of one round trip.
	requestsAtOnce = 32
)

// A request asks for some ids, all different.
type request struct {
	ids    []uint32
	asked  int  // with repeats, which are hits
	counts bool // it is neither for warming up nor a part of the scan
}

// trace returns the same requests for ids below size in every run.
func trace(size int, p popularity) (requests []request) {
	r := seeded()
	upTo := make([]float64, size) // the weight of the ranks up to each
	total := 0.0
	for rank := range upTo {
		total += math.Pow(float64(rank+1), -zipfExponent)
		upTo[rank] = total
	}
	ranked := r.Perm(size)

	warming := warmingRequests * size / requestsAtOnce
	counted := countedRequests * size / requestsAtOnce
	for n := range warming + counted {
		if p == scanned && n == warming+counted/2 {
			requests = append(requests, scanOf(size)...)
		}
		var ids []uint32
		for i := range requestsAtOnce {
			rank, _ := slices.BinarySearch(upTo, r.Float64()*total)
			if id := uint32(ranked[rank]); !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
			if p == drifting && i%swapEvery == 0 {
				a, b := r.IntN(size), r.IntN(size)
				ranked[a], ranked[b] = ranked[b], ranked[a]
			}
		}
		requests = append(requests, request{ids: ids, asked: requestsAtOnce, counts: n >= warming})
	}
	return requests
}

// scanOf asks for every id once.
func scanOf(size int) (requests []request) {
	all := make([]uint32, size)
	for i := range all {
		all[i] = uint32(i)
	}
	for ids := range slices.Chunk(all, requestsAtOnce) {
		requests = append(requests, request{ids: ids, asked: len(ids)})
	}
	return requests
}

// A cacheServer answers a request, fills what it has missed, and returns the number of misses.
type cacheServer func(ids []uint32) (misses int, err error)

// missRatio plays a trace.
func missRatio(requests []request, serve cacheServer) (float64, error) {
	var asked, missed int
	for _, r := range requests {
		misses, err := serve(r.ids)
		if err != nil {
			return 0, err
		}
		if r.counts {
			asked += r.asked
			missed += misses
		}
	}
	return float64(missed) / float64(asked), nil
}

// exactLRU is a cache of some number of entries that always evicts the least recently used. Redis only samples, and by
// a clock of whole seconds, which a trace that is played at full speed would be unfair to.
func exactLRU(entries int) cacheServer {
	order := list.New()
	held := map[uint32]*list.Element{}
	return func(ids []uint32) (misses int, _ error) {
		for _, id := range ids {
			if e := held[id]; e != nil {
				order.MoveToFront(e)
				continue
			}
			misses++
			held[id] = order.PushFront(id)
			if order.Len() > entries {
				delete(held, order.Remove(order.Back()).(uint32))
			}
		}
		return misses, nil
	}
}
