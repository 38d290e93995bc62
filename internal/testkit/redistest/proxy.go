package redistest

import (
	"bufio"
	"context"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
)

// A Proxy relays TCP connections to any number of servers, and loses or delays
// the replies that a test chooses:
//
//	proxy := redistest.NewProxy(t)
//	flaky := proxy.Client(rdb)
//	fault := proxy.Drop(redistest.Named("EVAL", "EVALSHA"))
//
// It pairs each command with one reply, so it cannot carry a subscription.
type Proxy struct {
	t      testing.TB
	ctx    context.Context // ends with the test, and closes every socket
	relays sync.WaitGroup

	mu     sync.Mutex
	fronts map[string]string // a server's address to that of our listener for it
	faults []*Fault
}

// NewProxy returns a proxy that is closed when the test ends.
func NewProxy(t testing.TB) *Proxy {
	ctx, cancel := context.WithCancel(context.Background())
	p := &Proxy{t: t, ctx: ctx, fronts: map[string]string{}}
	t.Cleanup(func() {
		cancel()
		p.relays.Wait()
	})
	return p
}

// Client returns a new client of rdb's server or cluster, with default options,
// that reaches every node through the proxy. It is closed when the test ends.
func (p *Proxy) Client(rdb redis.UniversalClient) redis.UniversalClient {
	if cluster, ok := rdb.(*redis.ClusterClient); ok {
		return closing(p.t, redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Options().Addrs, Dialer: p.Dial}))
	}
	return closing(p.t, redis.NewClient(&redis.Options{Addr: rdb.(*redis.Client).Options().Addr, Dialer: p.Dial}))
}

// Dial connects to addr through the proxy. It fits the Dialer option of go-redis.
func (p *Proxy) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	front, err := p.front(addr)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, network, front)
}

func (p *Proxy) front(addr string) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if front, ok := p.fronts[addr]; ok {
		return front, nil
	}
	l, err := listen()
	if err != nil {
		return "", err
	}
	context.AfterFunc(p.ctx, func() { _ = l.Close() })
	p.fronts[addr] = l.Addr().String()
	p.relays.Go(func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			p.relays.Go(func() { p.relay(client, addr) })
		}
	})
	return p.fronts[addr], nil
}

// relay serves one connection until either side, a fault or the test ends it.
func (p *Proxy) relay(client net.Conn, addr string) {
	ctx, hangUp := context.WithCancel(p.ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	server, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })

	var sent queue
	p.relays.Go(func() {
		defer hangUp()
		forward(server, client, func(command frame) bool {
			sent.push(command.strings)
			return true
		})
	})
	forward(client, server, func(reply frame) bool {
		return reply.isPush() || p.deliver(ctx, sent.pop(), reply)
	})
}

// deliver reports whether the reply goes on to the client, and waits while it is held.
func (p *Proxy) deliver(ctx context.Context, command []string, reply frame) bool {
	if len(command) == 0 || reply.isError() {
		return true
	}
	command[0] = strings.ToUpper(command[0])
	fault := p.strike(command)
	if fault == nil || fault.drop {
		return fault == nil
	}
	select {
	case <-fault.released:
		return true
	case <-ctx.Done():
		return false
	}
}

// forward copies frames until a side fails or pass refuses one.
func forward(dst, src net.Conn, pass func(frame) bool) {
	r := bufio.NewReader(src)
	for {
		f, err := readFrame(r)
		if err != nil || !pass(f) {
			return
		}
		if _, err := dst.Write(f.raw); err != nil {
			return
		}
	}
}

// A queue holds the commands that await replies. It is unbounded because a
// client writes a whole pipeline before it reads.
type queue struct {
	mu       sync.Mutex
	commands [][]string
}

func (q *queue) push(command []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.commands = append(q.commands, command)
}

func (q *queue) pop() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.commands) == 0 {
		return nil
	}
	command := q.commands[0]
	q.commands = q.commands[1:]
	return command
}
