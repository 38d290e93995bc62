package layout_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	latitude = layout.Field{Type: layout.Decimal, Bits: 15, Min: -9000, Max: 9000, Places: 2}
	positive = layout.Field{Type: layout.Decimal, Bits: 8, Min: 10, Max: 50, Places: 1}
	negative = layout.Field{Type: layout.Decimal, Bits: 8, Min: -50, Max: -10}
	days     = layout.Field{Type: layout.Time, Bits: 8, Min: -2, Max: 10, Unit: "d"}
	nanos    = layout.Field{Type: layout.Time, Bits: 64, Min: -math.MaxInt64, Max: math.MaxInt64, Unit: "ns"}
	country  = layout.Field{Type: layout.Enum, Bits: 4, Enum: countries()}
	word     = layout.Field{Type: layout.String, Bits: 24}
)

func optional(f layout.Field) layout.Field { f.Optional = true; return f }

func times(n int, f layout.Field) layout.Field { f.Count = n; return f }

func sized(typ layout.Type, bits int) layout.Field { return layout.Field{Type: typ, Bits: bits} }

// These bytes are in users' stores: never change a row.
func TestStoredFormsAreFrozen(t *testing.T) {
	for _, c := range []struct {
		field     layout.Field
		text, hex string
	}{
		{sized(layout.Bool, 1), "true", "80"},
		{sized(layout.Uint, 12), "2748", "abc0"},
		{sized(layout.Uint, 64), "9007199254740993", "0020000000000001"},
		{sized(layout.Uint, 64), "18446744073709551615", "ffffffffffffffff"},
		{sized(layout.Int, 64), "-9223372036854775808", "8000000000000000"},
		{sized(layout.Int, 5), "-16", "80"},
		{sized(layout.Int, 5), "15", "78"},
		{sized(layout.Float, 32), "0.1", "3dcccccd"},
		{sized(layout.Float, 32), "NaN#7f800001", "7f800001"},
		{sized(layout.Float, 64), "-0", "8000000000000000"},
		{sized(layout.Float, 64), "5e-324", "0000000000000001"},
		{latitude, "0.00", "0000"},
		{latitude, "90.00", "4650"},
		{latitude, "-90.00", "4652"},
		{latitude, "-0.01", "8ca0"},
		{positive, "0.0", "00"},
		{positive, "1.0", "01"},
		{positive, "5.0", "29"},
		{negative, "-50", "01"},
		{layout.Field{Type: layout.Decimal, Bits: 64, Max: math.MaxInt64, Places: 18}, "9.223372036854775807", "7fffffffffffffff"},
		{days, "", "00"},
		{days, "1969-12-30T00:00:00Z", "01"},
		{days, "1970-01-11T00:00:00Z", "0d"},
		{nanos, "1677-09-21T00:12:43.145224193Z", "0000000000000001"},
		{nanos, "2262-04-11T23:47:16.854775807Z", "ffffffffffffffff"},
		{sized(layout.UUID, 128), "00010203-0405-0607-0809-0a0b0c0d0e0f", "000102030405060708090a0b0c0d0e0f"},
		{country, "", "00"},
		{country, "NO", "20"},
		{country, "#15", "f0"},
		{word, "ç", "c3a700"},
		{word, "\x00a", "006100"},
		{sized(layout.Bytes, 16), "ff00", "ff00"},
		{layout.Field{Type: layout.String, Max: 9}, "Oslo", "4f736c6f"},
		{optional(country), "", "00"},
		{optional(country), "#0", "80"},
		{optional(word), `""`, "80000000"},
		{optional(days), "0001-01-01T00:00:00Z", "8000"},
		{times(3, sized(layout.Int, 4)), "1,-1,7", "1f70"},
		{optional(times(2, country)), "#0,US", "8180"},
		{times(2, word), `"a,b",c`, "612c62630000"},
	} {
		codec := bare(t, c.field)
		stored, err := encodeText(codec, c.text)
		if got := hex.EncodeToString(stored); err != nil || got != c.hex {
			t.Errorf("%s %q is stored as %s, %v; want %s", c.field.Type, c.text, got, err, c.hex)
		}
		if texts, err := decodeText(codec, stored); err != nil || texts[0] != c.text {
			t.Errorf("%s %q came back as %q, %v", c.field.Type, c.text, texts, err)
		}
	}
}

