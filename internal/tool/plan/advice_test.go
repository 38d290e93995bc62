package plan_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/runtime/layout"
)

// problems has words by which each warning is known, whatever its figures.
var problems = []string{
	"bytes or more", "be promoted", "a shard takes", "a shard has only", "saves nothing", "and the capacity is",
	"go uncounted", "would be refused", "ids are sparse",
}

func problemOf(t *testing.T, warning string) string {
	t.Helper()
	i := slices.IndexFunc(problems, func(words string) bool { return strings.Contains(warning, words) })
	if i < 0 {
		t.Fatalf("an unknown warning: %s", warning)
	}
	return problems[i]
}

// A draft is a collection's settings as a schema has them.
type draft map[string]string

func (d draft) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(d)) {
		pairs = append(pairs, name+": "+d[name])
	}
	return strings.Join(pairs, ", ")
}

var (
	setAdvice    = regexp.MustCompile(`(?:Set|and) (\w+): (\w+)`)
	removeAdvice = regexp.MustCompile(`[Rr]emove (\w+)`)
	otherAdvice  = regexp.MustCompile(`(?i)use the kind|Plain Redis keys suit|Shorten the keys`)
)

// following returns the draft after the edits that a warning asks for.
func (d draft) following(warning string) draft {
	next := maps.Clone(d)
	for _, match := range setAdvice.FindAllStringSubmatch(warning, -1) {
		next[match[1]] = match[2]
	}
	for _, match := range removeAdvice.FindAllStringSubmatch(warning, -1) {
		delete(next, match[1])
	}
	return next
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

// randomDraft returns valid settings, and for most of them the rows of a sample.
func randomDraft(r *rand.Rand) (d draft, rows []string) {
	d = draft{
		"kind":     pick(r, "map", "map", "map", "map", "set", "unique", "ranking", "array"),
		"key":      pick(r, "uint32", "uuid", "string"),
		"capacity": pick(r, "3", "50", "1000", "70_000", "20_000_000"),
	}
	maybe := func(name string, values ...string) {
		if r.IntN(3) == 0 {
			d[name] = pick(r, values...)
		}
	}
	maybe("partition", "{user: uint64}")
	maybe("shard_size", "1", "6", "100", "384")
	header, value := "id,value", randomBits(8)
	switch d["kind"] {
	case "map":
		longest := pick(r, 10, 100, 1000, 4096, 16_000, 250_000)
		d["value"] = fmt.Sprintf("{type: string, max: %d}", longest)
		d["storage"] = pick(r, "hashes", "buckets")
		if longest > 16_000 || d["storage"] == "buckets" {
			d["storage"] = "buckets"
			maybe("shard_size", "2000", "8192")
		}
		maybe("ttl", "1h")
		mean := pick(r, 5, longest/4, longest)
		value = letters(mean/2, mean)
	case "array":
		d["key"], d["value"] = "uint32", "uint8"
	case "ranking":
		d["keep"], header = "2", "id,score"
	case "unique":
		maybe("bits", "16", "24")
		header = "id,ignored"
	case "set":
		header = "id,ignored"
	}
	if r.IntN(4) == 0 {
		return d, nil
	}
	key := map[string]column{"uint32": pick(r, rowNumber, randomBits(20)), "uuid": randomUUID, "string": pick(r, letters(8, 20), letters(400, 600))}[d["key"]]
	n := pick(r, 20, 150)
	if strings.Contains(d["value"], "250000") {
		n = 8
	}
	if header == "id,ignored" {
		return d, rowsOf("id", 10*n, key)
	}
	return d, rowsOf(header, n, key, value)
}

func TestEveryPieceOfAdviceClearsItsWarning(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	fixed := map[string]int{}
	for range 60 {
		d, rows := randomDraft(r)
		for _, warning := range planOf(t, declare(t, d.String()), rows).Warnings {
			next := d.following(warning)
			if maps.Equal(next, d) {
				if !otherAdvice.MatchString(warning) {
					t.Errorf("%s\nThis asks for no change: %s", d, warning)
				}
				continue
			}
			problem := problemOf(t, warning)
			fixed[problem]++
			for _, again := range planOf(t, declare(t, next.String()), rows).Warnings {
				if problemOf(t, again) == problem {
					t.Errorf("%s\nAfter following: %s\nit says: %s", d, warning, again)
				}
			}
		}
	}
	t.Log(fixed)
	for _, problem := range problems[:6] {
		if fixed[problem] == 0 {
			t.Errorf("no advice on %q was tried", problem)
		}
	}
}

func TestAdviceInKnownCases(t *testing.T) {
	t.Parallel()
	values := func(least, most int) []string { return rowsOf("id,value", 30, randomUUID, letters(least, most)) }
	const uuids = "kind: map, key: uuid, "
	for name, c := range map[string]struct {
		settings string
		rows     []string
		want     []string // a pattern for each warning
	}{
		"4 KB on hashes": {uuids + "value: {type: string, max: 4096}, capacity: 1000, storage: hashes, shard_size: 6", values(3000, 4096), []string{
			`bytes or more.* Set storage: buckets, and remove shard_size\.$`,
			`be promoted.* Set storage: buckets, and remove shard_size\.$`,
		}},
		"300 bytes on hashes": {uuids + "value: {type: string, max: 450}, capacity: 100_000, storage: hashes", values(290, 310), []string{
			`bytes or more.* Set storage: buckets\.$`,
			`be promoted.* Set storage: buckets\.$`,
			`saves nothing.* Set storage: buckets\.$`,
		}},
		"4 KB on buckets":        {uuids + "value: {type: string, max: 4096}, capacity: 1000", values(3000, 4096), nil},
		"small values":           {"kind: map, key: uint32, value: uint24, capacity: 1_000_000", nil, nil},
		"small values on hashes": {"kind: map, key: uint32, value: uint24, capacity: 1_000_000, storage: hashes", nil, nil},
		"a partition for each user": {"kind: map, key: uint32, value: uint16, capacity: 50, partition: {user: uint64}", nil,
			[]string{`saves nothing.* as one HASH\. .*fewer and larger partitions.* Set capacity: \d+\.$`}},
		"values far below their limit": {uuids + "value: {type: string, max: 200_000}, capacity: 100_000", values(10, 30),
			[]string{`a shard has only.* Set shard_size: \d_\d+\.$`}},
		"shards of megabytes": {uuids + "value: {type: string, max: 16_000}, capacity: 100_000, shard_size: 8192", values(9000, 12_000),
			[]string{`a shard takes.* Remove shard_size\.$`}},
		"values at their limit": {uuids + "value: {type: string, max: 250_000}, capacity: 100_000", values(200_000, 210_000)[:5],
			[]string{`a shard takes.* Set shard_size: \d\.$`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := planOf(t, declare(t, c.settings), c.rows).Warnings
			// Whether values of kilobytes save anything is up to the allocator's size classes.
			if strings.HasPrefix(name, "4 KB") {
				got = slices.DeleteFunc(got, func(warning string) bool { return strings.Contains(warning, "saves nothing") })
			}
			matches := func(warning, pattern string) bool { return regexp.MustCompile(pattern).MatchString(warning) }
			if !slices.EqualFunc(got, c.want, matches) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASampleThatFillsBucketsIsToldOfFailingWrites(t *testing.T) {
	t.Parallel()
	c := declare(t, "kind: set, key: uuid, capacity: 100")
	for rows, want := range map[int]string{2000: "fuller than planned", 40_000: "writes fail"} {
		warnings := planOf(t, c, rowsOf("key", rows, randomUUID)).Warnings
		if !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("for %d rows, no warning says %q: %q", rows, want, warnings)
		}
	}
}

func TestEachStorageIsShownAsItWouldBePlanned(t *testing.T) {
	t.Parallel()
	const settings = "kind: map, key: uint64, value: {type: string, max: 300}, capacity: 100_000, storage: "
	rows := rowsOf("id,value", 500, randomBits(40), letters(1, 300))
	buckets := planOf(t, declare(t, settings+"buckets"), rows)
	hashes := planOf(t, declare(t, settings+"hashes"), rows)
	want := []plan.Stored{
		{Storage: layout.Buckets, Shards: buckets.Planned.Shards, Bytes: buckets.Planned.Bytes},
		{Storage: layout.Hashes, Shards: hashes.Planned.Shards, Bytes: hashes.Planned.Bytes},
	}
	if !slices.Equal(buckets.Planned.Storages, want) || !slices.Equal(hashes.Planned.Storages, want) {
		t.Errorf("got %v and %v, want %v", buckets.Planned.Storages, hashes.Planned.Storages, want)
	}
	tooLong := planOf(t, declare(t, "kind: map, key: uuid, value: {type: bytes, max: 20_000}, capacity: 100"), nil)
	if got := tooLong.Planned.Storages; len(got) != 1 || got[0].Storage != layout.Buckets {
		t.Errorf("values too long for hashes have the storages %v", got)
	}
}
