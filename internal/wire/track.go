package wire

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/push"
)

// ErrChangesLost is the error of a [Tracker] that may have missed a change. It is of no further use.
var ErrChangesLost = errors.New("changes may have been missed")

// collectEvery is how often a tracker empties its connections, so that no server has to buffer much for it.
const collectEvery = 200 * time.Millisecond

// A Tracker learns which keys are written, deleted, renamed, evicted or expired, by CLIENT TRACKING in its
// broadcasting mode. That mode is for one connection to one server, so a tracker has a connection to each master.
//
// A server pushes a change before it answers the next command, so after a round trip the tracker knows every change
// that was acknowledged before it.
type Tracker struct {
	wanted     func(key string) bool
	stop       context.CancelFunc
	collecting sync.WaitGroup

	mu      sync.Mutex // is held during each round trip, in which the pushes are handled
	links   []link
	changed map[string]struct{}
	lost    error
	layout  string // of a cluster whose masters do not tell their own slots
}

// A link is a tracker's connection to one master.
type link struct {
	master
	client *redis.Client
	conn   *redis.Conn
}

// Track starts to note the changes to keys that have a prefix and are wanted. Call Close afterwards.
func Track(ctx context.Context, conn Conn, prefix string, wanted func(key string) bool) (*Tracker, error) {
	rdb := conn.server.(goRedis).rdb
	clients, err := Masters(ctx, rdb)
	switch {
	case err != nil:
		return nil, changesLost(err)
	case clients == nil:
		return nil, fmt.Errorf("%w: the masters behind a client of the type %T are not known", errors.ErrUnsupported, rdb)
	}
	_, clustered := rdb.(*redis.ClusterClient)
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	t := &Tracker{wanted: wanted, stop: stop, changed: map[string]struct{}{}}
	for _, client := range clients {
		if err := t.connect(ctx, client.Options(), clustered, prefix); err != nil {
			t.Close()
			return nil, err
		}
	}
	t.collecting.Go(func() {
		for Sleep(background, collectEvery) == nil {
			t.collect(background)
		}
	})
	return t, nil
}

// connect uses a client of its own, since a pooled connection would go on tracking for whoever got it next.
func (t *Tracker) connect(ctx context.Context, o *redis.Options, clustered bool, prefix string) error {
	const resp3, noRetries = 3, -1
	client := redis.NewClient(&redis.Options{
		Network: o.Network, Addr: o.Addr, Dialer: o.Dialer, Username: o.Username, Password: o.Password,
		DialTimeout: o.DialTimeout, ReadTimeout: o.ReadTimeout, WriteTimeout: o.WriteTimeout,
		Protocol: resp3, MaxRetries: noRetries,
	})
	l := link{master: master{name: o.Addr, clustered: clustered}, client: client, conn: client.Conn()}
	t.links = append(t.links, l)
	if err := client.RegisterPushNotificationHandler("invalidate", invalidations{t}, false); err != nil {
		return err
	}
	// HELLO goes first because go-redis falls back to the older protocol, which has no pushes, without a word.
	for _, command := range []*Command{Plain("hello", resp3), Plain("client", "tracking", "on", "bcast", "prefix", prefix)} {
		switch err := l.run(ctx, command); {
		case rejected(err):
			return fmt.Errorf("%s does not report changes, for which it must allow HELLO 3 and CLIENT TRACKING: %w", o.Addr, err)
		case err != nil:
			return changesLost(err)
		}
	}
	return nil
}

// run is a [connection].
func (l link) run(ctx context.Context, command *Command) error {
	cmd := redis.NewCmd(ctx, command.args...)
	err := l.conn.Process(ctx, cmd)
	command.reply = cmd.Val()
	return err
}

func changesLost(cause error) error { return fmt.Errorf("%w: %w", ErrChangesLost, cause) }

// invalidations handles a tracker's pushes.
type invalidations struct{ *Tracker }

func (t invalidations) HandlePushNotification(_ context.Context, _ push.NotificationHandlerContext, message []any) error {
	keys := (&Command{reply: message}).At(1)
	if keys.Nil() {
		t.lose(errors.New("a server was flushed"))
	}
	for _, key := range keys.Texts() {
		if t.wanted(key) {
			t.changed[key] = struct{}{}
		}
	}
	return nil
}

// lose keeps the first cause. The caller holds the mutex.
func (t *Tracker) lose(cause error) {
	if t.lost == nil {
		t.lost = changesLost(cause)
	}
}

// collect makes a round trip to each master.
func (t *Tracker) collect(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range t.links {
		if t.lost != nil {
			return
		}
		if err := l.run(ctx, Plain("ping")); err != nil {
			t.lose(fmt.Errorf("the connection to %s was lost: %w", l.name, err))
		}
	}
}

// Changes returns the keys that have changed since the last call, each once, or else [ErrChangesLost].
func (t *Tracker) Changes(ctx context.Context) ([]string, error) {
	t.collect(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	keys := slices.Collect(maps.Keys(t.changed))
	t.changed = map[string]struct{}{}
	return keys, t.lost
}

// Close ends the tracker's connections.
func (t *Tracker) Close() {
	t.stop()
	t.collecting.Wait()
	for _, l := range t.links {
		_ = l.conn.Close()
		_ = l.client.Close()
	}
}
