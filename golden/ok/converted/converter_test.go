package converted

import (
	"errors"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func newClient(t *testing.T) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: redistest.Start(t).Addr})
	t.Cleanup(func() { _ = rdb.Close() })
	return rdb
}

// asOf is the descriptor of a program that was built for an earlier layout.
func asOf(spec *layout.Collection, l *layout.Layout) *layout.Collection {
	old := *spec
	old.Layout, old.Earlier = l, nil
	return &old
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v; want %v with %q", err, kind, text)
	}
}

func TestStepsByHandChain(t *testing.T) {
	ctx, rdb := t.Context(), newClient(t)
	old, err := shard.OpenMap(ctx, rdb, asOf(_Members_spec, _Members_layoutV2), shard.IntKeys[uint32](), _MembersV2Value_codec)
	must(t, err)
	must(t, old.Set(ctx, 1, MembersV2Value{Country: CountryUS, State: StateUSWA, Grade: MembersV2GradeGold, Weight: 200, Note: "x"}))
	unnumbered, err := ParseMembersV2Grade("A+")
	must(t, err)
	must(t, old.Set(ctx, 2, MembersV2Value{Grade: unnumbered}))
	wantError(t, old.Set(ctx, 3, MembersV2Value{Country: CountryUS, State: StateUSTX}), shard.ErrOutOfRange, "state")
	wantError(t, old.Set(ctx, 3, MembersV2Value{Country: 256}), shard.ErrOutOfRange, "country")

	members, err := OpenMembers(ctx, rdb, MembersV4)
	must(t, err)
	want := Member{Country: CountryUS, State: StateUSWA, Grade: 10, Weight: 90.7, Note: "x"}
	wantConverted := func() {
		t.Helper()
		if got, err := members.Get(ctx, 1); got != want || err != nil {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
	wantConverted()
	wantError(t, members.Set(ctx, 1, want), shard.ErrMigrationPending, "MembersConverter has no method V4ToV3")
	wantError(t, members.Migrate(ctx), nil, "the grade A+ has no number")

	_, err = old.Delete(ctx, 2)
	must(t, err)
	must(t, members.Migrate(ctx))
	wantConverted()
	must(t, members.Set(ctx, 1, want))
}

func TestTheReverseLetsANewProgramWriteToAnOldStore(t *testing.T) {
	ctx, rdb := t.Context(), newClient(t)
	old, err := shard.OpenArray(ctx, rdb, asOf(_Scores_spec, _Scores_layoutV1), shard.IntKeys[uint16](), _ScoresV1Value_codec)
	must(t, err)
	scores, err := OpenScores(ctx, rdb, ScoresV2)
	must(t, err)
	must(t, scores.Set(ctx, 7, 42))
	wantError(t, scores.Set(ctx, 7, 1.5), shard.ErrMigrationPending, "v1")
	if got, err := old.Get(ctx, 7); got != 42 || err != nil {
		t.Fatalf("the old program reads %d, %v; want 42", got, err)
	}
}
