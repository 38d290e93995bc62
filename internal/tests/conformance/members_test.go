package conformance

import (
	"context"
	"iter"
	"testing"
)

// members is what the repositories of sets, unique counters and Bloom filters share.
type members[K any] interface {
	collection
	Add(context.Context, K) (bool, error)
	Has(context.Context, K) (bool, error)
	AddMany(context.Context, []K) ([]bool, error)
	HasMany(context.Context, []K) ([]bool, error)
}

// membersModel never allows a forgotten member, and allows a few strangers to be taken for members.
type membersModel[K comparable] struct {
	keys     map[K]bool // whether each was new when it was added
	mistaken map[K]bool
	allowed  int
}

func newMembers[K comparable](allowed int) *membersModel[K] {
	return &membersModel[K]{keys: map[K]bool{}, mistaken: map[K]bool{}, allowed: allowed}
}

// judge checks an answer to whether key is a member.
func (m *membersModel[K]) judge(r *run, key K, has bool) {
	r.Helper()
	_, added := m.keys[key]
	if has && !added {
		m.mistaken[key] = true
	}
	if added && !has || len(m.mistaken) > m.allowed {
		r.Fatalf("%s: %v is a member: store %v, model %v; %d false positives", r.step, key, has, added, len(m.mistaken))
	}
}

func (m *membersModel[K]) add(r *run, key K, isNew bool) {
	r.Helper()
	m.judge(r, key, !isNew)
	m.keys[key] = m.keys[key] || isNew
}

// counted is the number of keys that were reported new.
func (m *membersModel[K]) counted() (n int64) {
	for _, isNew := range m.keys {
		if isNew {
			n++
		}
	}
	return n
}

// eachFlag runs a batch, and shows each key and its flag to check, in order.
func eachFlag[K any](r *run, keys []K, batch func(context.Context, []K) ([]bool, error), check func(*run, K, bool)) {
	flags := got(batch(r.ctx, keys)).must(r)
	got(len(flags), nil).is(r, len(keys))
	for i, key := range keys {
		check(r, key, flags[i])
	}
}

// membersMachine takes the kind's ways to count, which may be off by the share tolerance.
func membersMachine[K comparable](r *run, repo members[K], m *membersModel[K], key func(*run) K, tolerance float64,
	counts ...func(context.Context) (int64, error),
) machine {
	draw := func() K { return key(r) }
	return machine{
		steps: map[string]func(){
			"Add": func() {
				k := draw()
				m.add(r, k, got(repo.Add(r.ctx, k)).must(r))
			},
			"Has": func() {
				k := draw()
				m.judge(r, k, got(repo.Has(r.ctx, k)).must(r))
			},
			"AddMany": func() { eachFlag(r, some(r, 12, draw), repo.AddMany, m.add) },
			"HasMany": func() { eachFlag(r, some(r, pick(r, 3, 300), draw), repo.HasMany, m.judge) },
		},
		compare: func() {
			keys := some(r, 30, draw)
			for k := range m.keys {
				keys = append(keys, k)
			}
			eachFlag(r, keys, repo.HasMany, m.judge)
			for _, count := range counts {
				r.near(got(count(r.ctx)).must(r), m.counted(), tolerance)
			}
			r.near(got(repo.Stats(r.ctx)).must(r).Entries, m.counted(), tolerance)
		},
		write: func() error { return got(repo.Add(r.ctx, draw())).err },
		clear: func() {
			r.ok(repo.Clear(r.ctx))
			clear(m.keys)
			clear(m.mistaken)
		},
		repo: repo,
	}
}

type setRepository[K any] interface {
	members[K]
	Remove(context.Context, K) (bool, error)
	RemoveMany(context.Context, []K) ([]bool, error)
	Len(context.Context) (int64, error)
	All(context.Context) iter.Seq2[K, error]
}

