package codebook

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

func mustNew(t testing.TB, phrases ...string) *Book {
	t.Helper()
	b, err := New(phrases)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// numbered returns a codebook whose phrase i is <i>.
func numbered(t testing.TB, n int) *Book {
	phrases := make([]string, n)
	for i := range phrases {
		phrases[i] = fmt.Sprintf("<%d>", i)
	}
	return mustNew(t, phrases...)
}

// These bytes are stored. A change that makes one decode differently breaks users' data.
func TestTheCodesAreFrozen(t *testing.T) {
	for _, c := range []struct {
		phrases     int
		text, codes string
	}{
		{3, "", ""},
		{3, "<0><2>", "0608"},
		{3, "a<1>", "006107"},
		{3, "abcd<1>", "036162636407"},
		{3, "abcde<1>", "0405616263646507"},
		{3, "<1>abcdef", "0705616263646566"},
		{250, "<249>", "ff"},
		{251, "<248><249><250>", "feff00ff01"},
		{505, "<248><504>", "feffff"},
		{506, "<247><248><505>", "fdfe00ff01"},
		{MaxPhrases, "<185><186><16383>", "bfc000ff45"},
	} {
		b := numbered(t, c.phrases)
		if got := hex.EncodeToString(b.Encode(nil, []byte(c.text))); got != c.codes {
			t.Errorf("with %d phrases, %q is encoded as %s, want %s", c.phrases, c.text, got, c.codes)
		}
		codes, _ := hex.DecodeString(c.codes)
		if got, err := b.Decode(nil, codes); err != nil || string(got) != c.text {
			t.Errorf("with %d phrases, %s is decoded as %q, %v; want %q", c.phrases, c.codes, got, err, c.text)
		}
	}
}

func TestDamagedCodesAreRefused(t *testing.T) {
	b := numbered(t, 300)
	for _, text := range []string{"00", "0361", "04", "0480", "040561", "04ffffffffffffffffff01", "04ffffffffffffffffffff01", "ff", "ff33"} {
		codes, _ := hex.DecodeString(text)
		if got, err := b.Decode(nil, codes); err == nil {
			t.Errorf("%s is decoded as %q", text, got)
		}
	}
}

func randomText(r *rand.Rand, letters string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = letters[r.IntN(len(letters))]
	}
	return string(text)
}

// randomBook has phrases of few letters, so that many start or end with others.
func randomBook(t testing.TB, r *rand.Rand, letters string) *Book {
	var phrases []string
	for range 1 + r.IntN(2000) {
		phrases = append(phrases, randomText(r, letters, 1+r.IntN(8)))
	}
	slices.Sort(phrases)
	phrases = slices.Compact(phrases)
	r.Shuffle(len(phrases), func(i, j int) { phrases[i], phrases[j] = phrases[j], phrases[i] })
	return mustNew(t, phrases...)
}

// leastSize tries every way to encode a text of under 128 bytes.
func leastSize(b *Book, text string) int {
	least := make([]int, len(text)+1) // by where the rest starts
	for start := len(text) - 1; start >= 0; start-- {
		least[start] = 1 + len(text) - start
		for end := start + 1; end <= len(text); end++ {
			run := 1 + end - start
			if end-start > maxShortRun {
				run++
			}
			least[start] = min(least[start], run+least[end])
		}
		for i, phrase := range b.phrases {
			if strings.HasPrefix(text[start:], phrase) {
				least[start] = min(least[start], b.CodeSize(i)+least[start+len(phrase)])
			}
		}
	}
	return least[0]
}

func TestEncodingIsCloseToTheShortest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var parser Parser
	var encoded, parsed, least int
	for range 40 {
		letters := "\x00ab\xff\x01cdefg"[:2+r.IntN(9)]
		b := randomBook(t, r, letters)
		for range 10 {
			text := randomText(r, letters+"z", r.IntN(100))
			encoded += len(roundTrip(t, b, []byte(text)))
			parsed += len(b.appendTokens(nil, []byte(text), parser.Parse(b, []byte(text))))
			least += leastSize(b, text)
		}
	}
	if parsed < least || float64(parsed) > 1.01*float64(least) {
		t.Errorf("by Parse the texts take %d bytes, and could take %d", parsed, least)
	}
	if encoded < least || float64(encoded) > 1.03*float64(least) {
		t.Errorf("by Encode the texts take %d bytes, and could take %d", encoded, least)
	}
}

func TestLanesFindTheStatesOfOnePass(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	books := []*Book{mustNew(t, "b", strings.Repeat("a", MaxPhrase))} // whose phrase spans several lanes
	for range 10 {
		books = append(books, randomBook(t, r, "ab\x00\xff"))
	}
	for _, b := range books {
		m := b.matcher()
		for length := range 200 {
			text := []byte(randomText(r, "aab\x00\xffz"[:1+r.IntN(6)], length))
			got := make([]int32, length)
			m.scan(got, text)
			want := root
			for i, c := range text {
				want = m.next(want, c)
				if got[i] != want {
					t.Fatalf("after %d bytes of %q the state is %d, want %d", i+1, text, got[i], want)
				}
			}
		}
	}
}

