package compat

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"iter"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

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
abf815cabb3867bb6d22527c681784092d190d4ad41eb671ed76f960701d9605  v2/app/app.codebook
e88509344bd487708a4b45fb8582745a50bdc679b49e00d0a4abc25f965326ab  v2/app/app.lock.yaml
95d0fa7bc25c138f489183e0d83f6c285c2dcfcec986a1806389608601b945b2  v2/app/app.yaml
46604874b5dd689ef91be12dd6bd910d6282b5a314484f1ba41b4d1f33a7a229  v2/app/app_gen.go
a7458e999db5be9216be9a8de837e7d4122f8001785e1d078d0b02d4ff2b6b92  v2/app/app_gen_test.go
6ee5a015f14d71c5f49fa9e1c5878a472991047a7235241e57f5d44ceba99d65  v2/dumps/v1-accounts.dump
e343984c2413f167af05fa0326d2569bdc43d826ef444b841d766280790e8b25  v2/dumps/v1-active.dump
4997637ed85478b97961efce8d8f5fe8d5c807484ed773d1d35a4f3a2f82cd80  v2/dumps/v1-devices.dump
aa6fe22741ce153e7359d84f1cdd5a89053790a13f12c6cf9a5af9c3fc33ff51  v2/dumps/v1-drafts.dump
6463a479f25b8e659c4af047568af9bc5c9f1b9600f90a28a04311e54ba81512  v2/dumps/v1-files.dump
1822c18d31b9de0bed61b4ba0346a42752ed5c168cab59f5166de59d6635c077  v2/dumps/v1-hits.dump
e01b1f77ce6d23cf107c267f8cadb452f92afa923dde64bee6a1ecc0ab5528a1  v2/dumps/v1-jobs.dump
5ab55289af631edfbad3075966cf53a256b4dce6c90630bb14abadfc7e121949  v2/dumps/v1-numbers.dump
63bb04d2882d1d8d5396c5bf1088fb9a4c82b2dbde4e48729405bd54b9b07209  v2/dumps/v1-places.dump
a86d45d90bd3b175b526ceb9afbc577c51aa395c1cb220e34a8ed12fded96e14  v2/dumps/v1-reach.dump
33d3cda4fca07525242030a6e7b6ff24364dd9d70e67c8fe8ddc46d4537d02ac  v2/dumps/v1-scores.dump
c2d4a29784ddd0b5b9825dd1354b89e6a7188cc6d51c03ee85645928dacbf832  v2/dumps/v1-seen.dump
a74fc4df7852b009f386379454296b67efbaee237d118ead218569f5ec44c70d  v2/dumps/v1-sessions.dump
77a3d12c3e57307fde7361a8f06f85c9927485e673612d8fcff6883a9e3f7c49  v2/dumps/v1-tags.dump
54e8d7535acae6e5dc2c41f729c75140c937466597af3cc9161556c43fdabf79  v2/dumps/v1-things.dump
424efb28385c6819bc3b67795b24214f6cfa5b4bff858d042586fb550ebd833c  v2/dumps/v1-users.dump
66a2304ece1b9d7bb5403c75de64e7c0f93bc6514cae0fdbc5b129340446c8c9  v2/dumps/v1-visitors.dump
fac38a7fca11b602fbad9c7d01ab156a8df0187409d20afb4dbf617127174a3d  v2/dumps/v1-words.dump
4a84ad8161a7331cf72121afa64945912d970427e1d6d50f070e20af13d80cd4  v2/dumps/v2-caps.dump
7681a3f30953fe6b0ed4de5341ecaef0da316eef33af7a4926d4d071fe5b7d9d  v2/dumps/v2-counts.dump
4af570b74407dc8cb32d81579996f7997222e72949560c86ed5e4e1795511c83  v2/dumps/v2-friends.dump
c00c3adfa52cdc2b25df7e992f8f1e1490b194e44aac5ab8b22f306874a40a77  v2/dumps/v2-lines.dump
15ffa9dfd08aa928afdf57b8f2fc1c86a315eba2f8974514974cc66d76100ed5  v2/dumps/v2-notes.dump
2a9c3086c35651d77441b08ad667b475a56a5127ced4d9fd947e29a1fbe85eb2  v2/dumps/v2-packages.dump
7eb91191bb9ce0429917822439cf65dcc6bd6cd3befef0a275f2fb03f5acb947  v2/dumps/v2-paths.dump
a6a46444caaa4c633a3d014d06f4cec89f2f74e61339445c5ce24e43095861b7  v2/dumps/v2-profiles.dump
2c728b70fd17eae3420341a44b6aabf6727f115aed908b8263f612a67705927f  v2/dumps/v2-reach.dump
5fe37e5a03c11e55d9ae2fee9d81819688ab10b06ada631caef0f67e051a628d  v2/dumps/v2-scores.dump
ebc22508af99909af66c5f2aa967fda89a0cd030df364cbf12b7c7f470d8a35d  v2/dumps/v2-sizes.dump
453342fc77c0e91de22489cd29c289b826ae057f8543b35138cbdf68d3349bc7  v2/dumps/v2-viewed.dump
141a8e8fb9611ae382627a0d78202ab572ecd3c33eb4bd1d1889649b8c8e1219  v2/entries.txt
a40e7e25b0e2c99ef545552d374f900b2c55aa57253ad00b83753b450915f2e6  v2/older/older.lock.yaml
f9bb944f36d56b2aab815c285d90b2469762359757b711fd2216c8a94d91ff11  v2/older/older.yaml
e0835a05ba5c04c0465fb9585bc5958236d7aec0d5aaa59c0ff024171c3e40cb  v2/older/older_gen.go
27422b65fe219025e0c286524e6d3135ffcc12ba0b745c1c5c995a295906c8b5  v2/older/older_gen_test.go
bdf64cf392ecd97691f39695d731e6b83d92bccf8065e3e087a0b424ac02250f  v2/store.txt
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
	if diff := cmp.Diff(want, got, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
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
