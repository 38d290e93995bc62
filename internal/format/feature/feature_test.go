package feature

import (
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestWhatTheFirstReleaseLackedIsAFeature(t *testing.T) {
	fields := []layout.Field{{Type: "novel"}, {Type: layout.Uint}, {Type: "novel"}}
	got := Of(&layout.Layout{Kind: "queue", Key: "point", Value: layout.Record{Fields: fields}})
	if want := []string{"key:point", "kind:queue", "type:novel"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFeaturesOfEveryKindAndKeyAreKnown(t *testing.T) {
	for _, kindName := range kind.Names() {
		for _, keyName := range append(keytype.Names(), string(layout.Composite)) {
			for _, name := range Of(&layout.Layout{Kind: layout.Kind(kindName), Key: layout.KeyType(keyName)}) {
				if !slices.Contains(Known, name) {
					t.Fatalf("add %q to Known", name)
				}
			}
		}
	}
}
