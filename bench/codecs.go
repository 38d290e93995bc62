package main

import (
	"context"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/bench/rival"
)

const siteCount = 1000

// A siteCodec works on its own type of record, so that no conversion is timed.
type siteCodec struct {
	encode  func(dst []byte, i int) ([]byte, error) // the i-th site
	decode  func(src []byte, i int) error           // into the i-th result
	collect func(i int) data.Site                   // takes the i-th result, and zeroes it
}

func randomSites() []data.Site {
	r := seeded()
	sites := make([]data.Site, siteCount)
	degrees := func(limit int) float64 { return float64(r.IntN(2e5*limit)-1e5*limit) / 1e5 }
	for i := range sites {
		sites[i] = data.Site{
			Country: randomState(r).Parent(), Population: uint32(r.IntN(1 << (10 + r.IntN(15)))),
			Lat: degrees(90), Lon: degrees(180), Capital: r.IntN(2) == 0,
		}
	}
	return sites
}

func siteCodecs(sites []data.Site) map[string]siteCodec {
	plain := make([]rival.Site, siteCount)
	messages := make([]*rival.ProtoSite, siteCount)
	for i, s := range sites {
		plain[i] = rival.Site{Country: uint8(s.Country), Population: s.Population, Lat: s.Lat, Lon: s.Lon, Capital: s.Capital}
		messages[i] = &rival.ProtoSite{Country: uint32(s.Country), Population: s.Population, Lat: s.Lat, Lon: s.Lon, Capital: s.Capital}
	}
	gotSites := make([]data.Site, siteCount)
	gotPlain := make([]rival.Site, siteCount)
	gotMessages := make([]rival.ProtoSite, siteCount)
	collectPlain := func(i int) data.Site {
		s := gotPlain[i]
		gotPlain[i] = rival.Site{}
		return data.Site{Country: data.Country(s.Country), Population: s.Population, Lat: s.Lat, Lon: s.Lon, Capital: s.Capital}
	}
	return map[string]siteCodec{
		shardgen: {
			func(dst []byte, i int) ([]byte, error) { return sites[i].AppendBinary(dst) },
			func(src []byte, i int) error { return gotSites[i].UnmarshalBinary(src) },
			func(i int) (s data.Site) { s, gotSites[i] = gotSites[i], data.Site{}; return s },
		},
		stdJSON: {
			func(_ []byte, i int) ([]byte, error) { return json.Marshal(&plain[i]) },
			func(src []byte, i int) error { return json.Unmarshal(src, &gotPlain[i]) },
			collectPlain,
		},
		msgp: {
			func(dst []byte, i int) ([]byte, error) { return plain[i].MarshalMsg(dst) },
			func(src []byte, i int) error { _, err := gotPlain[i].UnmarshalMsg(src); return err },
			collectPlain,
		},
		protobuf: {
			func(dst []byte, i int) ([]byte, error) { return proto.MarshalOptions{}.MarshalAppend(dst, messages[i]) },
			func(src []byte, i int) error { return proto.Unmarshal(src, &gotMessages[i]) },
			func(i int) data.Site {
				m := &gotMessages[i]
				defer m.Reset()
				return data.Site{Country: data.Country(m.Country), Population: m.Population, Lat: m.Lat, Lon: m.Lon, Capital: m.Capital}
			},
		},
	}
}

func codecSuite(c config) *suite {
	sites := randomSites()
	passes := max(1, c.scaled(50_000)/siteCount)
	codecs := siteCodecs(sites)
	trip := func(ctx context.Context, who string) (roundTrip, error) { return codecs[who].run(ctx, sites, passes) }
	return tripSuite("codecs", "A record of an enum, an integer, two coordinates and a flag", []string{stdJSON, protobuf, msgp, shardgen}, trip)
}

// tripSuite times the two halves of each contender's round trip.
func tripSuite(name, about string, contenders []string, trip func(ctx context.Context, who string) (roundTrip, error)) *suite {
	return &suite{
		name: name, about: about, contenders: contenders,
		works: []work{
			{name: "Encode", rounds: brief, attempt: func(ctx context.Context, who string) (sample, error) {
				r, err := trip(ctx, who)
				return r.encode, err
			}},
			{name: "Decode", rounds: brief, attempt: func(ctx context.Context, who string) (sample, error) {
				r, err := trip(ctx, who)
				return r.decode, err
			}},
		},
		bytes: func(ctx context.Context, who string) (float64, error) {
			r, err := trip(ctx, who)
			return r.bytes, err
		},
	}
}

type roundTrip struct {
	encode, decode sample
	bytes          float64 // a record
}

// run encodes the sites into buffers that have room, decodes them, and compares.
func (c siteCodec) run(ctx context.Context, sites []data.Site, passes int) (r roundTrip, err error) {
	encoded := make([][]byte, siteCount)
	for i := range encoded {
		encoded[i] = make([]byte, 0, 64)
	}
	r.encode, err = timed(ctx, passes*siteCount, func() (err error) {
		for range passes {
			for i := 0; i < siteCount && err == nil; i++ {
				encoded[i], err = c.encode(encoded[i][:0], i)
			}
		}
		return err
	})
	if err != nil {
		return r, err
	}
	r.decode, err = timed(ctx, passes*siteCount, func() (err error) {
		for range passes {
			for i := 0; i < siteCount && err == nil; i++ {
				err = c.decode(encoded[i], i)
			}
		}
		return err
	})
	if err != nil {
		return r, err
	}
	for i, want := range sites {
		if got := c.collect(i); got != want {
			return r, fmt.Errorf("%+v came back as %+v", want, got)
		}
		r.bytes += float64(len(encoded[i])) / siteCount
	}
	return r, nil
}
