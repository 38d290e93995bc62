package layout_test

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

// These fingerprints are in users' locks and stores: never change them.
func TestFingerprintsAreFrozen(t *testing.T) {
	for want, l := range map[string]*layout.Layout{"50152b12": locations(), "62bf587b": everything()} {
		if got := l.Fingerprint(); got != want {
			t.Errorf("%s has fingerprint %s; want %s", l.Value.Name, got, want)
		}
	}
}

func TestFingerprintFollowsMeaningAlone(t *testing.T) {
	seen := map[string]int{everything().Fingerprint(): -1}
	for i, edit := range []func(*layout.Layout, *layout.Field){
		func(l *layout.Layout, _ *layout.Field) { l.Kind = layout.Array },
		func(l *layout.Layout, _ *layout.Field) { l.Key = "uuid" },
		func(l *layout.Layout, _ *layout.Field) {
			l.Partition[0], l.Partition[1] = l.Partition[1], l.Partition[0]
		},
		func(_ *layout.Layout, f *layout.Field) { f.ID = 99 },
		func(_ *layout.Layout, f *layout.Field) { f.Type = layout.Uint },
		func(_ *layout.Layout, f *layout.Field) { f.Offset++ },
		func(_ *layout.Layout, f *layout.Field) { f.Bits++ },
		func(_ *layout.Layout, f *layout.Field) { f.Count++ },
		func(_ *layout.Layout, f *layout.Field) { f.Optional = true },
		func(_ *layout.Layout, f *layout.Field) { f.Min++ },
		func(_ *layout.Layout, f *layout.Field) { f.Max++ },
		func(_ *layout.Layout, f *layout.Field) { f.Places++ },
		func(_ *layout.Layout, f *layout.Field) { f.Unit = "s" },
		func(_ *layout.Layout, f *layout.Field) { f.Parent++ },
	} {
		l := everything()
		edit(l, &l.Value.Fields[0])
		if other, ok := seen[l.Fingerprint()]; ok {
			t.Errorf("edit %d has the fingerprint of edit %d", i, other)
		}
		seen[l.Fingerprint()] = i
	}

	l := everything()
	l.Version, l.Value.Name, l.Partition[0].Name = 9, "Other", "other"
	l.Value.Fields[2].Name, l.Value.Fields[2].Enum = "other", states()
	if l.Fingerprint() != everything().Fingerprint() {
		t.Error("a version, a name or a label changed the fingerprint")
	}
}
