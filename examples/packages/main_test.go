package main

import (
	"os"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runAndExpect(t *testing.T, url string, names []string, wants ...string) {
	t.Helper()
	var out strings.Builder
	check(t, run(t.Context(), &out, url, "", names))
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}

// allPackages returns the path of the file of all Debian's packages.
func allPackages(t *testing.T) string {
	t.Helper()
	path := os.Getenv("SHARDGEN_PACKAGES")
	if path == "" {
		t.Skip("set SHARDGEN_PACKAGES to the absolute path of the file of all 63,169 packages")
	}
	return path
}

func TestEmbedded(t *testing.T) {
	t.Parallel()
	runAndExpect(t, "", []string{"redis-server", "libdpdk-dev", "absent"},
		"Stored 1000 packages",
		"redis-server 5:7.0.15-1~deb12u7 (amd64): Persistent key-value database with network interface\n",
		"  installed  183 KiB\n",
		"  depends    lsb-base (>= 3.2-14), redis-tools (= 5:7.0.15-1~deb12u7)\n",
		" more\n",
		"absent: not found\n")
}

func TestARealServerIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	rdb := srv.Client()
	check(t, rdb.Set(t.Context(), "packages", "someone else's", 0).Err())
	runAndExpect(t, "redis://"+srv.Addr, nil, "Stored 1000 packages", "the codebook and the manifest", "fixed costs")
	if keys := rdb.Keys(t.Context(), "*").Val(); len(keys) != 1 || keys[0] != "packages" {
		t.Errorf("the server holds %q", keys)
	}
}

func TestAFlagAfterANameIsRefused(t *testing.T) {
	err := run(t.Context(), t.Output(), "", "", []string{"bash", "-url"})
	if err == nil || !strings.Contains(err.Error(), "-url is not a package") {
		t.Errorf("got %v", err)
	}
}

func TestCompareNoticesAChange(t *testing.T) {
	t.Parallel()
	documents, err := index.Read("")
	check(t, err)
	check(t, demo.With(t.Context(), "", func(r demo.Redis) error {
		packages, err := open(t.Context(), r)
		check(t, err)
		check(t, store(t.Context(), packages, documents[:1]))
		if err := compare(t.Context(), packages, documents[:2]); err == nil {
			t.Error("a missing package went unnoticed")
		}
		documents[0].Package.Size.Download++
		if err := compare(t.Context(), packages, documents[:1]); err == nil {
			t.Error("a changed size went unnoticed")
		}
		return nil
	}))
}

func TestMemoryOfAllPackages(t *testing.T) {
	t.Parallel()
	documents, err := index.Read(allPackages(t))
	check(t, err)
	f, err := weigh(t.Context(), "redis://"+redistest.Start(t).Addr, documents)
	check(t, err)
	sharded := float64(f.empty+f.shards) / float64(len(documents))
	plain := float64(f.plain) / float64(len(documents))
	t.Logf("bytes a package: %.1f, and %.1f with a key of JSON each", sharded, plain)
	// The names and the records alone take over 100 bytes, so a lower figure is a fault in measuring.
	if sharded < 100 || sharded > 135 || plain < 4*sharded {
		t.Error("want at most 135, and under a quarter of the JSON")
	}
}
