package explain

import (
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

func TestAKeyIsFrozenOnlyIfItHasItsFormsFrozenType(t *testing.T) {
	rdb := redistest.Start(t).Client()
	client, err := wire.NewReader(wire.Wrap(rdb))
	if err != nil {
		t.Fatal(err)
	}
	if err := rdb.RPush(t.Context(), "list", "tag", "a", "b").Err(); err != nil {
		t.Fatal(err)
	}
	if err := rdb.HSet(t.Context(), "hash", "2", "b", "0", "tag", "1", "a").Err(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		key, frozenType, successor string
		content                    []string
	}{
		{"list", store.RedisList, "tag", []string{"a", "b"}},
		{"hash", store.RedisHash, "tag", []string{"a", "b"}},
		{"list", store.RedisHash, "", []string{"tag", "a", "b"}},
		{"list", "", "", []string{"tag", "a", "b"}},
	} {
		read := contentScript.On(c.key, 0, c.frozenType)
		if err := client.Do(t.Context(), read); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(read.At(1).Texts(), c.content) || read.At(3).Text() != c.successor {
			t.Errorf("%+v: got the content %q and the successor %q", c, read.At(1).Texts(), read.At(3).Text())
		}
	}
}
