package linearize

import (
	"slices"
	"sync"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A group is the stores and processes of one subtest, whose runs are counted together.
type group struct {
	name   string
	kinds  []layout.Kind
	sparse bool     // most shards are absent
	mixed  bool     // some processes are built from the release
	only   *setup   // if set, that of every run
	paths  []string // the counts that must not end at 0
}

var (
	hashedKinds   = []layout.Kind{layout.Map, layout.Set}
	releasedPaths = []string{releasedCalls, releasedMovers}

	dense       = group{name: "dense", kinds: kinds}
	sparse      = group{name: "sparse", kinds: hashedKinds, sparse: true}
	mixedDense  = group{name: "mixed-dense", kinds: kinds, mixed: true, paths: releasedPaths}
	mixedSparse = group{name: "mixed-sparse", kinds: hashedKinds, sparse: true, mixed: true, paths: releasedPaths}
)

func (g group) reaching(paths ...string) group {
	g.paths = slices.Concat(g.paths, paths)
	return g
}

// A variant is one kind in a group.
type variant struct {
	group
	kind    layout.Kind
	release string // the path of the released program, if the group is mixed
	totals  *totals
}

// eachGroup runs a subtest for every group, and gives it the variant of the group's first kind.
func eachGroup(t *testing.T, groups []group, test func(*testing.T, variant)) {
	together(t, groups, func(g group) string { return g.name }, func(t *testing.T, g group) {
		v := variant{group: g, kind: g.kinds[0]}
		if g.mixed {
			v.release = releasedProgram(t)
		}
		v.totals = newTotals(t)
		test(t, v)
		if missing := v.totals.missing(g.paths); len(missing) > 0 && !t.Failed() && v.totals.add("runs", 0) > 0 {
			t.Errorf("the test is meant to have some of each, and had none: %q", missing)
		}
	})
}

// eachVariant runs a subtest for every kind of every group.
func eachVariant(t *testing.T, groups []group, test func(*testing.T, variant)) {
	eachGroup(t, groups, func(t *testing.T, first variant) {
		together(t, first.kinds, func(kind layout.Kind) string { return string(kind) }, func(t *testing.T, kind layout.Kind) {
			v := first
			v.kind = kind
			test(t, v)
		})
	})
}

// together runs a subtest for each item, all at once since they mostly wait for grace periods.
func together[T any](t *testing.T, items []T, name func(T) string, test func(*testing.T, T)) {
	var subtests sync.WaitGroup
	for _, item := range items {
		subtests.Go(func() { t.Run(name(item), func(t *testing.T) { test(t, item) }) })
	}
	subtests.Wait()
}
