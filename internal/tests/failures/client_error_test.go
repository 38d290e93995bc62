package failures

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// around returns a hook for single commands and for pipelines. It leaves a connection's handshake alone.
func around(run func(next func() error) error) redistest.Hook {
	return func(commands []redis.Cmder, send func() error) error {
		if name := commands[0].Name(); name == "hello" || name == "client" || name == "getrange" {
			return send()
		}
		return run(send)
	}
}

var errBreakerOpen = errors.New("the breaker is open")

// A breaker refuses while it is open, and counts its refusals.
type breaker struct {
	open     atomic.Bool
	refusals atomic.Int64
}

func (b *breaker) Allow() error {
	if !b.open.Load() {
		return nil
	}
	b.refusals.Add(1)
	return errBreakerOpen
}

func (*breaker) ReportResult(error) {}

func (b *breaker) hook() redistest.Hook {
	return around(func(next func() error) error {
		if err := b.Allow(); err != nil {
			return err
		}
		return next()
	})
}

// clientLike returns another client of rdb's server or cluster. Each of its nodes is made by newNode.
func clientLike(t *testing.T, rdb redis.UniversalClient, newNode func(*redis.Options) *redis.Client) (client redis.UniversalClient) {
	if cluster, ok := rdb.(*redis.ClusterClient); ok {
		client = redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Options().Addrs, NewClient: newNode})
	} else {
		client = newNode(&redis.Options{Addr: rdb.(*redis.Client).Options().Addr})
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// dialEachTime makes every command need a new connection.
func dialEachTime(o *redis.Options) {
	o.ConnMaxLifetime = time.Nanosecond
	o.DialerRetries = 1
}

// wantNotSent checks that a write's error has a cause, and leaves no doubt.
func wantNotSent(t *testing.T, what string, err error, cause string) {
	t.Helper()
	if err == nil || errors.Is(err, shard.ErrOutcomeUnknown) || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s gave %.300v, want %q and no doubt", what, err, cause)
	}
}

func TestAnErrorOfTheClientIsNoLostReply(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	obstacles := map[string]struct {
		cause   string
		install func(*redis.Options, *breaker)
	}{
		"hook":    {errBreakerOpen.Error(), func(*redis.Options, *breaker) {}},
		"Limiter": {errBreakerOpen.Error(), func(o *redis.Options, b *breaker) { o.Limiter = b }},
		"OnConnect": {errBreakerOpen.Error(), func(o *redis.Options, b *breaker) {
			dialEachTime(o)
			o.OnConnect = func(context.Context, *redis.Conn) error { return b.Allow() }
		}},
		"credentials": {errBreakerOpen.Error(), func(o *redis.Options, b *breaker) {
			dialEachTime(o)
			o.CredentialsProviderContext = func(context.Context) (string, string, error) { return "", "", b.Allow() }
		}},
		"TLS": {"certificate", func(o *redis.Options, b *breaker) {
			dialEachTime(o)
			o.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
				if b.Allow() != nil {
					return new(tls.Dialer).DialContext(ctx, network, untrusted.Listener.Addr().String())
				}
				return new(net.Dialer).DialContext(ctx, network, addr)
			}
		}},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for name, obstacle := range obstacles {
			t.Run(name, func(t *testing.T) {
				ctx := t.Context()
				b := new(breaker)
				client := clientLike(t, rdb, func(o *redis.Options) *redis.Client {
					obstacle.install(o, b)
					return redis.NewClient(o)
				})
				if name == "hook" {
					client.AddHook(b.hook())
				}
				totals := open(t, client, OpenTotals, shard.WithNamespace(name))
				check(t, totals.SetMany(ctx, each(ids(20, 1), int64(1))))

				b.open.Store(true)
				wantNotSent(t, "Get", errOf(totals.Get(ctx, 0)), obstacle.cause)
				wantNotSent(t, "Incr", errOf(totals.Incr(ctx, 0, 1)), obstacle.cause)
				if n := b.refusals.Load(); n > 2 {
					t.Errorf("two calls were refused %d times", n)
				}
				wantNotSent(t, "SetMany", totals.SetMany(ctx, each(ids(20, 1), int64(2))), obstacle.cause)
			})
		}
	})
}

func TestADeadlineBeforeAWriteIsSentLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var stalled atomic.Bool
		client := clientLike(t, rdb, func(o *redis.Options) *redis.Client {
			dialEachTime(o)
			o.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
				if stalled.Load() {
					<-ctx.Done()
				}
				return new(net.Dialer).DialContext(ctx, network, addr)
			}
			return redis.NewClient(o)
		})
		totals := open(t, client, OpenTotals)
		stalled.Store(true)
		for what, write := range map[string]func(context.Context) error{
			"Set":     func(ctx context.Context) error { return totals.Set(ctx, 0, 1) },
			"SetMany": func(ctx context.Context) error { return totals.SetMany(ctx, each(ids(20, 1), int64(1))) },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			err := write(ctx)
			cancel()
			wantError(t, what, err, context.DeadlineExceeded)
			wantNotSent(t, what, err, "deadline")
		}
	})
}

func TestAHookCannotMakeAWriteLookUnsent(t *testing.T) {
	t.Parallel()
	replacements := map[string]func(error) error{
		"its own error":  func(error) error { return errBreakerOpen },
		"a wrapper":      func(err error) error { return fmt.Errorf("traced: %w", errors.Join(err, errBreakerOpen)) },
		"a pool timeout": func(error) error { return redis.ErrPoolTimeout },
		"a closed pool":  func(error) error { return redis.ErrClosed },
		"a failed dial":  func(error) error { return &net.OpError{Op: "dial", Err: errBreakerOpen} },
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for name, replace := range replacements {
			for _, replyLost := range []bool{false, true} {
				namespace := shard.WithNamespace(fmt.Sprint(name, replyLost))
				t.Run(fmt.Sprintf("%s, reply lost %t", name, replyLost), func(t *testing.T) {
					ctx := t.Context()
					proxy := redistest.NewProxy(t)
					client := proxy.Client(rdb)
					totals := open(t, client, OpenTotals, namespace)
					check(t, totals.SetMany(ctx, each(ids(20, 1), int64(0))))
					check(t, errOf(totals.Incr(ctx, 0, 1)))
					client.AddHook(around(func(next func() error) error { return replace(next()) }))
					forbidRepeats(t, proxy)
					for what, write := range map[string]func() error{
						"Incr":    func() error { return errOf(totals.Incr(ctx, 0, 1)) },
						"SetMany": func() error { return totals.SetMany(ctx, each(ids(20, 1), int64(5))) },
					} {
						if replyLost {
							proxy.Drop(isWrite)
						}
						if err := write(); err != nil || replyLost {
							wantError(t, what, err, shard.ErrOutcomeUnknown)
						}
					}
				})
			}
		}
	})
}

// A breaker with a timeout of its own returns while the command is still on its way in another goroutine.
func TestAWriteThatWasReportedUnsentStaysUnsent(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	server := redistest.Start(t)
	client := server.Client()
	totals := open(t, client, OpenTotals)
	check(t, errOf(totals.Incr(ctx, 0, 1)))
	var late func() error
	client.AddHook(around(func(next func() error) error {
		late = next
		return errBreakerOpen
	}))
	wantNotSent(t, "Incr", errOf(totals.Incr(ctx, 0, 1)), errBreakerOpen.Error())
	lateErr := late()
	if total, err := open(t, server.Client(), OpenTotals).Get(ctx, 0); total != 1 || err != nil {
		t.Errorf("the total is %d, %v after the late command gave %v, want 1", total, err, lateErr)
	}
}

func TestAHookThatWrapsErrorsKeepsTheirMeaning(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	client := redistest.Start(t).Client()
	client.AddHook(around(func(next func() error) error {
		if err := next(); err != nil {
			return fmt.Errorf("traced: %w", err)
		}
		return nil
	}))
	s := openStores(t, client)
	s.fill(t, 5, 1)
	s.expect(t, 5, 1)
	wantError(t, "an overflow", errOf(s.seats.IncrCount(ctx, 0, 1000)), shard.ErrOutOfRange)
	jobs := open(t, client, OpenJobs)
	check(t, jobs.PushBack(ctx, 1))
	deleteLike(t, client, "jobs::*}0")
	wantError(t, "a pop of a lost segment", errOf(jobs.PopFront(ctx)), shard.ErrCorrupt)
}
