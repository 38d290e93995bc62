package failures

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

func compareSpots(a, b Spot) int {
	return cmp.Or(cmp.Compare(a.Aisle, b.Aisle), cmp.Compare(a.Shelf, b.Shelf), cmp.Compare(a.Label, b.Label))
}

// lookalikeSpots returns distinct keys in order. They come in groups that cut one text at different places, and
// the texts are made of the bytes that a stored form or a Redis key's name uses.
func lookalikeSpots(seed uint64, n int) []Spot {
	pieces := []string{"\x00", "\x01", "\x02", "\x80", "\x7f", "\xff", ",", ",0,", `"`, "%2C", ":", "\r\n", "a", strings.Repeat("long", 15)}
	shelves := []Shelf{0, 0, 0, -1, 64, -32768}
	random := rand.New(rand.NewPCG(seed, 0))
	spots := map[Spot]bool{}
	for len(spots) < n {
		text := make([]string, random.IntN(5))
		for i := range text {
			text[i] = pieces[random.IntN(len(pieces))]
		}
		shelf := shelves[random.IntN(len(shelves))]
		for cut := range len(text) + 1 {
			spots[Spot{Aisle: strings.Join(text[:cut], ""), Shelf: shelf, Label: strings.Join(text[cut:], "")}] = true
		}
	}
	return slices.SortedFunc(maps.Keys(spots), compareSpots)
}

func numberSpots[V uint32 | int64](spots []Spot) map[Spot]V {
	numbers := map[Spot]V{}
	for i, spot := range spots {
		numbers[spot] = V(i + 1)
	}
	return numbers
}

func wantSpotEntries[V comparable](t *testing.T, all iter.Seq2[shard.Entry[Spot, V], error], want map[Spot]V) {
	t.Helper()
	got := map[Spot]V{}
	for e, err := range all {
		check(t, err)
		got[e.Key] = e.Value
	}
	if !maps.Equal(got, want) {
		t.Errorf("All gave %d entries, which are not the %d that were written", len(got), len(want))
	}
}

// spotMap is a map of either storage.
type spotMap interface {
	Set(context.Context, Spot, uint32) error
	GetMany(context.Context, []Spot) (map[Spot]uint32, error)
	All(context.Context) iter.Seq2[shard.Entry[Spot, uint32], error]
	Reshard(context.Context, ...shard.MoveOption) error
}

func checkSpotMap(t *testing.T, m spotMap, spots []Spot) {
	t.Helper()
	want := numberSpots[uint32](spots)
	for spot, n := range want {
		check(t, m.Set(t.Context(), spot, n))
	}
	got, err := m.GetMany(t.Context(), spots)
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("GetMany gave %d entries, which are not the %d that were written: %v", len(got), len(want), err)
	}
	wantSpotEntries(t, m.All(t.Context()), want)
}

// checkSpotMembers adds every second key, and expects the others to stay absent.
func checkSpotMembers(t *testing.T, members interface {
	Add(context.Context, Spot) (bool, error)
	HasMany(context.Context, []Spot) ([]bool, error)
}, spots []Spot,
) {
	t.Helper()
	want := make([]bool, len(spots))
	for i := 0; i < len(spots); i += 2 {
		check(t, errOf(members.Add(t.Context(), spots[i])))
		want[i] = true
	}
	if got, err := members.HasMany(t.Context(), spots); err != nil || !slices.Equal(got, want) {
		t.Errorf("%T has other members than were added: %v", members, err)
	}
}

func checkOwnRedisKeys(t *testing.T, blobs *SpotBlobs, objects *SpotObjects, spots []Spot) {
	t.Helper()
	ctx := t.Context()
	for i, spot := range spots {
		check(t, blobs.Put(ctx, spot, strings.NewReader(strings.Repeat("x", i+1))))
		check(t, objects.Set(ctx, spot, Crate{Weight: uint32(i + 1)}))
	}
	for i, spot := range spots {
		value, blobErr := blobs.Get(ctx, spot)
		crate, err := objects.Get(ctx, spot)
		if err := errors.Join(blobErr, err); err != nil || len(value) != i+1 || crate.Weight != uint32(i+1) {
			t.Fatalf("%#v has the values %d and %d, want %d: %v", spot, len(value), crate.Weight, i+1, err)
		}
	}
}

