package conformance

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

const maxScore = 1 << 53

type rankingRepository[K any] interface {
	collection
	Set(context.Context, K, int64) error
	SetMany(context.Context, iter.Seq2[K, int64]) error
	Incr(context.Context, K, int64) (int64, error)
	Score(context.Context, K) (int64, error)
	Remove(context.Context, K) (bool, error)
	Top(context.Context, int) ([]shard.Entry[K, int64], error)
	Bottom(context.Context, int) ([]shard.Entry[K, int64], error)
	Len(context.Context) (int64, error)
	All(context.Context) iter.Seq2[shard.Entry[K, int64], error]
}

// score gives many ties, in the middle and at both limits, and scores of every stored form.
func score(r *run) int64 {
	return pick(r, nearBound(r), 1<<31+r.Int64N(1<<31), r.Int64N(5)-2, r.Int64N(5)-2, r.Int64N(2000)-1000, pick[int64](r, 1, -1)*pick(r, maxScore-r.Int64N(3), 1e15))
}

// nearBound gives a score at either edge of those that are stored as four bytes, or one whose four
// bytes spell a decimal number.
func nearBound(r *run) int64 { return pick[int64](r, 1<<31, 1<<32, 0x31323334) + r.Int64N(4) - 2 }

// rankingModel is the scores, and how many of each end may be asked for.
type rankingModel[K cmp.Ordered] struct {
	*tableModel[K, int64]
	keep int
}

// first sorts everything, by the score times sign and then by key.
func (m rankingModel[K]) first(sign int64, n int) []shard.Entry[K, int64] {
	all := []shard.Entry[K, int64]{}
	for _, key := range slices.Sorted(maps.Keys(m.entries)) {
		all = append(all, shard.Entry[K, int64]{Key: key, Value: m.entries[key]})
	}
	slices.SortStableFunc(all, func(a, b shard.Entry[K, int64]) int { return cmp.Compare(sign*a.Value, sign*b.Value) })
	return all[:min(n, len(all))]
}

func (m rankingModel[K]) checkEnds(r *run, repo rankingRepository[K], n int) {
	got(repo.Top(r.ctx, n)).is(r, m.first(-1, n))
	got(repo.Bottom(r.ctx, n)).is(r, m.first(1, n))
}

func rankingKind[R rankingRepository[K], K cmp.Ordered](key func(*run) K, keep int) kind[R] {
	return func(r *run) func(R) machine {
		m := rankingModel[K]{newTable(r, key, score, nil), keep}
		return func(repo R) machine {
			return machine{
				steps: rankingSteps(r, repo, m),
				compare: func() {
					m.checkEnds(r, repo, keep)
					compareAll(r, m.tableModel, repo, repo.All)
					got(repo.Len(r.ctx)).is(r, int64(len(m.entries)))
				},
				write: func() error { return repo.Set(r.ctx, m.key(), m.value()) },
				clear: clearStep(r, m.tableModel, repo),
				repo:  repo,
			}
		}
	}
}

func rankingSteps[K cmp.Ordered](r *run, repo rankingRepository[K], m rankingModel[K]) map[string]func() {
	set := func(key K, score int64) {
		r.ok(repo.Set(r.ctx, key, score))
		m.set(key, score)
	}
	return map[string]func(){
		"Set":            func() { set(m.key(), m.value()) },
		"SetMany":        setManyStep(r, m.tableModel, repo.SetMany, 20),
		"Incr":           incrStep(r, m.tableModel, repo.Incr, -maxScore, maxScore),
		"Remove":         deleteStep(r, m.tableModel, repo.Remove),
		"Top and Bottom": func() { m.checkEnds(r, repo, pick(r, m.keep, r.IntN(m.keep+1))) },
		"Score": func() {
			key := m.key()
			want, ok := m.get(key)
			got(repo.Score(r.ctx, key)).isOr(r, want, ok, shard.ErrNotFound)
		},
		"Incr across a bound": func() {
			key := m.key()
			from := nearBound(r)
			set(key, from)
			for range 3 {
				to := pick(r, nearBound(r), m.value()/2)
				got(repo.Incr(r.ctx, key, to-from)).is(r, to)
				got(repo.Score(r.ctx, key)).is(r, to)
				from = to
			}
			m.set(key, from)
		},
		// Up to more than an end lists, so that it must refill.
		"leaders fall": func() {
			for _, e := range m.first(pick[int64](r, 1, -1), r.IntN(min(2*m.keep, 6)+2)) {
				if r.IntN(3) > 0 {
					set(e.Key, pick(r, 0, -e.Value))
				} else {
					got(repo.Remove(r.ctx, e.Key)).is(r, true)
					delete(m.entries, e.Key)
				}
			}
			m.checkEnds(r, repo, m.keep)
		},
		"out of range": func() {
			r.fails(repo.Set(r.ctx, m.key(), pick[int64](r, maxScore+1, -maxScore-1, math.MinInt64)), shard.ErrOutOfRange)
			r.fails(got(repo.Top(r.ctx, pick(r, -1, m.keep+1))).err, shard.ErrOutOfRange)
		},
	}
}

func TestRankingByUnsignedInteger(t *testing.T) {
	conform(t, whole(OpenPlayers, PlayersV1, rankingKind[*Players](unsigned, 3)))
}

func TestRankingBySignedInteger(t *testing.T) {
	conform(t, whole(OpenDebtors, DebtorsV1, rankingKind[*Debtors](account, 1)))
}

func TestRankingByText(t *testing.T) {
	conform(t, whole(OpenPhrases, PhrasesV1, rankingKind[*Phrases](text, 12)))
}

func TestPartitionedRanking(t *testing.T) {
	conform(t, daily(OpenDailyPlayers, DailyPlayersV1, rankingKind[*DailyPlayersPartition](unsigned, 3)))
}

func TestRankingIsRightAfterRacingWritersAndReaders(t *testing.T) {
	t.Parallel()
	everywhere(t, func(r *run) {
		players := got(OpenPlayers(r.ctx, r.rdb, PlayersV1)).must(r)
		m := rankingModel[uint64]{newTable(r, unsigned, score, nil), 3}
		for round := range 5 {
			write := func(stride int) func(context.Context, int) error {
				return func(ctx context.Context, i int) error {
					return players.Set(ctx, uint64(i*stride%13), int64((i+round)*stride%7))
				}
			}
			r.together(20, write(1), write(3), write(5),
				func(ctx context.Context, i int) error { return got(players.Remove(ctx, uint64(i%13))).err },
				func(ctx context.Context, _ int) error { return got(players.Top(ctx, m.keep)).err },
				func(ctx context.Context, _ int) error { return got(players.Bottom(ctx, m.keep)).err })
			clear(m.entries)
			for _, e := range got(collect(players.All(r.ctx))).must(r) {
				m.set(e.Key, e.Value)
			}
			m.checkEnds(r, players, m.keep)
		}
	})
}