func TestEveryPhraseIsFoundInAFullCodebook(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	phrases := make([]string, MaxPhrases)
	for i := range phrases {
		phrase := make([]byte, 8+r.IntN(MaxPhrase-7))
		for j := range phrase {
			phrase[j] = byte(r.Uint32())
		}
		phrases[i] = string(phrase)
	}
	b := mustNew(t, phrases...)
	for i, phrase := range phrases {
		if codes := roundTrip(t, b, []byte(phrase)); len(codes) != b.CodeSize(i) {
			t.Fatalf("phrase %d is encoded as %x", i, codes)
		}
	}
}

// roundTrip also checks that the codes are appended, and how much they may grow.
func roundTrip(t *testing.T, b *Book, text []byte) (codes []byte) {
	t.Helper()
	codes, appended := bytes.CutPrefix(b.Encode([]byte("before"), text), []byte("before"))
	back, err := b.Decode(nil, codes)
	if !appended || err != nil || !bytes.Equal(back, text) || len(codes) > len(text)+MaxGrowth {
		t.Fatalf("%.80q is encoded as %.80x, which is decoded as %.80q, %v", text, codes, back, err)
	}
	return codes
}

func TestTextUnlikeThePhrases(t *testing.T) {
	b := mustNew(t, "a", "the ", "ing")
	noise := make([]byte, 256<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, text := range []string{"東京都千代田区", strings.Repeat("xxxxxa", 1000), strings.Repeat("x", 200) + "the ", string(noise)} {
		roundTrip(t, b, []byte(text))
	}
}

func FuzzCodes(f *testing.F) {
	b := randomBook(f, rand.New(rand.NewPCG(3, 3)), "abc\x00")
	f.Add([]byte("abcabc\x00zzzzzzab"))
	f.Add([]byte{4, 2, 'a', 'b', 0xff, 1, 5})
	f.Fuzz(func(t *testing.T, data []byte) {
		roundTrip(t, b, data)
		if text, err := b.Decode(nil, data); err == nil && len(text) > MaxPhrase*len(data) {
			t.Errorf("%d bytes are decoded as %d", len(data), len(text))
		}
	})
}

func TestAFileIsFrozen(t *testing.T) {
	const text = "mean: 7\n\"a b\"\n\"\\\"\\n\\xff\"\n\"\\x60é\\ufffd\"\n"
	f := File{Book: mustNew(t, "a b", "\"\n\xff", "`é\ufffd"), Mean: 7}
	if f.Text() != text || f.Hash() != "6021cfbedc1636bdf6644b30ff154f35" {
		t.Errorf("the file is %q, with the hash %s", f.Text(), f.Hash())
	}
	respelled := "# A comment\r\n\r\n  \"a\\x20b\"  \r\nmean:7\r\n\"\\\"\\n\\377\"\r\n\"`é\ufffd\""
	if _, err := ParseChecked(respelled, f.Hash()); err != nil {
		t.Error(err)
	}
}

func TestABadFileIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "line 1: the codebook has no phrases",
		"\"a\"\nb":                     "line 2: this is not a phrase",
		"'a'":                          "line 1: this is not a phrase",
		"\"a\n\"":                      "line 1: this is not a phrase",
		"\"a\"\n\n\"\"":                "line 3: a phrase has 1 to 64 bytes",
		"\"a\"\n#\n\"b\"\n\"\\x61\"":   "line 4: the phrase \"a\" is there twice",
		"mean: -1\n\"a\"":              "line 1: the mean must be",
		strings.Repeat("\"a\"\n", 1e6): "line 16385: a codebook has at most 16384 phrases",
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("mean: 3\n\"a\"\n# b\n\"\\xff`\"\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		if _, atLine := errors.AsType[*LineError](err); atLine {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		written := file.Text()
		if _, err := ParseChecked(written, file.Hash()); err != nil || !utf8.ValidString(written) || strings.ContainsAny(written, "`\r\x00\ufeff") {
			t.Errorf("the file is written as %q, which gives %v", written, err)
		}
	})
}

func TestAPackerLeavesTheFixedPart(t *testing.T) {
	l := &layout.Layout{
		Value:    layout.Record{Fields: []layout.Field{{Type: layout.Uint, Bits: 16}, {Type: layout.String, Max: 10}}},
		Codebook: File{Book: mustNew(t, "ab")}.Codebook(),
	}
	p, err := NewPacker(l)
	if err != nil {
		t.Fatal(err)
	}
	packed, err := p.PackAll([][]byte{[]byte("ababab"), []byte("ab")})
	if err != nil || string(packed[0]) != "ab\x06\x06" || string(packed[1]) != "ab" {
		t.Errorf("the records are stored as %q, %v", packed, err)
	}
	if record, err := p.Unpack(packed[0]); err != nil || string(record) != "ababab" {
		t.Errorf("the record comes back as %q, %v", record, err)
	}
	for _, damaged := range []string{"a", "ab\x07"} {
		if _, err := p.Unpack([]byte(damaged)); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%q gives %v", damaged, err)
		}
	}
	l.Codebook.Text += "\"c\"\n"
	if _, err := NewPacker(l); err == nil {
		t.Error("a text with another hash is accepted")
	}
}
