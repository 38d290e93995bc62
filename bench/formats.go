package main

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/redis/go-redis/v9"
	"google.golang.org/protobuf/proto"

	"github.com/shardgen/shardgen/bench/rival"
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/schema"
)

// A format turns packages into bytes and back. It works on a type of its own, so that no conversion is timed.
type format[T any] struct {
	codec[T]
	from       func(index.Document) (T, error)
	to         func(T) (debian.Package, error)
	dictionary []byte // which a reader needs, if there is one
}

// packageFormat is a format of any type.
type packageFormat interface {
	keyEach(ctx context.Context, rdb *redis.Client, p corpus) (store[debian.Package], error)
	run(ctx context.Context, p corpus) (roundTrip, error)
}

// rivalFormats are the contenders beside shardgen.
var rivalFormats = []string{stdJSON, zstdJSON, protobuf, zstdProtobuf}

// packageFormats makes each contender's format when it is first asked for, since some need training.
func packageFormats(p corpus) map[string]func() (packageFormat, error) {
	return map[string]func() (packageFormat, error){
		stdJSON:      func() (packageFormat, error) { return jsonFormat, nil },
		protobuf:     func() (packageFormat, error) { return protoFormat, nil },
		zstdJSON:     sync.OnceValues(func() (packageFormat, error) { return withZstd(jsonFormat, p.lesson()) }),
		zstdProtobuf: sync.OnceValues(func() (packageFormat, error) { return withZstd(protoFormat, p.lesson()) }),
		shardgen:     sync.OnceValues(func() (packageFormat, error) { return storedFormat() }),
	}
}

func (f format[T]) convert(p corpus) (values []T, err error) {
	values = make([]T, len(p))
	for i := 0; i < len(p) && err == nil; i++ {
		values[i], err = f.from(p[i])
	}
	return values, err
}

var jsonFormat = format[*rival.Package]{
	codec: codec[*rival.Package]{
		encode: func(_ []byte, p *rival.Package) ([]byte, error) { return json.Marshal(p) },
		decode: decodeJSON,
	},
	from: func(d index.Document) (*rival.Package, error) { return decodeJSON(d.JSON) },
	to: func(plain *rival.Package) (p debian.Package, err error) {
		text, err := json.Marshal(plain)
		if err != nil {
			return p, err
		}
		err = p.UnmarshalJSON(text)
		return p, err
	},
}

func decodeJSON(src []byte) (*rival.Package, error) {
	p := new(rival.Package)
	return p, json.Unmarshal(src, p)
}

var protoFormat = format[*rival.ProtoPackage]{
	codec: codec[*rival.ProtoPackage]{
		encode: func(dst []byte, m *rival.ProtoPackage) ([]byte, error) {
			return proto.MarshalOptions{}.MarshalAppend(dst, m)
		},
		decode: func(src []byte) (*rival.ProtoPackage, error) {
			m := new(rival.ProtoPackage)
			return m, proto.Unmarshal(src, m)
		},
	},
	from: toProto,
	to:   fromProto,
}

// storedFormat takes the two steps that a map takes: the generated codec, and the codebook.
// Like json.Marshal, it works in a buffer that it reuses and allocates its result. It is for one goroutine.
func storedFormat() (f format[debian.Package], err error) {
	loaded, err := schema.Load(packageSchema)
	if err != nil {
		return f, err
	}
	packer, err := codebook.NewPacker(loaded.Collections[0].Spec.Layout)
	var record []byte
	f.encode = func(_ []byte, p debian.Package) (_ []byte, err error) {
		record, err = p.AppendBinary(record[:0])
		if err != nil {
			return nil, err
		}
		return packer.Pack(record)
	}
	f.decode = func(src []byte) (p debian.Package, err error) {
		record, err := packer.Unpack(src)
		if err != nil {
			return p, err
		}
		err = p.UnmarshalBinary(record)
		return p, err
	}
	f.from = func(d index.Document) (debian.Package, error) { return d.Package, nil }
	f.to = func(p debian.Package) (debian.Package, error) { return p, nil }
	return f, err
}
