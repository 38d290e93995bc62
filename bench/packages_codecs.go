package main

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/examples/packages/debian"
)

// timedPackages is how many packages a codec is timed on. They are the last, which train no dictionary.
const timedPackages = 5000

func packageCodecSuite(all corpus) *suite {
	formats := packageFormats(all)
	p := all.last(timedPackages)
	about := english.Sprintf("%d of Debian's packages, without their names", len(p))
	contenders := append(slices.Clone(rivalFormats), shardgen)
	return tripSuite("package codecs", about, contenders, func(ctx context.Context, who string) (roundTrip, error) {
		f, err := formats[who]()
		if err != nil {
			return roundTrip{}, err
		}
		return f.run(ctx, p)
	})
}

// run encodes the packages into buffers that have room, decodes them, and compares.
func (f format[T]) run(ctx context.Context, p corpus) (r roundTrip, err error) {
	values, err := f.convert(p)
	if err != nil {
		return r, err
	}
	encoded := make([][]byte, len(p))
	ids := make([]uint32, len(p))
	for i, d := range p {
		encoded[i] = make([]byte, 0, len(d.JSON))
		ids[i] = uint32(i)
	}
	r.encode, err = timed(ctx, len(p), func() (err error) {
		for i := 0; i < len(p) && err == nil; i++ {
			encoded[i], err = f.encode(encoded[i], values[i])
		}
		return err
	})
	if err != nil {
		return r, err
	}
	decoded := make([]T, len(p))
	r.decode, err = timed(ctx, len(p), func() (err error) {
		for i := 0; i < len(p) && err == nil; i++ {
			decoded[i], err = f.decode(encoded[i])
		}
		return err
	})
	if err != nil {
		return r, err
	}
	for _, one := range encoded {
		r.bytes += float64(len(one)) / float64(len(p))
	}
	return r, p.dataset().verify(ids, func(i int) debian.Package { return f.restore(decoded[i]) })
}
