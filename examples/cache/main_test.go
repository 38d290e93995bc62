package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// checkRun returns how many products were loaded, and how many the cache held.
func checkRun(t *testing.T, url string, requests int) (queries, held int) {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), &out, url, requests); err != nil {
		t.Fatal(err)
	}
	var counted, misses int
	var ratio float64
	_, err := fmt.Sscanf(out.String(), "%d requests for 2000 products had a hit ratio of %f%%.\n"+
		"The %d misses took %d queries, since callers that miss a key together share one load.\nThe cache holds %d",
		&counted, &ratio, &misses, &queries, &held)
	if err != nil || counted != requests || ratio < 20 || queries > misses || !strings.Contains(out.String(), "cost 999 cents. After a change and a Delete it costs 799.") {
		t.Fatalf("%v in:\n%s", err, &out)
	}
	return queries, held
}

func TestEmbedded(t *testing.T) { checkRun(t, "", 300) }

func TestTheCacheFillsAndIsRemoved(t *testing.T) {
	srv := redistest.Start(t)
	if queries, held := checkRun(t, "redis://"+srv.Addr, 3000); held < 400 || held >= queries {
		t.Errorf("it holds %d of the %d products that were loaded", held, queries)
	}
	if left, err := srv.Client().DBSize(t.Context()).Result(); left != 0 || err != nil {
		t.Errorf("%d keys are left, %v", left, err)
	}
}
