package wire

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/redis/go-redis/v9"
)

// dialFailureLife is how long a failed dial counts as news. go-redis dials a dead server every second.
const dialFailureLife = 2 * time.Second

// dialWatch is a hook that remembers a client's last failed dial. go-redis dials several times before it
// reports a failure, and a caller whose context ends meanwhile gets nothing but the context's error.
type dialWatch struct{ last atomic.Pointer[dialFailure] }

type dialFailure struct {
	addr string
	err  error
	at   time.Time
}

// watches maps a weak pointer to a client to its *dialWatch. A hook cannot be removed, so a client gets
// one however many collections it opens.
var watches sync.Map

// watchOnce returns the watch of a client. The first time, it calls install.
func watchOnce[C any](client *C, install func(*dialWatch)) *dialWatch {
	key := weak.Make(client)
	stored, known := watches.LoadOrStore(key, new(dialWatch))
	watch, _ := stored.(*dialWatch)
	if !known {
		runtime.AddCleanup(client, watches.Delete, any(key))
		install(watch)
	}
	return watch
}

func watchServer(rdb *redis.Client) *dialWatch {
	return watchOnce(rdb, func(watch *dialWatch) { rdb.AddHook(watch) })
}

func watchCluster(cluster *redis.ClusterClient) *dialWatch {
	return watchOnce(cluster, func(watch *dialWatch) {
		cluster.OnNewNode(func(node *redis.Client) { node.AddHook(watch) })
		// With a context that has ended, go-redis visits the nodes that it knows, and sends nothing.
		ended, cancel := context.WithCancel(context.Background())
		cancel()
		_ = cluster.ForEachShard(ended, func(_ context.Context, node *redis.Client) error {
			node.AddHook(watch)
			return nil
		})
	})
}

// failure returns the error of a recent dial to an address that has not answered since, or nil.
func (w *dialWatch) failure() error {
	if last := w.last.Load(); last != nil && time.Since(last.at) < dialFailureLife {
		return last.err
	}
	return nil
}

func (w *dialWatch) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := next(ctx, network, addr)
		switch last := w.last.Load(); {
		case err != nil && !errors.Is(ctx.Err(), context.Canceled):
			w.last.Store(&dialFailure{addr: addr, err: err, at: time.Now()})
		case err == nil && last != nil && last.addr == addr:
			w.last.CompareAndSwap(last, nil)
		}
		return conn, err
	}
}

func (*dialWatch) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (*dialWatch) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
