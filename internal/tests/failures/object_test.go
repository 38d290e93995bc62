package failures

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// keepsWrites writes a property again and again, and wants to read each value back.
func keepsWrites[V comparable](ctx context.Context, set func(context.Context, uint64, V) error,
	get func(context.Context, uint64) (V, error), value func(round int) V,
) error {
	for round := 1; round <= 200; round++ {
		if err := set(ctx, 1, value(round)); err != nil {
			return err
		}
		if got, err := get(ctx, 1); got != value(round) || err != nil {
			return fmt.Errorf("wrote %v and read %v: %w", value(round), got, err)
		}
	}
	return nil
}

func TestWritesToDifferentPropertiesAllLast(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		p := open(t, rdb, OpenProfiles)
		var group errgroup.Group
		group.Go(func() error { return keepsWrites(ctx, p.SetAge, p.GetAge, func(n int) uint8 { return uint8(n) }) })
		group.Go(func() error {
			return keepsWrites(ctx, p.SetName, p.GetName, func(n int) string { return fmt.Sprint(n) })
		})
		group.Go(func() error {
			return keepsWrites(ctx, p.SetStory, p.GetStory, func(n int) string { return strings.Repeat("x", n) })
		})
		check(t, group.Wait())
		if got, err := p.Get(ctx, 1); got != (Profile{Age: 200, Name: "200", Story: strings.Repeat("x", 200)}) || err != nil {
			t.Errorf("the object is %+v, %v", got, err)
		}
	})
}

// meteredConn counts the bytes that it receives.
type meteredConn struct {
	net.Conn
	received *atomic.Int64
}

func (c meteredConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.received.Add(int64(n))
	return n, err
}

func TestReadingAPropertyTransfersOnlyThatOne(t *testing.T) {
	t.Parallel()
	var received atomic.Int64
	options := &redis.Options{Addr: redistest.Start(t).Addr}
	options.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		return meteredConn{conn, &received}, err
	}
	rdb := redis.NewClient(options)
	defer rdb.Close()
	ctx := t.Context()
	profiles := open(t, rdb, OpenProfiles)
	sent := redistest.Record(rdb)
	check(t, profiles.Set(ctx, 1, Profile{Age: 40, Name: strings.Repeat("n", 100), Story: strings.Repeat("s", 4000)}))
	for _, read := range []struct {
		what string
		size int64
		run  func() error
	}{
		{"the age", 1, func() error { return errOf(profiles.GetAge(ctx, 1)) }},
		{"the name", 100, func() error { return errOf(profiles.GetName(ctx, 1)) }},
		{"the age and the name", 101, func() error { return errOf(profiles.GetProperties(ctx, 1, ProfilesAge, ProfilesName)) }},
		{"everything", 4101, func() error { return errOf(profiles.Get(ctx, 1)) }},
	} {
		// The best of three leaves out loading a script and looking at the manifest.
		bytes := int64(1 << 20)
		commands := 100
		for range 3 {
			received.Store(0)
			sent.Take()
			check(t, read.run())
			bytes, commands = min(bytes, received.Load()), min(commands, len(sent.Take()))
		}
		t.Logf("%s: %d bytes in %d command", read.what, bytes, commands)
		if bytes < read.size || bytes > read.size+48 || commands != 1 {
			t.Errorf("want %d bytes and their framing, in one command", read.size)
		}
	}
}
