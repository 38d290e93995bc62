package store

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	cachedPartitions = 4096

	// lookBack is how many periods a new partition searches for its predecessor.
	lookBack = 31
	// A predecessor is counted exactly if it has at most 2^countedBits shards.
	countedBits = 13
)

// DeadlineLua starts a script that may create a key, and whose first argument is the generation's
// deadline or 0. It refuses to run after that, and defines expire(key), which applies it.
const DeadlineLua = `
if ARGV[1] ~= '0' then
  local time = redis.call('TIME')
  if time[1] * 1000 + time[2] / 1000 >= tonumber(ARGV[1]) then
    return redis.error_reply('EXPIRED its retention is over')
  end
end
local function expire(key)
  if ARGV[1] ~= '0' then redis.call('PEXPIREAT', key, ARGV[1]) end
end`

// partition is what a partition's store knows beyond a collection's.
type partition struct {
	root    *Store
	parts   []Part
	invalid error // why the parts name no partition
}

// check also keeps the collection's manifest alive and its layout checked.
func (p *partition) check(ctx context.Context) error {
	if p == nil {
		return nil
	}
	if p.invalid != nil {
		return p.invalid
	}
	_, err := p.root.View(ctx)
	return err
}

// partitionCache saves rereading a manifest each time that a partition is named. Two stores of one
// partition work side by side like two clients, so any may be dropped.
type partitionCache struct {
	sync.Mutex
	stores map[string]*Store
}

// Partitioned reports whether s is a collection whose data lies in partitions.
func (s *Store) Partitioned() bool { return s.partition == nil && len(s.Spec.Layout.Partition) > 0 }

// Root is the collection that s is, or is a partition of.
func (s *Store) Root() *Store {
	if s.partition != nil {
		return s.partition.root
	}
	return s
}

// In returns a partition. If the parts are not valid, each of its operations says so.
func (s *Store) In(parts []Part) *Store {
	s = s.Root()
	name, err := partitionName(s.Spec.Layout, parts)
	cache := &s.partitions
	cache.Lock()
	defer cache.Unlock()
	if cached := cache.stores[name]; cached != nil {
		return cached
	}
	child := s.named(s.Name.In(name))
	if child.partition = (&partition{root: s, parts: slices.Clone(parts), invalid: err}); err != nil {
		return child
	}
	if cache.stores == nil {
		cache.stores = map[string]*Store{}
	}
	for other := range cache.stores {
		if len(cache.stores) < cachedPartitions {
			break
		}
		delete(cache.stores, other)
	}
	cache.stores[name] = child
	return child
}

// Each calls visit for every partition of a partitioned collection, and otherwise for s itself.
func (s *Store) Each(ctx context.Context, visit func(*Store) error) error {
	if !s.Partitioned() {
		return visit(s)
	}
	partitions, err := s.Partitions(ctx)
	for i := 0; err == nil && i < len(partitions); i++ {
		err = visit(s.In(partitions[i]))
	}
	return err
}

// begin readies an absent partition for a write, and creates it if the write would add to it.
func (s *Store) begin(ctx context.Context, v *View, create bool) (*View, error) {
	if expired, err := s.expired(ctx, v.Current); err != nil {
		return nil, err
	} else if expired {
		if v.Current.Deadline == 1 {
			return nil, fmt.Errorf("%w: %s ended before 1970; is its time unset?", fault.ErrExpired, s.Name)
		}
		return nil, fmt.Errorf("%w: %s was kept until %s; write to a later one, or raise retention",
			fault.ErrExpired, s.Name, time.UnixMilli(v.Current.Deadline).UTC().Format(time.RFC3339))
	}
	if !create {
		return v, nil
	}
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.unlock()
	if v = s.view.Load(); !v.Absent() {
		return v, nil
	}
	v, err := s.sync(ctx, v.Manifest, true)
	if err == nil && v.Absent() {
		return nil, fmt.Errorf("%w: the retention of %s is over", fault.ErrExpired, s.Name)
	}
	return v, err
}

// expired judges a deadline by the server's clock, as the keys' expiry does.
func (s *Store) expired(ctx context.Context, g *Generation) (bool, error) {
	if g.Deadline == 0 {
		return false, nil
	}
	now, err := s.Now(ctx)
	return now >= g.Deadline, err
}

var nowScript = wire.NewReadScript(`
local time = redis.call('TIME')
return time[1] * 1000 + math.floor(time[2] / 1000)`)

// Now is the time of the server that holds the manifest, in Unix milliseconds.
func (s *Store) Now(ctx context.Context) (int64, error) {
	now := nowScript.On(s.Name.Manifest())
	err := s.Client.Do(ctx, now)
	return now.Int(), err
}

// missingPartition decides what it means that a partition has no manifest: it has expired, it was
// lost, or it has not begun.
func (s *Store) missingPartition(ctx context.Context, known *Manifest, begin bool) (m *Manifest, keep bool, err error) {
	if known != nil && !known.Absent() {
		if expired, err := s.expired(ctx, known.Current); err != nil || expired {
			return &Manifest{Current: known.Current, Grace: known.Grace}, false, err
		}
		m, err = s.restore(ctx, known)
		return m, true, err
	}
	listed, err := s.Root().listed(ctx, s.Name.Partition())
	if err != nil {
		return nil, false, err
	}
	m = s.draftPartition(s.Spec.Capacity)
	if !listed[0] && !begin {
		return m, false, nil
	}
	if expired, err := s.expired(ctx, m.Current); err != nil || expired {
		return m, false, err
	}
	if m, err = s.sizePartition(ctx, m); err != nil {
		return nil, false, err
	}
	if listed[0] {
		own, stranger, err := s.survey(ctx, m)
		if err == nil && (stranger != "" || own && s.options.ReadOnly) {
			err = s.orphaned(stranger)
		}
		if err != nil || own || !begin {
			return m, own, err
		}
	}
	return m, true, s.found(ctx, m.Current)
}

func (s *Store) draftPartition(capacity int64) *Manifest {
	root := s.Root().view.Load()
	m := s.draft(root.Current.Layout, max(capacity, root.Floor))
	m.Grace = root.Grace
	if i, period := timePart(s.Spec.Layout); i >= 0 && s.Spec.Retention > 0 {
		m.Current.Deadline = max(1, period.start(s.partition.parts[i].Time, 1).Add(s.Spec.Retention).UnixMilli())
	}
	return m
}

// sizePartition makes a hashed time partition half again as large as its predecessor turned out.
// Clients agree on the size because only one of them gets to write the manifest.
func (s *Store) sizePartition(ctx context.Context, m *Manifest) (*Manifest, error) {
	i, period := timePart(s.Spec.Layout)
	if i < 0 || m.Current.Bits == 0 {
		return m, nil
	}
	earlier, names := make([][]Part, lookBack), make([]string, lookBack)
	for n := range earlier {
		earlier[n] = slices.Clone(s.partition.parts)
		earlier[n][i].Time = period.start(earlier[n][i].Time, -1-n)
		names[n], _ = partitionName(s.Spec.Layout, earlier[n]) // Before the year 1 there is none.
	}
	listed, err := s.Root().listed(ctx, names...)
	n := slices.Index(listed, true)
	if err != nil || n < 0 {
		return m, err
	}
	count, _, err := s.In(earlier[n]).Sample(ctx, countedBits)
	return s.draftPartition(max(m.Current.Capacity, count+(count+1)/2)), err
}
