package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	v1 "github.com/shardgen/shardgen/examples/evolve/v1/accounts"
	v2 "github.com/shardgen/shardgen/examples/evolve/v2/accounts"
	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	firstUsers = 2_000
	laterUsers = 10 * firstUsers
	rate       = 10_000 // entries a second: slow enough for logins to meet so small a move
)

// deploy plays both releases, which would be separate processes.
type deploy struct {
	out   io.Writer
	redis demo.Redis

	older                  *v1.Profiles
	newer                  *v2.Profiles
	oldTraffic, newTraffic traffic
}

func nameOf(user uint32) string { return fmt.Sprint("user", user) }

func (d *deploy) launch(ctx context.Context) (err error) {
	d.older, err = v1.OpenProfiles(ctx, d.redis.Client, v1.ProfilesV1, shard.WithNamespace(d.redis.Namespace))
	if err != nil {
		return err
	}
	if err := d.older.SetMany(ctx, func(yield func(v1.UserID, v1.Profile) bool) {
		for user := uint32(0); user < firstUsers && yield(v1.UserID(user), v1.Profile{Name: nameOf(user)}); user++ {
		}
	}); err != nil {
		return err
	}
	d.oldTraffic.start(ctx, func(ctx context.Context, user uint32) error {
		_, err := d.older.Update(ctx, v1.UserID(user), func(p *v1.Profile) error { p.Logins++; return nil })
		return err
	})
	return d.describe(ctx, d.older.Stats)
}

// roll shows that v2 works on the v1 store, for any value that v1 can hold.
func (d *deploy) roll(ctx context.Context) (err error) {
	d.newer, err = v2.OpenProfiles(ctx, d.redis.Client, v2.ProfilesV2, shard.WithNamespace(d.redis.Namespace))
	if err != nil {
		return err
	}
	d.newTraffic.start(ctx, func(ctx context.Context, user uint32) error {
		_, err := d.newer.Update(ctx, v2.UserID(user), func(p *v2.Profile) error { p.Logins++; return nil })
		return err
	})
	if err := d.describe(ctx, d.newer.Stats); err != nil {
		return err
	}
	return d.refused("the new field must wait", d.verify(ctx), shard.ErrMigrationPending)
}

func (d *deploy) rehearse(ctx context.Context) error {
	d.oldTraffic.stop()
	if d.oldTraffic.err != nil {
		return d.oldTraffic.err
	}
	var tried int64
	if err := d.newer.Migrate(ctx, shard.DryRun(), shard.OnProgress(func(p shard.Progress) { tried = p.Entries })); err != nil {
		return err
	}
	fmt.Fprintf(d.out, "   %d profiles convert\n", tried)
	return nil
}

func (d *deploy) migrate(ctx context.Context) error {
	if err := d.newer.Migrate(ctx, shard.RateLimit(rate)); err != nil {
		return err
	}
	if err := d.verify(ctx); err != nil {
		return err
	}
	if err := d.describe(ctx, d.newer.Stats); err != nil {
		return err
	}
	_, err := d.older.Get(ctx, 0)
	return d.refused("the first release is shut out", err, shard.ErrLayoutMismatch)
}

// grow needs no option, since Reshard takes the schema's capacity.
func (d *deploy) grow(ctx context.Context) error {
	if err := d.newer.Reshard(ctx, shard.RateLimit(rate)); err != nil {
		return err
	}
	if err := d.newer.SetMany(ctx, func(yield func(v2.UserID, v2.Profile) bool) {
		for user := uint32(firstUsers); user < laterUsers && yield(v2.UserID(user), v2.Profile{Name: nameOf(user)}); user++ {
		}
	}); err != nil {
		return err
	}
	return d.describe(ctx, d.newer.Stats)
}

func (d *deploy) audit(ctx context.Context) error {
	d.newTraffic.stop()
	if d.newTraffic.err != nil {
		return d.newTraffic.err
	}
	var stored, verified int64
	for entry, err := range d.newer.All(ctx) {
		if err != nil {
			return err
		}
		if entry.Value.Name != nameOf(uint32(entry.Key)) {
			return fmt.Errorf("user %d is now called %q", entry.Key, entry.Value.Name)
		}
		stored += int64(entry.Value.Logins)
		if entry.Value.Verified {
			verified++
		}
	}
	fmt.Fprintf(d.out, "   logins: %d by v1, %d by v2, %d stored; verified users: %d\n",
		d.oldTraffic.logins, d.newTraffic.logins, stored, verified)
	if stored != d.oldTraffic.logins+d.newTraffic.logins {
		return errors.New("the stored logins are not those that were made")
	}
	return nil
}

// verify uses the field that v2 adds.
func (d *deploy) verify(ctx context.Context) error {
	_, err := d.newer.Update(ctx, 0, func(p *v2.Profile) error { p.Verified = true; return nil })
	return err
}

// refused prints an error that the step is meant to get, and fails on any other outcome.
func (d *deploy) refused(why string, err, expected error) error {
	if !errors.Is(err, expected) {
		return errors.Join(fmt.Errorf("expected %q", expected.Error()), err)
	}
	fmt.Fprintf(d.out, "   %s: %v\n", why, err)
	return nil
}

func (d *deploy) describe(ctx context.Context, stats func(context.Context) (shard.Stats, error)) error {
	s, err := stats(ctx)
	if err == nil {
		fmt.Fprintf(d.out, "   layout v%d, capacity %d: %d profiles in %d shards\n", s.Version, s.Capacity, s.Entries, s.Shards)
	}
	return err
}