func TestVariableFieldsFollowTheFixedPart(t *testing.T) {
	codec := newCodec(t, &layout.Record{Name: "Page", Fields: []layout.Field{
		{ID: 1, Name: "live", Type: layout.Bool, Bits: 1},
		{ID: 2, Name: "body", Type: layout.String, Max: 200},
		{ID: 3, Name: "tag", Type: layout.String, Max: 2},
	}})
	body := strings.Repeat("x", 130)
	if got, err := encodeText(codec, "true", body, "ok"); err != nil || string(got) != "\x80\x82\x01"+body+"ok" {
		t.Errorf("stored as %q, %v", got, err)
	}
	for name, src := range map[string]string{
		"nothing": "", "no length": "\x80", "a length past the end": "\x80\x02a", "a padded length": "\x80\x81\x00a",
		"a length past max": "\x80\xc9\x01" + body + body[:71], "a long last field": "\x80\x00abc", "padding": "\x81\x00",
		"a huge length": "\x80\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
	} {
		if _, err := codec.Decode([]byte(src)); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestValuesAreRounded(t *testing.T) {
	for _, c := range []struct {
		field    layout.Field
		in, want string
	}{
		{latitude, "1.005", "1.01"},
		{latitude, "-1.005", "-1.01"},
		{latitude, "-0.004", "0.00"},
		{latitude, "90.004", "90.00"},
		{latitude, "1e-999999999", "0.00"},
		{days, "1969-12-31T23:59:59Z", "1969-12-31T00:00:00Z"},
		{days, "1970-01-02T00:30:00+01:00", "1970-01-01T00:00:00Z"},
	} {
		codec := bare(t, c.field)
		stored, err := encodeText(codec, c.in)
		if got, _ := decodeText(codec, stored); err != nil || !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s became %q, %v; want %s", c.in, got, err, c.want)
		}
	}
}

func TestRefusalsSayWhatFits(t *testing.T) {
	for _, c := range []struct {
		field      layout.Field
		text, want string
		outOfRange bool
	}{
		{sized(layout.Uint, 12), "4096", "4096 is out of range: want 0 to 4095", true},
		{sized(layout.Uint, 64), "18446744073709551616", "18446744073709551616 is out of range", true},
		{sized(layout.Int, 5), "-17", "-17 is out of range: want -16 to 15", true},
		{sized(layout.Float, 32), "1e39", "1e39 is out of range", true},
		{latitude, "90.005", "90.01 is out of range: want -90.00 to 90.00", true},
		{latitude, "NaN", "NaN is out of range", true},
		{latitude, "1e999999999", "1e999999999 is out of range", true},
		{positive, "0.9", "0.9 is out of range: want 1.0 to 5.0", true},
		{negative, "-9", "-9 is out of range: want -50 to -10", true},
		{days, "1970-01-12T00:00:00Z", "1970-01-12T00:00:00Z is out of range: want 1969-12-30T00:00:00Z to 1970-01-11T00:00:00Z", true},
		{country, "no", `Country has no label "no"; did you mean "NO"?`, true},
		{country, "#16", `Country has no label "#16"`, true},
		{word, "four", "a length of 4 bytes is out of range: want at most 3", true},
		{word, "a\x00", "text that ends in a NUL is out of range: a string of fixed size is padded with NULs", true},
		{sized(layout.Bytes, 16), "ff", "a length of 1 bytes is out of range: want 2", true},
		{sized(layout.Uint, 8), "1.5", `"1.5" is not a whole number from 0 up`, false},
		{latitude, "1/3", `"1/3" is not a number`, false},
		{times(2, country), "US", `"US" is not 2 items with commas between them`, false},
	} {
		_, err := encodeText(bare(t, c.field), c.text)
		if err == nil || err.Error() != "value: "+c.want || errors.Is(err, fault.ErrOutOfRange) != c.outOfRange {
			t.Errorf("%q gave %v; want %s", c.text, err, c.want)
		}
	}
}

func TestHugeValuesDoNotWrapIntoRange(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1 << 63, 1 << 64, -1e300} {
		if code, ok := layout.DecimalCode(v, 1, math.MinInt64, 0); ok {
			t.Errorf("%v has the code %d", v, code)
		}
	}
	for _, at := range []time.Time{time.Unix(0, math.MaxInt64).Add(2), time.Unix(0, math.MinInt64).Add(-1), time.Unix(1<<55, 0)} {
		if code, ok := layout.TimeCode(at, time.Nanosecond, nanos.Min, nanos.Max); ok {
			t.Errorf("%v has the code %d", at, code)
		}
	}
}

func TestBitsThatNoEncoderWritesAreCorrupt(t *testing.T) {
	for _, c := range []struct {
		field layout.Field
		src   string
	}{
		{country, ""}, {country, "\x10\x00"}, {country, "\x11"}, {optional(country), "\x08"},
		{latitude, "\x8c\xa2"}, {positive, "\x2a"}, {days, "\x0e"}, {times(2, days), "\x01\x0e"},
		{layout.Field{Type: layout.Uint, Offset: 4, Bits: 4}, "\x10"},
	} {
		if _, err := bare(t, c.field).Decode([]byte(c.src)); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%x as a %s gave %v", c.src, c.field.Type, err)
		}
	}
}

func TestAChildIsReadUnderItsParent(t *testing.T) {
	codec := newCodec(t, &locations().Value)
	for _, state := range []string{"WA", "US/WA", "#2"} {
		if got, err := encodeText(codec, "US", state); err != nil || string(got) != "\x03\x02" {
			t.Errorf("%s is stored as %x, %v", state, got, err)
		}
	}
	for _, state := range []string{"ON", "CA/ON"} {
		want := `Location.state: State has no label "` + state + `" under Country US`
		if _, err := encodeText(codec, "US", state); err == nil || err.Error() != want {
			t.Errorf("%s gave %v; want %s", state, err, want)
		}
	}
}

