package transfer_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// keyedBy returns an entry type whose key has parts that are written as "name:type" or "name:type:was".
func keyedBy(kind layout.Kind, parts ...string) dynamic.EntryType {
	l := &layout.Layout{Kind: kind, Version: 1, Key: layout.Composite}
	for _, part := range parts {
		words := strings.Split(part, ":")
		l.KeyParts = append(l.KeyParts, layout.Part{Name: words[0], Type: words[1], Was: words[2:]})
	}
	return must(dynamic.EntryTypeOf(l))
}

type exportFunc func(io.Writer, dynamic.EntryType, iter.Seq2[store.Entry, error]) (int64, error)

func exported(export exportFunc, entryType dynamic.EntryType, value []byte, keys ...keytype.Key) (*bytes.Buffer, error) {
	var file bytes.Buffer
	_, err := export(&file, entryType, func(yield func(store.Entry, error) bool) {
		for _, key := range keys {
			if !yield(store.Entry{Key: key, Value: value}, nil) {
				return
			}
		}
	})
	return &file, err
}

func checkKeysComeBack(t *testing.T, export exportFunc, entryType dynamic.EntryType, want ...keytype.Key) {
	t.Helper()
	file := must(exported(export, entryType, nil, want...))
	text := file.String()
	var got []keytype.Key
	for e, err := range must(transfer.Open(file, "f", entryType, transfer.Options{})).Entries() {
		got = append(got, must(e, err).Key)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the %d keys in %.300q came back as %d others", len(want), text, len(got))
	}
}

func TestCompositeKeysOfAnyTextSurviveAFile(t *testing.T) {
	t.Parallel()
	entryType := keyedBy(layout.Set, "a:string", "n:int64", "b:string")
	pieces := []string{"=", "-", "'", `"`, ",", ";", "|", " ", "\t", "\n", "\r", "\r\n", "\x00", "\x01", "ø", "a", "b", "n", "{", `\`, "\ufeff", "\ufffd"}
	for _, c := range []struct {
		export exportFunc
		pieces []string
	}{{transfer.ExportJSON, pieces}, {transfer.ExportCSV, append(pieces, "\xff")}} {
		random := rand.New(rand.NewPCG(3, 4))
		text := func() (value keytype.Key) {
			for range random.IntN(4) {
				value.Text += c.pieces[random.IntN(len(c.pieces))]
			}
			return value
		}
		keys := make([]keytype.Key, 3000)
		for i := range keys {
			n := keytype.Key{Int: uint64(int64(random.Uint64()) >> random.IntN(64))}
			keys[i] = entryType.Key.Join([]keytype.Key{text(), n, text()})
		}
		checkKeysComeBack(t, c.export, entryType, keys...)
	}
}

func FuzzCompositeKeySurvivesAFile(f *testing.F) {
	f.Add("", "")
	f.Add("a;b", "\r\n")
	f.Add("\n\n'", "\xff")
	entryType := keyedBy(layout.Set, "a:string", "b:string")
	f.Fuzz(func(t *testing.T, a, b string) {
		key := entryType.Key.Join([]keytype.Key{{Text: a}, {Text: b}})
		if key.Check() != nil {
			return
		}
		checkKeysComeBack(t, transfer.ExportCSV, entryType, key)
		if utf8.ValidString(a) && utf8.ValidString(b) {
			checkKeysComeBack(t, transfer.ExportJSON, entryType, key)
		} else if _, err := exported(transfer.ExportJSON, entryType, nil, key); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("exporting %q and %q as JSON gave %v", a, b, err)
		}
	})
}

func TestAPartThatIsNamedLikeAFieldHasAColumnOfItsOwn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		entryType dynamic.EntryType
		value     []byte
		want      string
	}{
		{keyedBy(layout.Ranking, "key:uint8", "Score:uint8"), []byte{7: 3}, "key,key.Score,score\n1,2,3\n"},
		{keyedBy(layout.Blob, "value:uint8", "id:uint8"), []byte("abc"), "key.value,id,value\n1,2,YWJj\n"},
	} {
		key := must(c.entryType.Key.Parse("1,2"))
		file := must(exported(transfer.ExportCSV, c.entryType, c.value, key))
		if file.String() != c.want {
			t.Errorf("got %q, want %q", file, c.want)
		}
		for e, err := range must(transfer.Open(file, "f", c.entryType, transfer.Options{})).Entries() {
			if err != nil || e.Key != key || !bytes.Equal(e.Value, c.value) {
				t.Errorf("%q is read as %+v, %v", c.want, e, err)
			}
		}
	}
}

func TestADamagedCompositeKeyStopsAnExport(t *testing.T) {
	t.Parallel()
	entryType := keyedBy(layout.Set, "a:uint8", "b:uuid")
	for _, export := range []exportFunc{transfer.ExportCSV, transfer.ExportJSON} {
		if _, err := exported(export, entryType, nil, keytype.Key{Text: "short"}); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheColumnsOfACompositeKey(t *testing.T) {
	t.Parallel()
	entryType := keyedBy(layout.Ranking, "user_id:uint32", "page:string:path")
	firstKey := func(file, columns string) (string, error) {
		r, err := transfer.Open(strings.NewReader(file), "f", entryType, transfer.Options{Key: columns})
		if err != nil {
			return "", err
		}
		for e, err := range r.Entries() {
			return entryType.Key.Format(e.Key), err
		}
		return "", io.EOF
	}
	for _, c := range []struct{ file, columns, want string }{
		{"points;Page;User ID\n3;a,b;1 000\n", "", `1000,"a,b"`},
		{"user_id,path,score\n7,x,3\n", "", "7,x"},
		{"user_id,page,score\n7,,3\n", "", "7,"},
		{"key,score\n\"7,\"\"a,b\"\"\",3\n", "", `7,"a,b"`},
		{"p,u,score\nx,7,3\n", "u,p", "7,x"},
		{"\"p,q\",u,score\nx,7,3\n", `u,"p,q"`, "7,x"},
		{"pair,score\n\"7,x\",3\n", "pair", "7,x"},
		{`{"page":"","user_id":7,"score":3}`, "", "7,"},
		{`{"key":"7,x","score":3}`, "", "7,x"},

		{"user_id,id,score\n7,x,3\n", "", "f:1: no column is called page: name the key's columns with --key, in the order user_id,page"},
		{"p,u,score\nx,7,3\n", "u,p,score", "f:1: --key names 3 columns, and the key has 2 parts"},
		{"p,u,score\nx,7,3\n", "u,q", "f:1: no column is called q"},
		{"p,u,score\nx,7,3\n", "p,u", `f:2: column "p": `},
		{"user_id,page,score\n,,3\n", "", `f:2: column "user_id,page": the row has no key`},
		{"user_id,page,score\n,x,3\n", "", `f:2: column "user_id": the row lacks this part of the key`},
		{`{"page":null,"user_id":7,"score":3}`, "", `f:1: column "page": the row lacks this part of the key`},
		{"key,score\n7,3\n", "", `f:2: column "key": out of range: "7" does not have 2 parts`},
		{"user_id,page,score\n7," + strings.Repeat("x", keytype.MaxText) + ",3\n", "", `f:2: column "user_id,page": out of range: the key has 65537 bytes`},
	} {
		got, err := firstKey(c.file, c.columns)
		matches := err == nil && got == c.want
		if strings.HasPrefix(c.want, "f:") {
			matches = strings.HasPrefix(fmt.Sprint(err), c.want)
		}
		if !matches {
			t.Errorf("%.60q with --key %q: got %.60q, %v; want %s", c.file, c.columns, got, err, c.want)
		}
	}
}
