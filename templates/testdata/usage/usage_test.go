package usage

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

func TestJSON(t *testing.T) {
	in := map[SessionID]Location{{1}: {CountryUS, StateUSWA}, {2}: {}, {3}: {Country: 200, State: 200<<6 | 7}}
	const want = `{"01000000-0000-0000-0000-000000000000":{"Country":"US","State":"US/WA"},` +
		`"02000000-0000-0000-0000-000000000000":{"Country":"","State":""},` +
		`"03000000-0000-0000-0000-000000000000":{"Country":"#200","State":"#200/#7"}}`
	if text, err := json.Marshal(in); err != nil || string(text) != want {
		t.Errorf("got %s, %v", text, err)
	}
	var back map[SessionID]Location
	if err := json.Unmarshal([]byte(want), &back); err != nil || !maps.Equal(back, in) {
		t.Errorf("got %v, %v", back, err)
	}
}

func TestParse(t *testing.T) {
	if c, err := ParseCountry("NO"); c != CountryNO || err != nil {
		t.Errorf("NO is %v, %v", c, err)
	}
	if s, err := ParseState(CountryUS, "CA"); s != StateUSCA || s.Parent() != CountryUS || err != nil {
		t.Errorf("US/CA is %v, %v", s, err)
	}
	if s, err := ParseState(CountryUS, "ON"); s != 0 || !errors.Is(err, shard.ErrOutOfRange) {
		t.Errorf("US/ON is %v, %v", s, err)
	}
}

func TestRefusals(t *testing.T) {
	for want, encode := range map[string]func([]byte) ([]byte, error){
		"City.population: 33554432 is out of range: want 0 to 33554431":                        City{Population: 1 << 25}.AppendBinary,
		"City.lat: NaN is out of range: want -90.00000 to 90.00000":                            City{Lat: math.NaN()}.AppendBinary,
		"Location.state: US/WA is out of range: want one that belongs to the record's country": Location{CountryCA, StateUSWA}.AppendBinary,
		"Location.state: US/#0 is out of range: want one that belongs to the record's country": Location{CountryUS, 3 << 6}.AppendBinary,
	} {
		if dst, err := encode([]byte("kept")); string(dst) != "kept" || !errors.Is(err, shard.ErrOutOfRange) || err.Error() != want {
			t.Errorf("got %q, %v; want %s", dst, err, want)
		}
	}
}

func TestBinaryForm(t *testing.T) {
	v := Location{CountryUS, StateUSWA}
	if got, err := v.MarshalBinary(); string(got) != "\x03\x08" || err != nil {
		t.Errorf("stored as %x, %v", got, err)
	}
	if err := v.UnmarshalBinary([]byte("\x01\x05")); !errors.Is(err, shard.ErrCorrupt) || v.State != StateUSWA {
		t.Errorf("stray bits gave %v, %v", v, err)
	}
	if got := [...]int{LocationSize, LocationStateOffset, LocationStateWidth}; got != [...]int{2, 8, 6} {
		t.Errorf("the size, offset and width are %v", got)
	}
}

func TestRounding(t *testing.T) {
	evening := time.Date(2001, 2, 3, 23, 30, 0, 0, time.FixedZone("", -3600))
	stored, err := City{Lat: 59.912734, Lon: -0.000004, Founded: shard.Some(evening)}.MarshalBinary()
	var got City
	want := City{Lat: 59.91273, Founded: shard.Some(time.Date(2001, 2, 4, 0, 0, 0, 0, time.UTC))}
	if err = errors.Join(err, got.UnmarshalBinary(stored)); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
}
