package store

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

const defaultGrace = time.Minute

func (m *Manifest) grace() time.Duration { return cmp.Or(m.Grace, defaultGrace) }

// fresh is how long a client may go on sending without checking the manifest: far less than the
// grace period.
func (m *Manifest) fresh() time.Duration { return min(time.Second, m.grace()/16) }

// View is the manifest as this client last saw it.
type View struct {
	*Manifest
	checked time.Time // when the request that confirmed it was sent
}

// Absent reports whether the store is a partition that has not begun or has expired. Its manifest
// is then only a draft.
func (m *Manifest) Absent() bool { return m.Stamp == "" }

// same reports whether both views route every key alike.
func (v *View) same(other *View) bool {
	return v.Current.Tag == other.Current.Tag && v.Absent() == other.Absent() && (v.From == nil) == (other.From == nil)
}

// View returns a view that is fresh enough to send commands by.
func (s *Store) View(ctx context.Context) (*View, error) {
	v := s.view.Load()
	switch {
	case v == nil || v.Absent(): // Another client may begin the partition at any moment.
		return s.Refresh(ctx)
	case time.Since(v.checked) < v.fresh():
		return v, nil
	}
	return s.viewSince(ctx, time.Now().Add(-v.fresh()))
}

// HashedShards is the number of shards that keys were last seen to be spread over, or 0 if they are
// routed by range or nothing has been seen. It is a hint, and sends nothing.
func (s *Store) HashedShards() uint64 {
	if v := s.view.Load(); v != nil && !v.Current.Ranged() {
		return v.Current.Shards()
	}
	return 0
}

// Refresh returns a view that was true at some moment during the call.
func (s *Store) Refresh(ctx context.Context) (*View, error) { return s.viewSince(ctx, time.Now()) }

// outlived reports whether replies to commands sent by v must be distrusted: they took so long that
// its generation may have been replaced and swept meanwhile, and it has been replaced.
func (s *Store) outlived(ctx context.Context, v *View) (bool, error) {
	if time.Since(v.checked) < v.grace()/2 {
		return false, nil
	}
	fresh, err := s.Refresh(ctx)
	return err != nil || !fresh.same(v), err
}

// viewSince lets callers that wait for the same news share one request.
func (s *Store) viewSince(ctx context.Context, since time.Time) (*View, error) {
	if err := s.partition.check(ctx); err != nil {
		return nil, err
	}
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.unlock()
	v := s.view.Load()
	if v == nil {
		return s.sync(ctx, nil, false)
	}
	if v.checked.After(since) {
		return v, nil
	}
	sent, head := time.Now(), wire.Plain("getrange", s.Name.Manifest(), 0, headLength-1)
	if err := s.Client.Do(ctx, head); err != nil && !wire.WrongType(err) {
		return nil, err
	}
	if head.Text() != v.head() {
		return s.sync(ctx, v.Manifest, false)
	}
	return s.publish(v.Manifest, sent), nil
}

func (s *Store) lock(ctx context.Context) error {
	select {
	case s.syncing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) unlock() { <-s.syncing }

func (s *Store) publish(m *Manifest, checked time.Time) *View {
	v := &View{Manifest: m, checked: checked}
	s.view.Store(v)
	return v
}

// sync reads the manifest, reconciles it with the one known, and writes back any difference. It
// creates an absent partition only if asked to begin it.
func (s *Store) sync(ctx context.Context, known *Manifest, begin bool) (*View, error) {
	for {
		sent := time.Now()
		stored, err := s.read(ctx)
		if err != nil {
			return nil, err
		}
		wanted, keep, err := s.reconcile(ctx, known, stored, begin)
		if err != nil {
			// Shards with no manifest may be those of a client that has just written one.
			if stored == nil && s.exists(ctx) {
				continue
			}
			return nil, err
		}
		if keep && wanted != stored && !s.options.ReadOnly {
			wanted, sent = wanted.next(stored), time.Now()
			if swapped, err := s.swap(ctx, stored, wanted); err != nil {
				return nil, err
			} else if !swapped {
				continue
			}
		}
		if err := s.index(ctx, wanted); err != nil {
			return nil, err
		}
		return s.publish(wanted, sent), nil
	}
}

// amend changes the manifest by compare-and-set. It calls change on a copy of each manifest that it
// finds, until one is written or change reports false, so change must recognise its own work.
func (s *Store) amend(ctx context.Context, change func(*Manifest) bool) (*View, error) {
	for {
		v, err := s.Refresh(ctx)
		if err != nil || v.Absent() {
			return v, err
		}
		wanted := v.next(nil)
		if !change(wanted) {
			return v, nil
		}
		if swapped, err := s.swap(ctx, v.Manifest, wanted); err != nil {
			return nil, err
		} else if swapped {
			return s.Refresh(ctx)
		}
	}
}

// read returns the stored manifest, or nil.
func (s *Store) read(ctx context.Context) (*Manifest, error) {
	return ReadManifest(ctx, s.Client, s.Name)
}

// ReadManifest returns the manifest of a collection or a partition, or nil.
func ReadManifest(ctx context.Context, client *wire.Client, name keyspace.Name) (*Manifest, error) {
	key := name.Manifest()
	get := wire.Plain("get", key)
	err := client.Do(ctx, get)
	switch {
	case wire.WrongType(err):
		return nil, Damaged(key, "is not a string")
	case err != nil || get.Nil():
		return nil, err
	}
	return parseManifest(key, get.Text())
}

func (s *Store) exists(ctx context.Context) bool {
	m, _ := s.read(ctx)
	return m != nil
}

// swapScript is safe to repeat. PERSIST counts as a write, and a script that has written may go on
// writing above maxmemory. Deleting instead would lose the key while its slot migrates.
var swapScript = wire.NewScript(DeadlineLua, `
local head = redis.call('GETRANGE', KEYS[1], 0, #ARGV[3] - 1)
if head == ARGV[3] then return 1 end
if head ~= ARGV[2] then return 0 end
redis.call('PERSIST', KEYS[1])
redis.call('SET', KEYS[1], ARGV[4])
expire(KEYS[1])
return 1`)

// swap writes a manifest if the stored one is still from, which is nil for none.
func (s *Store) swap(ctx context.Context, from, to *Manifest) (bool, error) {
	text, err := json.Marshal(to)
	if err != nil {
		return false, err
	}
	swap := swapScript.On(s.Name.Manifest(), to.Current.Deadline, from.head(), to.head(), text)
	err = s.Client.Do(ctx, swap)
	return swap.Int() == 1, err
}