func TestNoKindConfusesCompositeKeys(t *testing.T) {
	t.Parallel()
	spots := lookalikeSpots(1, 200)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		for _, m := range []spotMap{open(t, rdb, OpenSpotMap, briefGrace), open(t, rdb, OpenSpotHashes, briefGrace)} {
			checkSpotMap(t, m, spots)
			check(t, m.Reshard(ctx, shard.Capacity(5000)))
			wantSpotEntries(t, m.All(ctx), numberSpots[uint32](spots))
		}

		set := open(t, rdb, OpenSpotSet)
		checkSpotMembers(t, set, spots)
		checkSpotMembers(t, open(t, rdb, OpenSpotUnique), spots)
		checkSpotMembers(t, open(t, rdb, OpenSpotBloom), spots)
		for spot, err := range set.All(ctx) {
			if i := slices.Index(spots, spot); err != nil || i%2 != 0 {
				t.Errorf("the set lists %#v, %v", spot, err)
			}
		}

		sketch := open(t, rdb, OpenSpotHLL)
		check(t, sketch.AddMany(ctx, slices.Concat(spots, spots)))
		if n, err := sketch.Len(ctx); err != nil || max(int(n)-len(spots), len(spots)-int(n)) > 5 {
			t.Errorf("the hll counts %d of %d keys, %v", n, len(spots), err)
		}

		checkOwnRedisKeys(t, open(t, rdb, OpenSpotBlobs), open(t, rdb, OpenSpotObjects), spots)

		ranking := open(t, rdb, OpenSpotRanking)
		check(t, ranking.SetMany(ctx, maps.All(numberSpots[int64](spots))))
		wantSpotEntries(t, ranking.All(ctx), numberSpots[int64](spots))
	})
}

func FuzzCompositeKeysAreNeverConfused(f *testing.F) {
	f.Add("a,0,b", int16(0), "c", "a", int16(0), "b,0,c")
	f.Add("a\x00\x80", int16(0), "", "a", int16(0), "\x00\x80")
	f.Add("\x01\x01", int16(-1), `"`, "\x00", int16(-1), `"`)
	m, err := OpenSpotMap(f.Context(), redistest.Start(f).Client(), SpotMapV1)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, aisle string, shelf int16, label, otherAisle string, otherShelf int16, otherLabel string) {
		spots := slices.Compact([]Spot{{aisle, Shelf(shelf), label}, {otherAisle, Shelf(otherShelf), otherLabel}})
		if len(aisle+label+otherAisle+otherLabel) > 1000 {
			return
		}
		if len(spots) == 2 && spots[0].String() == spots[1].String() {
			t.Errorf("%#v are both written as %s", spots, spots[0])
		}
		checkSpotMap(t, m, spots)
		check(t, errOf(m.DeleteMany(t.Context(), spots)))
	})
}

func TestTiedCompositeKeysRankByTheirParts(t *testing.T) {
	t.Parallel()
	spots := lookalikeSpots(2, 200)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ranking := open(t, rdb, OpenSpotRanking)
		check(t, ranking.SetMany(t.Context(), each(spots, int64(5))))
		for _, end := range []func(context.Context, int) ([]shard.Entry[Spot, int64], error){ranking.Top, ranking.Bottom} {
			got, err := end(t.Context(), 1000)
			if err != nil || !slices.EqualFunc(got, spots, func(e shard.Entry[Spot, int64], spot Spot) bool { return e.Key == spot }) {
				t.Errorf("got %d keys in another order, %v", len(got), err)
			}
		}
	})
}

func TestWhatRedisHoldsOfACompositeKeyIsFrozen(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	spot := Spot{Aisle: "a,b", Shelf: -2, Label: "c"}
	const stored, text = "a,b\x00\x7ec", `"a,b",-2,c`
	check(t, open(t, rdb, OpenSpotHashes).Set(ctx, spot, 1))
	check(t, open(t, rdb, OpenSpotRanking).Set(ctx, spot, 1))
	check(t, open(t, rdb, OpenSpotObjects).Set(ctx, spot, Crate{Weight: 1}))
	check(t, open(t, rdb, OpenSpotHLL).Add(ctx, spot))
	check(t, errOf(open(t, rdb, OpenSpotRanking).Top(ctx, 1)))
	for what, holds := range map[string]bool{
		"String":               spot.String() == text,
		"a hash's field":       rdb.HExists(ctx, shardKeys(t, rdb, "spot_hashes")[0], "s"+stored).Val(),
		"a ranking's member":   rdb.ZScore(ctx, keysLike(t, rdb, "spot_ranking:*:top")[0], "m"+stored).Err() == nil,
		"an object's name":     len(keysLike(t, rdb, "spot_objects::*:%22a%2Cb%22%2C-2%2Cc")) == 1,
		"the element of a hll": rdb.PFAdd(ctx, shardKeys(t, rdb, "spot_hll")[0], text).Val() == 0,
	} {
		if !holds {
			t.Errorf("%s has changed", what)
		}
	}
	manifest := rdb.Get(ctx, "spot_objects::meta:manifest").Val()
	for _, want := range []string{`{"format":2,`, `"features":["key:composite"]`, `"key":"composite","key_parts":[{"name":"aisle","type":"string"},`} {
		if !strings.Contains(manifest, want) {
			t.Errorf("the manifest lacks %s: %s", want, manifest)
		}
	}
}

