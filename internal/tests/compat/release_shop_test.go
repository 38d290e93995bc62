package compat

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var (
	writes = []string{"Set", "SetMany", "Delete", "DeleteMany"}
	reads  = []string{"Get", "GetMany", "All", "Len"}
)

// A shop is a model of the store of testdata/shop, and two processes that take turns on that store.
type shop struct {
	t               *testing.T
	rand            *rand.Rand
	released, today *process
	seeds           map[place]map[int]int // by id
	mayRefuse       bool                  // a move to buckets has been started
}

// do has a process make a call, and holds its reply to the model. It reports false if the process refused.
func (s *shop) do(p *process, req request) bool {
	s.t.Helper()
	if req.Prefix == "names" || req.Prefix == "cards" {
		req.Seed = 1
	}
	r := p.call(req)
	switch {
	case r.Unknown: // The machine has delayed a reply. Writing the same again settles the outcome.
		return s.do(s.today, req)
	case r.saysToUpgrade() && p == s.released && s.mayRefuse:
		s.learn(req)
		return false
	case r.Error != "":
		s.t.Fatalf("%s: %+v: %s", p.name, req, r.Error)
	}
	want := s.apply(req)
	if diff := cmp.Diff(want, r, cmpopts.EquateEmpty()); diff != "" {
		s.t.Fatalf("%s: %+v (-want +got):\n%s", p.name, req, diff)
	}
	return true
}

// learn finds out which items of a refused batch were written, since each item may have met the move on its own.
// Any other refused call has changed nothing.
func (s *shop) learn(req request) {
	s.t.Helper()
	if req.Method != "SetMany" && req.Method != "DeleteMany" {
		return
	}
	stored := s.today.call(request{place: req.place, Method: "GetMany", IDs: req.IDs}).Seeds
	for _, id := range req.IDs {
		if stored[id] != s.seeds[req.place][id] {
			s.apply(request{place: req.place, Method: req.Method, IDs: []int{id}, Seed: req.Seed})
		}
	}
}

// apply makes a call on the model.
func (s *shop) apply(req request) reply {
	if s.seeds[req.place] == nil {
		s.seeds[req.place] = map[int]int{}
	}
	seeds := s.seeds[req.place]
	asked := func(id, _ int) bool { return slices.Contains(req.IDs, id) }
	switch req.Method {
	case "Set", "SetFor", "SetMany":
		for _, id := range req.IDs {
			seeds[id] = req.Seed
		}
	case "Delete", "DeleteMany":
		maps.DeleteFunc(seeds, asked)
	case "Get", "GetMany":
		found := maps.Clone(seeds)
		maps.DeleteFunc(found, func(id, seed int) bool { return !asked(id, seed) })
		return reply{Seeds: found}
	case "All":
		return reply{Seeds: seeds}
	case "Len":
		return reply{Len: int64(len(seeds))}
	}
	return reply{}
}

// size is the number of entries that a place starts with. Calls at random leave the first half of them alone.
func (at place) size() int {
	if at.Prefix == "rare" {
		return 6
	}
	return 100
}

func (at place) expires() bool { return at.Prefix == "carts" || at.Prefix == "orders" }

// fill has the released process write the ids from one up to another, and give some their own deadlines.
func (s *shop) fill(at place, from, to int) {
	for id := from; id < to; id++ {
		req := request{place: at, Method: "Set", IDs: []int{id}, Seed: 1 + id}
		if at.expires() && id%3 == 0 {
			req.Method = "SetFor"
		}
		s.do(s.released, req)
	}
}

// request draws the arguments of a call.
func (s *shop) request(at place, method string) request {
	req := request{place: at, Method: method, Seed: 1 + s.rand.IntN(200)}
	width := 1
	if method == "SetMany" || method == "GetMany" || method == "DeleteMany" {
		width = 1 + s.rand.IntN(at.size()/2)
	}
	for _, n := range s.rand.Perm(at.size())[:width] {
		req.IDs = append(req.IDs, at.size()/2+n)
	}
	return req
}

// trade has each process write, and then both read what it wrote.
func (s *shop) trade(at place) {
	for _, writer := range []*process{s.released, s.today} {
		write := s.request(at, writes[s.rand.IntN(len(writes))])
		s.do(writer, write)
		for _, reader := range []*process{s.released, s.today} {
			read := request{place: at, Method: reads[s.rand.IntN(len(reads))], IDs: write.IDs}
			if read.Method == "Get" {
				read.IDs = read.IDs[:1]
			}
			s.do(reader, read)
		}
	}
}

// wantRefused requires every method to tell the released process to upgrade, and to change nothing.
func (s *shop) wantRefused(at place) {
	s.t.Helper()
	for _, method := range slices.Concat(reads, writes, []string{"Maintain"}) {
		if r := s.released.call(s.request(at, method)); !r.saysToUpgrade() {
			s.t.Errorf("%s: %s on %+v gives %+v, want an error that says to upgrade", s.released.name, method, at, r)
		}
	}
	s.do(s.today, request{place: at, Method: "All"})
	s.do(s.today, request{place: at, Method: "Len"})
}
