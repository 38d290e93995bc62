package shard

import "github.com/shardgen/shardgen/internal/format/keytype"

// Codec turns values into stored bytes and back. It is for generated code.
type Codec[V any] struct {
	Append func(v V, dst []byte) ([]byte, error)
	Decode func(src []byte) (V, error) // neither keeps nor changes src

	// AppendPastMax is set for an extensible record. It is Append without the checks of each max.
	AppendPastMax func(v V, dst []byte) ([]byte, error)
}

// encode never returns nil bytes, which stand for no record.
func (c Codec[V]) encode(value V) ([]byte, error) { return c.Append(value, make([]byte, 0, 32)) }

// decodeOrZero takes nil for no record.
func (c Codec[V]) decodeOrZero(record []byte) (value V, err error) {
	if record == nil {
		return value, nil
	}
	return c.Decode(record)
}

// Conversion makes a function between two versions of a value work on their stored bytes. It is for
// generated code.
func Conversion[From, To any](from Codec[From], to Codec[To], convert func(From) (To, error)) func([]byte) ([]byte, error) {
	return func(record []byte) ([]byte, error) {
		old, err := from.Decode(record)
		if err != nil {
			return nil, err
		}
		value, err := convert(old)
		if err != nil {
			return nil, err
		}
		return to.encode(value)
	}
}

// Keys tells a collection how to route its key type. It is for generated code.
type Keys[K any] keytype.Codec[K]

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// IntKeys returns the [Keys] of an integer type.
func IntKeys[K integer]() Keys[K] {
	return Keys[K](keytype.NewCodec(
		func(key K) keytype.Key { return keytype.Key{Int: uint64(key)} },
		func(key keytype.Key) (K, error) { return K(key.Int), nil },
	))
}

// TextKeys returns the [Keys] of a string type.
func TextKeys[K ~string]() Keys[K] {
	return Keys[K](keytype.NewCodec(
		func(key K) keytype.Key { return keytype.Key{Text: string(key)} },
		func(key keytype.Key) (K, error) { return K(key.Text), nil },
	))
}

// UUIDKeys returns the [Keys] of a UUID type.
func UUIDKeys[K ~[16]byte]() Keys[K] {
	return Keys[K](keytype.NewCodec(
		func(key K) keytype.Key { return keytype.Key{Text: string(key[:])} },
		func(key keytype.Key) (K, error) { return K([]byte(key.Text)), nil },
	))
}

func (k Keys[K]) erase(key K) keytype.Key { return keytype.Codec[K](k).Erase(key) }

func (k Keys[K]) eraseAll(keys []K) []keytype.Key {
	erased := make([]keytype.Key, len(keys))
	for i, key := range keys {
		erased[i] = k.erase(key)
	}
	return erased
}
