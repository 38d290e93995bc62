package usage

import (
	"encoding/json"
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

func TestARecordMarshalsUnderTheSchemasNames(t *testing.T) {
	const zeroID = `"driver id":"00000000-0000-0000-0000-000000000000"`
	for want, trip := range map[string]Trip{
		`{` + zeroID + `,"note":null,"stops":[],"ends":[{"country":"","state":""},{"country":"","state":""}],` +
			`"seats":[],"riders":[],"from":"","photo":null,"extra":null}`: {},
		`{` + zeroID + `,"note":"","stops":[{"city_name":"Oslo","minutes":0},{"city_name":"","minutes":null}],` +
			`"ends":[{"country":"US","state":"US/WA"},{"country":"NO","state":""}],` +
			`"seats":[1,15],"riders":[-2,7],"from":"192.0.2.1","photo":"","extra":{"a":[1]}}`: {
			Note:   shard.Some(""),
			Stops:  []Stop{{CityName: "Oslo", Minutes: shard.Some[uint64](0)}, {}},
			Ends:   [2]Location{{CountryUS, StateUSWA}, {Country: CountryNO}},
			Seats:  []uint8{1, 15},
			Riders: []int16{-2, 7},
			From:   netip.MustParseAddr("192.0.2.1"),
			Photo:  shard.Some[[]byte](nil),
			Extra:  json.RawMessage(`{"a":[1]}`),
		},
	} {
		if text, err := json.Marshal(trip); err != nil || string(text) != want {
			t.Errorf("got  %s, %v\nwant %s", text, err, want)
		}
		var back Trip
		if err := json.Unmarshal([]byte(want), &back); err != nil || !reflect.DeepEqual(back, trip) {
			t.Errorf("%s reads as %+v, %v", want, back, err)
		}
	}
}

func TestANestedRecordMarshalsByItselfAsBefore(t *testing.T) {
	const want = `{"CityName":"Oslo","Minutes":{"Value":0,"Valid":false}}`
	if text, err := json.Marshal(Stop{CityName: "Oslo"}); err != nil || string(text) != want {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestUnmarshalKeepsWhatTheJSONLacks(t *testing.T) {
	trip := Trip{Note: shard.Some("a"), Seats: []uint8{1}}
	err := json.Unmarshal([]byte(`{"note":null,"unknown":1}`), &trip)
	if want := (Trip{Seats: []uint8{1}}); err != nil || !reflect.DeepEqual(trip, want) {
		t.Errorf("got %+v, %v", trip, err)
	}
}

func TestAnUnmarshalErrorNamesTheRecord(t *testing.T) {
	const want = "json: cannot unmarshal number into Go struct field Trip.stops.city_name of type string"
	if err := json.Unmarshal([]byte(`{"stops":[{"city_name":1}]}`), new(Trip)); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestASetIsSortedWithoutChangingTheCallersSlice(t *testing.T) {
	riders := []int16{7, -2, 7, 0, 7}
	stored, err := Trip{Riders: riders}.MarshalBinary()
	var back Trip
	if err = errors.Join(err, back.UnmarshalBinary(stored)); err != nil || !slices.Equal(back.Riders, []int16{-2, 0, 7}) {
		t.Errorf("got %v, %v", back.Riders, err)
	}
	if !slices.Equal(riders, []int16{7, -2, 7, 0, 7}) {
		t.Errorf("the slice is now %v", riders)
	}
}

func TestErrorsNameThePath(t *testing.T) {
	for want, trip := range map[string]Trip{
		"Trip.stops[3].city_name: a length of 6 bytes is out of range: want at most 4": {Stops: []Stop{3: {CityName: "Bergen"}}},
		"Trip.from: fe80::1%eth0 is out of range: want an address with no zone":        {From: netip.MustParseAddr("fe80::1%eth0")},
		"Trip.riders: a count of 4 items is out of range: want at most 3":              {Riders: []int16{4, 3, 2, 1, 1}},
	} {
		if _, err := trip.MarshalBinary(); !errors.Is(err, shard.ErrOutOfRange) || err.Error() != want {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