func TestAPartitionHoldsKeysWithAUUID(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		today := open(t, rdb, OpenVisitorSet).In(time.Now())
		want := Visitor{Device: uuid.UUID{0: 1, 15: 0xff}, Site: 1 << 63}
		check(t, errOf(today.Add(t.Context(), want)))
		var got []Visitor
		for visitor, err := range today.All(t.Context()) {
			check(t, err)
			got = append(got, visitor)
		}
		if !slices.Equal(got, []Visitor{want}) || want.String() != "01000000-0000-0000-0000-0000000000ff,9223372036854775808" {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestOpenRefusesAKeyWhosePartsChangedPlaces(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	open(t, rdb, OpenSpotMap)
	mirror := *_MirrorMap_spec
	mirror.Prefix = _SpotMap_spec.Prefix
	_, err := shard.OpenMap(t.Context(), rdb, &mirror, _Mirror_parts.Keys(), _MirrorMap_codec)
	if !errors.Is(err, shard.ErrLayoutMismatch) || !strings.Contains(err.Error(), `key part 1 is "aisle" in the store and "label" in this program`) {
		t.Errorf("got %v", err)
	}
}

func TestACompositeKeyHasTheLimitOfATextKey(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	longest := Spot{Aisle: "a", Label: strings.Repeat("x", 64<<10-3)}
	checkSpotMap(t, open(t, rdb, OpenSpotHashes), []Spot{longest})

	tooLong := Spot{Aisle: "\x00", Label: longest.Label}
	wantError(t, "a map", open(t, rdb, OpenSpotMap).Set(ctx, tooLong, 1), shard.ErrOutOfRange)
	wantError(t, "an object", open(t, rdb, OpenSpotObjects).Set(ctx, tooLong, Crate{}), shard.ErrOutOfRange)
	batch, ok := errors.AsType[*shard.BatchError[Spot]](open(t, rdb, OpenSpotHashes).SetMany(ctx, each([]Spot{{}, tooLong}, uint32(1))))
	if !ok || len(batch.Failed) != 1 || batch.Failed[0].Key != tooLong || len(batch.Error()) > 400 {
		t.Errorf("got %.500v", batch)
	}
}

func TestAnErrorNamesACompositeKey(t *testing.T) {
	t.Parallel()
	_, err := open(t, redistest.Start(t).Client(), OpenSpotMap).Get(t.Context(), Spot{Aisle: "a,b", Shelf: 7, Label: "c"})
	if want := `SpotMap: key "a,b",7,c: `; !errors.Is(err, shard.ErrNotFound) || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestBytesThatAreNoCompositeKeyAreCorrupt(t *testing.T) {
	t.Parallel()
	const damaged = "no end"
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		// These take any text as the stored form of a key.
		rawMap, mapErr := shard.OpenMap(ctx, rdb, _SpotMap_spec, shard.TextKeys[string](), _SpotMap_codec, briefGrace)
		rawSet, setErr := shard.OpenSet(ctx, rdb, _SpotSet_spec, shard.TextKeys[string]())
		rawRanking, err := shard.OpenRanking(ctx, rdb, _SpotRanking_spec, shard.TextKeys[string]())
		check(t, errors.Join(mapErr, setErr, err))
		check(t, errors.Join(rawMap.Set(ctx, damaged, 1), errOf(rawSet.Add(ctx, damaged)), rawRanking.Set(ctx, damaged, 1)))

		m := open(t, rdb, OpenSpotMap, briefGrace)
		ranking := open(t, rdb, OpenSpotRanking)
		wantError(t, "a map's All", drain(m.All(ctx)), shard.ErrCorrupt)
		wantError(t, "a set's All", drain(open(t, rdb, OpenSpotSet).All(ctx)), shard.ErrCorrupt)
		wantError(t, "a ranking's All", drain(ranking.All(ctx)), shard.ErrCorrupt)
		wantError(t, "Top", errOf(ranking.Top(ctx, 1)), shard.ErrCorrupt)
		check(t, m.Reshard(ctx, shard.Capacity(5000)))
		wantError(t, "All after a move", drain(m.All(ctx)), shard.ErrCorrupt)
	})
}
