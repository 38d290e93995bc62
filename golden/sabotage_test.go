package golden

import (
	"os"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
)

// A fault is a wrong edit of a case's code, and the generated test that must notice it.
type fault struct{ from, to, test string }

func TestGeneratedTestsFailOnWrongCode(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	checkFaults(t, "geo", []fault{
		{"uint64(v.Population) << 31", "uint64(v.Population) << 30", "TestCity_RoundTrips"},
		{"v.Population > 33554431", "v.Population > 33554432", "TestCity_Refusals"},
		{`"CA", "DE", "NO", "US"`, `"DE", "CA", "NO", "US"`, "TestCities_LayoutV1"},
		{"v.Country = Country(value >> 8)", "", "TestLocations_Repository"},
	})
	checkFaults(t, "partitions", []fault{
		{"r.store.Intersect(", "r.store.Union(", "TestActive_Repository"},
		{"shard.Part{Text: site}", "shard.Part{}", "TestVisitors_Repository"},
	})
	checkFaults(t, "storage", []fault{
		{"r.store.Replace(", "r.store.SetIfAbsent(", "TestPages_Repository"},
		{"r.store.Upsert(", "r.store.Update(", "TestPages_Repository"},
		{"r.store.GetAndTouch(", "r.store.Get(", "TestSessions_Repository"},
		{"r.store.IncrUpTo(ctx, key, delta, limit)", "r.store.IncrUpTo(ctx, key, delta, limit+1)", "TestQuotas_Repository"},
	})
	checkFaults(t, "large", []fault{
		{"r.store.SetFor(ctx, key, value, ttl)", "r.store.SetFor(ctx, key, value, 1e6*ttl)", "TestSessions_Repository"},
		{"r.store.Put(ctx, key, src)", "r.store.Put(ctx, key, io.LimitReader(src, 1024))", "TestUploads_Repository"},
		{"r.store.SetProperties(ctx, key, v, UsersAge)", "r.store.Set(ctx, key, v)", "TestUsers_Repository"},
		{"r.store.Top(", "r.store.Bottom(", "TestScores_Repository"},
		{"r.store.WaitPopBack(", "r.store.WaitPopFront(", "TestJobs_Repository"},
	})
}

func checkFaults(t *testing.T, name string, faults []fault) {
	t.Helper()
	m := gotest.New(t)
	must(t, os.CopyFS(m.File(name), os.DirFS("ok/"+name)))
	a, file := app{m, t}, name+"/"+name+"_gen.go"
	code := m.Read(file)
	for _, f := range faults {
		m.Write(file, code)
		a.edit(file, f.from, f.to)
		if out := a.refuses("test", "-vet=off", "-run="+f.test, "./"+name); !strings.Contains(out, "--- FAIL: "+f.test) {
			t.Errorf("with %q for %q, %s did not fail:\n%s", f.to, f.from, f.test, out)
		}
	}
}
