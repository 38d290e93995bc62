package conformance

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"testing"
	"testing/iotest"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// These are of every blob in the schema.
const (
	chunkSize = 1 << 10
	payload   = chunkSize - 40 // what a chunk holds of a value
	maxSize   = 8 << 10
)

type blobRepository[K any] interface {
	keyed[K, []byte]
	Put(context.Context, K, io.Reader) error
	CopyTo(context.Context, K, io.Writer) (int64, error)
	Size(context.Context, K) (int64, error)
}

func content(r *run) []byte {
	data := make([]byte, pick(r, 0, 1, pick(r, payload, chunkSize, 2*payload)+r.IntN(3)-1, r.IntN(maxSize), maxSize))
	_, _ = rand.NewChaCha8([32]byte{byte(r.Uint32()), byte(r.Uint32())}).Read(data) // It never fails.
	return data
}

func blobKind[R blobRepository[K], K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		m := newTable(r, key, content, nil)
		return func(repo R) machine { return blobMachine(r, repo, m) }
	}
}

func blobMachine[K comparable](r *run, repo blobRepository[K], m *tableModel[K, []byte]) machine {
	machine := keyedMachine(r, repo, m, func(ctx context.Context, key K, value []byte) error {
		return repo.Put(ctx, key, pick(r, iotest.HalfReader, iotest.OneByteReader, iotest.DataErrReader)(bytes.NewReader(value)))
	})
	machine.steps["Size"] = func() {
		key := m.key()
		want, ok := m.get(key)
		got(repo.Size(r.ctx, key)).isOr(r, int64(len(want)), ok, shard.ErrNotFound)
	}
	machine.steps["CopyTo"] = func() {
		key := m.key()
		copied := new(bytes.Buffer)
		want, ok := m.get(key)
		got(repo.CopyTo(r.ctx, key, copied)).isOr(r, int64(len(want)), ok, shard.ErrNotFound)
		got(copied.String(), nil).is(r, string(want))
	}
	machine.steps["Put that fails"] = func() {
		r.fails(repo.Put(r.ctx, m.key(), io.MultiReader(bytes.NewReader(m.value()), iotest.ErrReader(errDeclined))), errDeclined)
		r.fails(repo.Put(r.ctx, m.key(), bytes.NewReader(make([]byte, maxSize+1))), shard.ErrOutOfRange)
	}
	return machine
}

// longGrace keeps a Put on a busy machine from outlasting the grace period.
var longGrace = shard.WithGracePeriod(time.Minute)

func TestBlobByText(t *testing.T) {
	conform(t, whole(OpenFiles, FilesV1, blobKind[*Files](text)), longGrace)
}

func TestExpiringBlobByInteger(t *testing.T) {
	conform(t, whole(OpenUploads, UploadsV1, blobKind[*Uploads](account)), longGrace)
}

func TestPartitionedBlob(t *testing.T) {
	conform(t, daily(OpenDailyFiles, DailyFilesV1, blobKind[*DailyFilesPartition](text)), longGrace)
}

// Once the grace period is over, a value takes its head and its own chunks, and nothing else is left.
// The test is not parallel, because each Put must end within that period.
func TestBlobsLeaveNothingBehind(t *testing.T) {
	const grace = 500 * time.Millisecond
	everywhere(t, func(r *run) {
		files := got(OpenFiles(r.ctx, r.rdb, FilesV1, shard.WithGracePeriod(grace))).must(r)
		m := newTable(r, text, content, nil)
		r.walk(100, blobMachine(r, files, m))
		time.Sleep(grace + tick)
		r.ok(files.Maintain(r.ctx))
		want := 1 // the manifest
		for _, value := range m.entries {
			want += 1 + (len(value)+payload-1)/payload
		}
		got(len(r.deadlines()), nil).is(r, want)
	})
}