func TestAppendKeepsWhatDstHeld(t *testing.T) {
	codec, dst := newCodec(t, &locations().Value), []byte("\xff\xff\xff")[:1]
	if got, err := codec.Append(dst, []layout.Value{{Uint: 1}, {Uint: 256}}); err == nil || string(got) != "\xff" {
		t.Errorf("a refusal gave %x, %v", got, err)
	}
	if got, err := codec.Append(dst, []layout.Value{{Uint: 2}, {}}); err != nil || string(got) != "\xff\x02\x00" {
		t.Errorf("appending gave %x, %v", got, err)
	}
	if _, err := codec.Append(dst, nil); err == nil {
		t.Error("a record with no values was accepted")
	}
}

// checkBytes requires that src is corrupt, or comes back the same by way of text.
func checkBytes(t *testing.T, codec *layout.Codec, src []byte) (valid bool) {
	t.Helper()
	texts, err := decodeText(codec, src)
	if errors.Is(err, fault.ErrCorrupt) {
		return false
	}
	if back, err := encodeText(codec, texts...); err != nil || !bytes.Equal(back, src) {
		t.Fatalf("%x read as %q and came back as %x, %v", src, texts, back, err)
	}
	return true
}

func TestEveryRecordSurvivesText(t *testing.T) {
	record := &everything().Value
	codec, rng := newCodec(t, record), rand.New(rand.NewPCG(1, 2))
	current, valid := make([]byte, record.Size()+4), 0
	const steps = 20000
	for range steps {
		next := slices.Clone(current)
		next[rng.IntN(len(next))] = byte(rng.Uint32())
		if checkBytes(t, codec, next) {
			current = next
			valid++
		}
	}
	if valid < steps/2 || valid == steps {
		t.Errorf("%d of %d records were valid, so the walk missed one side", valid, steps)
	}
}

func FuzzDecode(f *testing.F) {
	record := &everything().Value
	codec := newCodec(f, record)
	f.Add(make([]byte, record.Size()+1))
	f.Fuzz(func(t *testing.T, src []byte) { checkBytes(t, codec, src) })
}

func FuzzParse(f *testing.F) {
	record := &everything().Value
	codec := newCodec(f, record)
	for i, text := range []string{"true", "#1", "US", "7", "1,-2", "NaN", "1e1", "2020-02-29T12:00:00Z", "", `"a,",b`, `"\n"`, "#0", "ffff", "00", "x"} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, field uint8, text string) {
		texts := make([]string, len(record.Fields))
		texts[int(field)%len(texts)] = text
		if stored, err := encodeText(codec, texts...); err == nil && !checkBytes(t, codec, stored) {
			t.Fatalf("%q was stored as %x, which is corrupt", texts, stored)
		}
	})
}

func TestOnlyZeroItselfFitsOutsideADecimalsRange(t *testing.T) {
	for v, want := range map[float64]bool{0: true, 0.001: false, -0.001: false, 0.5: false, 0.996: true} {
		if _, ok := layout.DecimalCode(v, 100, 100, 999900); ok != want {
			t.Errorf("%v fits from 1 to 9999: %v, want %v", v, ok, want)
		}
	}
	for text, want := range map[string]bool{"0": true, "-0.000": true, "0.04": false, "-0.04": false, "0.96": true} {
		if _, err := encodeText(bare(t, positive), text); (err == nil) != want || !want && !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("%s in a range from 1 to 5: %v", text, err)
		}
	}
	if _, err := encodeText(bare(t, latitude), "0.004"); err != nil {
		t.Errorf("a range that holds zero: %v", err)
	}
}

func TestDecimalCodeRoundsHalvesAwayFromZero(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 100_000 {
		half := float64(r.Int64N(1<<(i%60))) + 0.5
		for _, v := range []float64{half, math.Nextafter(half, 0), math.Nextafter(half, math.Inf(1)), -half, -math.Nextafter(half, 0)} {
			code, ok := layout.DecimalCode(v, 1, -1<<61, 1<<61)
			if got := layout.DecimalOf(code, -1<<61, 1<<61); !ok || got != int64(math.Round(v)) {
				t.Fatalf("%v is stored as %d, %t", v, got, ok)
			}
		}
	}
}

func TestSmallDecimalCodeAgreesWithDecimalCode(t *testing.T) {
	for _, r := range [][2]int64{{0, 0}, {0, 9}, {-9, 0}, {-900, 1800}, {1 - 1<<52, 1<<52 - 1}} {
		for _, edge := range []float64{float64(r[0]), 0, float64(r[1]), math.NaN(), math.Inf(1), -1e300} {
			for _, offset := range []float64{-1, -0.51, -0.5, -0.49, 0, 0.49, 0.5, 0.51, 1} {
				for _, scale := range []float64{1, 100} {
					v := (edge + offset) / scale
					want, fits := layout.DecimalCode(v, scale, r[0], r[1])
					if got, ok := layout.SmallDecimalCode(v, scale, r[0], r[1]); ok != fits || ok && got != want {
						t.Errorf("%v times %v in %v gave %d, %t, want %d, %t", v, scale, r, got, ok, want, fits)
					}
				}
			}
		}
	}
}