func setKind[R setRepository[K], K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		m := newMembers[K](0)
		remove := func(r *run, k K, had bool) {
			m.judge(r, k, had)
			delete(m.keys, k)
		}
		return func(repo R) machine {
			machine := membersMachine(r, repo, m, key, 0, repo.Len)
			machine.steps["Remove"] = func() {
				k := key(r)
				remove(r, k, got(repo.Remove(r.ctx, k)).must(r))
			}
			machine.steps["RemoveMany"] = func() { eachFlag(r, some(r, 12, func() K { return key(r) }), repo.RemoveMany, remove) }
			machine.steps["AddMany in bulk"] = func() { eachFlag(r, some(r, inBulk, func() K { return key(r) }), repo.AddMany, m.add) }
			machine.steps["All"] = func() {
				all := got(collect(repo.All(r.ctx))).must(r)
				seen := map[K]bool{}
				for _, k := range all {
					seen[k] = true
				}
				got(seen, nil).is(r, m.keys)
				got(len(all), nil).is(r, len(m.keys))
			}
			return machine
		}
	}
}

type estimating[K any] interface {
	members[K]
	EstimateLen(context.Context) (int64, error)
}

type uniqueRepository[K any] interface {
	estimating[K]
	Len(context.Context) (int64, error)
}

// uniqueKind expects an exact estimate, since so few shards are all sampled.
func uniqueKind[R uniqueRepository[K], K comparable](key func(*run) K, collisions int) kind[R] {
	return func(r *run) func(R) machine {
		m := newMembers[K](collisions)
		return func(repo R) machine { return membersMachine(r, repo, m, key, 0, repo.Len, repo.EstimateLen) }
	}
}

// bloomKind allows two false positives among the hundred or so keys that are drawn.
func bloomKind[R estimating[K], K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		m := newMembers[K](2)
		return func(repo R) machine { return membersMachine(r, repo, m, key, 0.06, repo.EstimateLen) }
	}
}

func account(r *run) Account { return Account(signed(r)) }

func device(r *run) Device { return uuid16(r) }

func TestSetOfSignedIntegers(t *testing.T) {
	conform(t, whole(OpenAccounts, AccountsV1, setKind[*Accounts](account)))
}

func TestSetOfUnsignedIntegers(t *testing.T) {
	conform(t, whole(OpenSerials, SerialsV1, setKind[*Serials](unsigned)))
}

func TestSetOfTexts(t *testing.T) { conform(t, whole(OpenWords, WordsV1, setKind[*Words](text))) }

func TestSetOfUUIDs(t *testing.T) {
	conform(t, whole(OpenDevices, DevicesV1, setKind[*Devices](device)))
}

func TestUniqueTexts(t *testing.T) {
	conform(t, whole(OpenReaders, ReadersV1, uniqueKind[*Readers](text, 0)))
}

func TestUniqueIntegersInSixteenBits(t *testing.T) {
	conform(t, whole(OpenBuyers, BuyersV1, uniqueKind[*Buyers](unsigned, 2)))
}

func TestBloomOfTexts(t *testing.T) { conform(t, whole(OpenLinks, LinksV1, bloomKind[*Links](text))) }

func TestBloomOfIntegersInSeveralShards(t *testing.T) {
	conform(t, whole(OpenOrders, OrdersV1, bloomKind[*Orders](account)))
}

func TestPartitionedSetOfIntegers(t *testing.T) {
	conform(t, daily(OpenDailyAccounts, DailyAccountsV1, setKind[*DailyAccountsPartition](account)))
}

func TestPartitionedSetOfTexts(t *testing.T) {
	conform(t, daily(OpenDailyWords, DailyWordsV1, setKind[*DailyWordsPartition](text)))
}

func TestPartitionedUnique(t *testing.T) {
	conform(t, daily(OpenDailyReaders, DailyReadersV1, uniqueKind[*DailyReadersPartition](device, 0)))
}

func TestPartitionedBloom(t *testing.T) {
	conform(t, daily(OpenDailyLinks, DailyLinksV1, bloomKind[*DailyLinksPartition](text)))
}
