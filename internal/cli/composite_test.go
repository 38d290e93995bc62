package cli

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const pairsSchema = `package: app
keys:
  Pair: {fields: {a: string, b: string}}
collections:
  Pairs: {kind: map, version: 1, key: Pair, value: uint32, capacity: 100}
`

// pairServer is a server, and the schema of a map whose keys are two strings.
type pairServer struct {
	*redistest.Server
	schema string
}

func startPairServer(t *testing.T) pairServer {
	s := pairServer{Server: redistest.Start(t), schema: filepath.Join(t.TempDir(), "app.yaml")}
	if err := os.WriteFile(s.schema, []byte(pairsSchema), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s pairServer) run(t *testing.T, input, command string, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if status := Run(append([]string{command, "--url", s.Addr}, args...), strings.NewReader(input), &out, &errs); status != exitOK {
		t.Fatalf("%s %q: exit status %d: %s", command, args, status, &errs)
	}
	return out.String()
}

// checkPairs imports distinct keys, exports them, imports that file elsewhere, and gets each key from there.
func (s pairServer) checkPairs(t *testing.T, pairs [][2]string) {
	t.Helper()
	rows := [][]string{{"a", "b", "value"}}
	for i, pair := range pairs {
		rows = append(rows, []string{tabular.GuardPresent(pair[0]), tabular.GuardPresent(pair[1]), strconv.Itoa(i)})
	}
	var file strings.Builder
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	s.run(t, file.String(), "import", "pairs", "-", "--schema", s.schema)
	s.run(t, s.run(t, "", "export", "pairs"), "import", "pairs", "-", "--schema", s.schema, "--namespace", "copy")
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	for i, pair := range pairs {
		got := s.run(t, "", "get", "--namespace", "copy", "pairs", quote(pair[0])+","+quote(pair[1]))
		if !strings.HasSuffix(got, fmt.Sprintf("\nvalue  %d\n", i)) {
			t.Fatalf("%q has the value %d, and get prints %q", pair, i, got)
		}
	}
}

func TestCommandsNeverConfuseCompositeKeys(t *testing.T) {
	t.Parallel()
	pieces := []string{",", `"`, `","`, "'", " ", "\r", "\n", "\r\n", "\x00", "\xff", "=", ";", "a"}
	random := rand.New(rand.NewPCG(5, 6))
	pairs := map[[2]string]bool{}
	for len(pairs) < 200 {
		var text string
		for range random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		for cut := range len(text) + 1 {
			pairs[[2]string{text[:cut], text[cut:]}] = true
		}
	}
	startPairServer(t).checkPairs(t, slices.SortedFunc(maps.Keys(pairs), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }))
}

// FuzzGetTakesTheKeyThatItPrints needs no server, so that it is quick.
func FuzzGetTakesTheKeyThatItPrints(f *testing.F) {
	f.Add("a,b", "c")
	f.Add(`\"`, `","`)
	f.Add("\r\n", "\xff")
	text := keytype.Part{Type: keytype.Of("string")}
	keyType := keytype.Composite([]keytype.Part{text, text})
	f.Fuzz(func(t *testing.T, a, b string) {
		key := keyType.Join([]keytype.Key{{Text: a}, {Text: b}})
		printed := shownKey(keyType, keyType.Format(key))
		argument := printed
		if unquoted, err := strconv.Unquote(printed); err == nil && printed[0] == '"' {
			argument = unquoted
		}
		if got, err := keyType.Parse(argument); key.Check() == nil && (err != nil || got != key) {
			t.Errorf("%q and %q are printed as %s, which is read as %s, %v", a, b, printed, keyType.Quote(got), err)
		}
	})
}
