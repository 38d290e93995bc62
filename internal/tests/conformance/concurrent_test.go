package conformance

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// everywhere runs a test on every kind of server.
func everywhere(t *testing.T, test func(r *run)) {
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) { test(newRun(t, rdb, 2)) })
}

// together runs each job so many times in a goroutine of its own.
func (r *run) together(times int, jobs ...func(ctx context.Context, i int) error) {
	r.Helper()
	group, ctx := errgroup.WithContext(r.ctx)
	for _, job := range jobs {
		group.Go(func() (err error) {
			for i := 1; i <= times && err == nil; i++ {
				err = job(ctx, i)
			}
			return err
		})
	}
	r.ok(group.Wait())
}

func TestNeighboursInAnArrayNeverDisturbEachOther(t *testing.T) {
	t.Parallel()
	everywhere(t, func(r *run) {
		const times, id = 100, 7
		cells := got(OpenCells(r.ctx, r.rdb, CellsV1)).must(r)
		full := func(i int) Cell { return Cell{Active: true, Level: -1, Logins: ^uint64(0), Balance: -int64(i)} }
		incr := func(ctx context.Context, _ int) error { return got(cells.IncrLogins(ctx, id, 1)).err }
		update := func(ctx context.Context, _ int) error {
			return got(cells.Update(ctx, id, func(c *Cell) error {
				c.Balance--
				return nil
			})).err
		}
		r.together(times, incr, incr, update, update,
			func(ctx context.Context, i int) error { return cells.Set(ctx, id-1, full(i)) },
			func(ctx context.Context, i int) error { return cells.Set(ctx, id+1, full(i)) },
			func(ctx context.Context, i int) error { return cells.SetLevel(ctx, id, -int8(i%16)) },
			func(ctx context.Context, i int) error { return cells.SetActive(ctx, id, i%2 == 0) },
			func(ctx context.Context, i int) error { return cells.SetTown(ctx, id, places[2+i%3].Town) },
		)
		got(cells.GetMany(r.ctx, []uint64{id - 2, id - 1, id, id + 1, id + 2})).is(r, []Cell{
			{},
			full(times),
			{Active: true, Region: RegionNorth, Town: TownNorthBodo, Level: -(times % 16), Logins: 2 * times, Balance: -2 * times},
			full(times),
			{},
		})
	})
}

func TestLongRecordsAreNeverTorn(t *testing.T) {
	t.Parallel()
	everywhere(t, func(r *run) {
		notes := got(OpenNotes(r.ctx, r.rdb, NotesV1)).must(r)
		r.ok(notes.Set(r.ctx, 1, Note{}))
		write := func(ctx context.Context, i int) error {
			body := make([]byte, i*97%600)
			for j := range body {
				body[j] = byte(i)
			}
			return notes.Set(ctx, 1, Note{Serial: uint64(i), Body: body})
		}
		r.together(100, write, write, func(ctx context.Context, _ int) error {
			n, err := notes.Get(ctx, 1)
			for _, b := range n.Body {
				if b != byte(n.Serial) || len(n.Body) != int(n.Serial*97%600) {
					r.Errorf("record %d holds parts of another: %v", n.Serial, n.Body)
					break
				}
			}
			return err
		})
		got(notes.Len(r.ctx)).is(r, 1)
	})
}

// raceToAdd has 32 goroutines on two clients add the same keys, singly and in batches.
func raceToAdd[R members[K], K comparable](r *run, open func() R, keys []K) {
	clients := []R{open(), open()}
	told := make([][]bool, 32)
	jobs := make([]func(context.Context, int) error, len(told))
	for g := range jobs {
		jobs[g] = func(ctx context.Context, _ int) (err error) {
			repo := clients[g%2]
			single := make([]bool, 4)
			for i := 0; i < len(single) && err == nil; i++ {
				single[i], err = repo.Add(ctx, keys[i])
			}
			if err == nil {
				told[g], err = repo.AddMany(ctx, keys[len(single):])
			}
			told[g] = slices.Concat(single, told[g])
			return err
		}
	}
	r.together(1, jobs...)
	for i, key := range keys {
		winners := 0
		for _, flags := range told {
			if flags[i] {
				winners++
			}
		}
		if winners != 1 {
			r.Errorf("%d goroutines were told that %v is new", winners, key)
		}
	}
	stats := got(clients[0].Stats(r.ctx)).must(r)
	got([]int64{stats.Entries, stats.Promoted}, nil).is(r, []int64{int64(len(keys)), 0})
}

func TestExactlyOneAdderIsToldNew(t *testing.T) {
	t.Parallel()
	ids := []uint64{0, 1 << 63, math.MaxUint64}
	texts := []string{""}
	devices := []Device{{}}
	for i := range 90 {
		ids = append(ids, uint64(i+1))
		texts = append(texts, strings.Repeat("k", i+1))
		devices = append(devices, Device{15: byte(i + 1)})
	}
	everywhere(t, func(r *run) {
		raceToAdd(r, func() *Serials { return got(OpenSerials(r.ctx, r.rdb, SerialsV1)).must(r) }, ids)
		raceToAdd(r, func() *Words { return got(OpenWords(r.ctx, r.rdb, WordsV1)).must(r) }, texts)
		raceToAdd(r, func() *Readers { return got(OpenReaders(r.ctx, r.rdb, ReadersV1)).must(r) }, texts)
		raceToAdd(r, func() *Devices { return got(OpenDevices(r.ctx, r.rdb, DevicesV1)).must(r) }, devices)
		// Here the goroutines also race to begin the partition.
		raceToAdd(r, func() *DailyReadersPartition {
			return got(OpenDailyReaders(r.ctx, r.rdb, DailyReadersV1)).must(r).In("a", today)
		}, devices)
	})
}
