package linearize

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"
)

// A released process talks with the test in gob, over its standard streams. It gets its servers, and then
// one request at a time. It sends a report before and after each round trip, and waits each time for the
// number of commands to send. Its last report on a request has the result.

// servers is where a process finds Redis.
type servers struct {
	Addrs   []string          // of the one server, or of a cluster's masters
	Proxies map[string]string // what to dial in place of each address, if anything
}

// A request has one of Open, Move, Len and Verb.
type request struct {
	Open *program
	Move *order
	Len  bool
	Verb string
	Keys []uint64
	Arg  int64
}

type report struct {
	Trip    int       // the number of a round trip, or 0 with a result
	Sending []command // nil once the round trip has its replies
	Result  result
}

type result struct {
	Answers []int64
	Unknown []uint64 // the keys whose outcome is unknown
	Failure string
}

// server is the state of a released process.
type server struct {
	rdb    redis.UniversalClient
	handle *handle
	cancel context.CancelFunc // of the request under way

	mu    sync.Mutex // held while the test has the word, so that all of the process stands still
	in    *gob.Decoder
	out   *gob.Encoder
	trips int
}

// Serve is the main function of a released process.
func Serve() {
	s := &server{in: gob.NewDecoder(os.Stdin), out: gob.NewEncoder(os.Stdout)}
	var at servers
	exitOn(s.in.Decode(&at))
	s.rdb = at.connect()
	s.rdb.AddHook(hook(s.admit))
	for {
		var r request
		exitOn(s.in.Decode(&r))
		exitOn(s.out.Encode(report{Result: s.serve(r)}))
	}
}

func exitOn(err error) {
	if errors.Is(err, io.EOF) { // The test has ended.
		os.Exit(0)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (at servers) connect() redis.UniversalClient {
	options := &redis.UniversalOptions{Addrs: at.Addrs}
	if len(at.Proxies) > 0 {
		options.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, at.Proxies[addr])
		}
	}
	return redis.NewUniversalClient(options)
}

func (s *server) serve(r request) result {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.cancel = cancel
	answers, err := s.call(ctx, r)
	unknown, ok := inDoubt(r.Keys, err)
	if !ok || err != nil && len(unknown) == 0 {
		return result{Failure: err.Error()}
	}
	return result{Answers: answers, Unknown: unknown}
}

func (s *server) call(ctx context.Context, r request) (answers []int64, err error) {
	switch {
	case r.Open != nil:
		s.handle, err = open(ctx, s.rdb, *r.Open)
		return nil, err
	case r.Move != nil:
		return nil, s.handle.move(ctx, *r.Move)
	case r.Len:
		n, err := s.handle.len(ctx)
		return []int64{n}, err
	}
	i := slices.IndexFunc(s.handle.verbs, func(v verb) bool { return v.id() == r.Verb })
	if i < 0 {
		return nil, fmt.Errorf("there is no verb %q", r.Verb)
	}
	return s.handle.verbs[i].call(ctx, r.Keys, r.Arg)
}

// id tells a verb from the others of its kind.
func (v verb) id() string { return fmt.Sprint(v.name, " ", v.removes) }

// admit is the process's [hook], and leaves the decisions to the test.
func (s *server) admit(trip []command) (alive int, replied func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trips++
	number := s.trips
	alive = s.ask(report{Trip: number, Sending: trip})
	return alive, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ask(report{Trip: number})
		if alive < len(trip) {
			s.cancel()
		}
	}
}

func (s *server) ask(r report) (alive int) {
	exitOn(s.out.Encode(r))
	exitOn(s.in.Decode(&alive))
	return alive
}
