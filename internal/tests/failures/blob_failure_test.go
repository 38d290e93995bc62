package failures

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	// uploadTo holds the addresses that make the test binary an uploader.
	uploadTo   = "SHARDGEN_TEST_UPLOAD_TO"
	shortGrace = time.Second

	// partUpload is enough for a Put to have sent some chunks, and to hold others back.
	partUpload = 300 * scrapChunk
)

// upload puts standard input as the scrap "k".
func upload(addrs string) error {
	ctx := context.Background()
	rdb := redis.NewUniversalClient(&redis.UniversalOptions{Addrs: strings.Fields(addrs)})
	scraps, err := OpenScraps(ctx, rdb, ScrapsV1, shard.WithGracePeriod(shortGrace))
	if err != nil {
		return err
	}
	return scraps.Put(ctx, "k", os.Stdin)
}

func addresses(rdb redis.UniversalClient) []string {
	if cluster, ok := rdb.(*redis.ClusterClient); ok {
		return cluster.Options().Addrs
	}
	return []string{rdb.(*redis.Client).Options().Addr}
}

// killUpload starts a process that puts the scrap "k", and kills it once chunks have arrived.
func killUpload(t *testing.T, rdb redis.UniversalClient) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	child := exec.CommandContext(t.Context(), self)
	child.Env = append(os.Environ(), uploadTo+"="+strings.Join(addresses(rdb), " "))
	child.Stderr = os.Stderr
	input, err := child.StdinPipe()
	check(t, err)
	before := chunkKeys(t, rdb)
	check(t, child.Start())
	check(t, errOf(io.Copy(input, noise(9, partUpload))))
	eventually(t, "the child's chunks", func() bool {
		return slices.ContainsFunc(chunkKeys(t, rdb), func(key string) bool { return !slices.Contains(before, key) })
	})
	check(t, child.Process.Kill())
	if err := child.Wait(); err == nil {
		t.Fatal("the child finished")
	}
}

func TestAFailedReaderLeavesTheOldValue(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		scraps := open(t, rdb, OpenScraps)
		check(t, scraps.Put(t.Context(), "k", noise(1, 5000)))
		before := chunkKeys(t, rdb)
		// A cut download ends in ErrUnexpectedEOF, which must not pass for the end of the value.
		for _, cause := range []error{errors.New("the disk failed"), io.ErrUnexpectedEOF} {
			for _, size := range []int64{0, 10, partUpload} {
				wantError(t, "Put", scraps.Put(t.Context(), "k", io.MultiReader(noise(2, size), iotest.ErrReader(cause))), cause)
				expectScrap(t, scraps, "k", noiseBytes(1, 5000))
				if after := chunkKeys(t, rdb); !slices.Equal(before, after) {
					t.Errorf("after %d bytes there are %d chunks, want %d", size, len(after), len(before))
				}
			}
		}
	})
}

func TestMaintainLeavesNoChunkBehind(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps, shard.WithGracePeriod(shortGrace))
		check(t, scraps.Put(ctx, "kept", noise(7, 3000)))
		want := partitionKeys(t, rdb)
		for version := range byte(3) {
			check(t, scraps.Put(ctx, "k", noise(version, 5000)))
			if version > 0 {
				killUpload(t, rdb)
			}
			expectScrap(t, scraps, "k", noiseBytes(version, 5000))
		}
		check(t, errOf(scraps.Delete(ctx, "k")))
		time.Sleep(shortGrace + 50*time.Millisecond)
		orphans := len(partitionKeys(t, rdb)) - len(want)
		check(t, scraps.Maintain(ctx))
		if left := partitionKeys(t, rdb); orphans == 0 || !slices.Equal(left, want) {
			t.Errorf("of %d orphans, Maintain left %q, want %q", orphans, left, want)
		}
		t.Logf("Maintain removed %d orphans", orphans)
		expectScrap(t, scraps, "kept", noiseBytes(7, 3000))
	})
}

func TestMaintainSparesAPutInProgress(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		scraps := open(t, rdb, OpenScraps)
		r, w := io.Pipe()
		var group errgroup.Group
		group.Go(func() error {
			defer r.Close()
			return scraps.Put(ctx, "k", r)
		})
		check(t, errOf(io.Copy(w, noise(5, partUpload))))
		if len(chunkKeys(t, rdb)) == 0 {
			t.Error("no chunk has been sent")
		}
		check(t, errors.Join(scraps.Maintain(ctx), w.Close(), group.Wait()))
		expectScrap(t, scraps, "k", noiseBytes(5, partUpload))
	})
}
