package compat

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestMain(m *testing.M) { redistest.Main(m) }

// checksums is what sha256sum prints for testdata/v*. Lines are added here, and never changed.
const checksums = `
c6a5793dde8fc07f88347a8f8578d307c9459e76d3acdc689e4b09c4775a3151  v1/app/app.lock.yaml
b73cb5cccbc028153bd5328fabb9f038f69bb302697b70167729366b2d3db401  v1/app/app.yaml
01b2bab327386bfc771b832f271316c0b0dae8be9ffbe06fef22d300bf0e6e0f  v1/app/app_gen.go
1d4616ba79a5aca126d067a0a1a0b5006257d7bdd0b096fd1863869db05cf41f  v1/app/app_gen_test.go
6a4e9f521e08714e123d96dfb91833d0e115fd913c075ad2fef5ab682693ede8  v1/app/converter.go
161f4423455e7430589cd6d5cb1bb21446c3d88aa48644386e6bd295468387c6  v1/entries.txt
a55382b74cfdc1df13946fbb968bde59721325554ffac84cf3d3a4be5bd8d2e1  v1/older/older.lock.yaml
cc67a5525f265c443e953905fcfd637dd6d11e4282aea118339501796a489845  v1/older/older.yaml
7b25934df4b908cfd458f54783cd18d0bd39a7816bd9b42c61bc7636f2e8ef99  v1/older/older_gen.go
503194daabae157c27ffb390902dcd756ead98c7fc389c9572d7e9211faf21a7  v1/older/older_gen_test.go
c01673de33826c70cf3460c2c63386265e487e5c762edc5c71ae52d49d7ef328  v1/store.txt
`

func TestFilesAreUnchanged(t *testing.T) {
	sums := "\n"
	testdata := os.DirFS("testdata")
	for _, version := range got(fs.Glob(testdata, "v*")).in(t) {
		must(t, fs.WalkDir(testdata, version, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && entry.Name()[0] != '.' {
				sums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(readFile(t, "testdata/"+path))), path)
			}
			return err
		}))
	}
	if sums != checksums {
		t.Errorf("a frozen file has changed, come or gone. Restore it, or add a new version's lines. The files now have:%s", sums)
	}
}

// readFile puts back the line ends that git may have converted.
func readFile(t *testing.T, path string) string {
	t.Helper()
	return strings.ReplaceAll(string(got(os.ReadFile(path)).in(t)), "\r\n", "\n")
}

// A result is what a call returned.
type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

// in returns the value, or ends the test.
func (r result[T]) in(t *testing.T) T {
	t.Helper()
	must(t, r.err)
	return r.value
}

func (r result[T]) want(t *testing.T, want T) {
	t.Helper()
	same(t, r.in(t), want)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect[T any](t *testing.T, all iter.Seq2[T, error]) (items []T) {
	t.Helper()
	for item, err := range all {
		must(t, err)
		items = append(items, item)
	}
	return items
}
