package golden

import (
	"os"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gotest"
)

// A fault is a wrong edit of ok/geo's code, and the generated test that must notice it.
type fault struct{ from, to, test string }

func TestGeneratedTestsFailOnWrongCode(t *testing.T) {
	faults := []fault{
		{"uint64(v.Population) << 31", "uint64(v.Population) << 30", "TestCity_RoundTrips"},
		{"v.Population > 33554431", "v.Population > 33554432", "TestCity_Refusals"},
		{`"CA", "DE", "NO", "US"`, `"DE", "CA", "NO", "US"`, "TestCities_LayoutV1"},
		{"v.Country = Country(value >> 8)", "", "TestLocations_Repository"},
	}
	m := gotest.New(t)
	must(t, os.CopyFS(m.File("geo"), os.DirFS("ok/geo")))
	a := app{m, t}
	code := m.Read("geo/geo_gen.go")
	for _, f := range faults {
		m.Write("geo/geo_gen.go", code)
		a.edit("geo/geo_gen.go", f.from, f.to)
		if out := a.refuses("test", "-vet=off", "-run="+f.test, "./geo"); !strings.Contains(out, "--- FAIL: "+f.test) {
			t.Errorf("with %q for %q, %s did not fail:\n%s", f.to, f.from, f.test, out)
		}
	}
}
