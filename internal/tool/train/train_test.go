package train

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// textLayout has one fixed byte before its text.
var textLayout = &layout.Layout{
	Kind: layout.Map, Key: "uint64",
	Value: layout.Record{Fields: []layout.Field{{Type: layout.Uint, Bits: 8}, {Type: layout.Bytes, Max: 1 << 18}}},
}

func entry(key int, text string) store.Entry {
	return store.Entry{Key: keytype.Key{Int: uint64(key)}, Value: []byte("#" + text)}
}

// visits makes up documents that are mostly alike.
func visits(n int) (entries []store.Entry) {
	r := rand.New(rand.NewPCG(1, 1))
	browsers := []string{"Firefox on Linux", "Safari on a phone", "Chrome on Windows"}
	for key := range n {
		text := fmt.Sprintf(`{"browser":%q,"page":"/products/%d","signed_in":%t}`, browsers[r.IntN(3)], r.IntN(50), r.IntN(2) == 0)
		entries = append(entries, entry(key, text))
	}
	return entries
}

func sampleOf(entries []store.Entry) *Sample {
	s := NewSample(textLayout)
	for _, e := range entries {
		s.Add(e)
	}
	return s
}

func mustTrain(t *testing.T, entries []store.Entry) Result {
	t.Helper()
	res, err := sampleOf(entries).Train()
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func TestSimilarDocumentsShrink(t *testing.T) {
	res := mustTrain(t, visits(2000))
	if res.Trained != 1800 || res.Tested != 200 || res.Before < 70 || res.After > 6 || res.File.Mean < 1 || res.File.Mean > 5 {
		t.Errorf("the result is %+v", res)
	}
}

func TestTheOrderOfEntriesDoesNotMatter(t *testing.T) {
	entries := visits(500)
	first := mustTrain(t, entries).File.Text()
	slices.Reverse(entries)
	if mustTrain(t, entries).File.Text() != first {
		t.Error("the codebooks differ")
	}
}

func TestNoPhraseComesFromOnlyAFewEntries(t *testing.T) {
	entries := visits(500)
	for key := range LeastEntries - 1 {
		entries[key] = entry(key, strings.Repeat("ADA LOVELACE ", 100))
	}
	for range 100 { // One key, many times over.
		entries = append(entries, entry(1000, "MARY SOMERVILLE"))
	}
	for _, phrase := range mustTrain(t, entries).File.Book.Phrases() {
		keys := map[keytype.Key]bool{}
		for _, e := range entries {
			if strings.Contains(string(e.Value[1:]), phrase) {
				keys[e.Key] = true
			}
		}
		if len(keys) < LeastEntries {
			t.Errorf("the phrase %q is in only %d entries", phrase, len(keys))
		}
	}
}

func TestTheSavingIsMeasuredOnOtherEntries(t *testing.T) {
	s := sampleOf(visits(200))
	for _, hash := range s.trim()[:200/heldOutShare] {
		s.kept[hash] = []byte("ZZZZZZZZ")
	}
	res, err := s.Train()
	if err != nil || res.Before != 9 || res.After != 10 {
		t.Errorf("the result is %+v, %v", res, err)
	}
}

func TestThereMayBeNothingToLearn(t *testing.T) {
	var empty []store.Entry
	for key := range 100 {
		empty = append(empty, entry(key, ""))
	}
	for _, entries := range [][]store.Entry{nil, visits(heldOutShare - 1), empty} {
		if _, err := sampleOf(entries).Train(); !errors.Is(err, ErrNothingToLearn) {
			t.Errorf("%d entries give %v", len(entries), err)
		}
	}
}

func TestASampleIsBounded(t *testing.T) {
	for _, c := range []struct{ entries, length, kept int }{{500_000, 1, maxEntries}, {1000, 1 << 16, maxBytes >> 16}} {
		text := strings.Repeat("x", c.length)
		rising, falling := NewSample(textLayout), NewSample(textLayout)
		for key := range c.entries {
			rising.Add(entry(key, text))
			falling.Add(entry(c.entries-1-key, text))
			if len(rising.kept) > 2*c.kept {
				t.Fatalf("the sample holds %d entries of %d bytes", len(rising.kept), c.length)
			}
		}
		if kept := rising.trim(); len(kept) != c.kept || !slices.Equal(kept, falling.trim()) {
			t.Errorf("the sample keeps %d entries of %d bytes, or their order matters", len(kept), c.length)
		}
	}
}
