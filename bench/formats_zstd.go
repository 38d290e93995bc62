package main

import (
	"github.com/klauspost/compress/dict"
	"github.com/klauspost/compress/zstd"
)

const (
	dictionaryBytes = 110 << 10 // the default of the command zstd --train
	dictionaryID    = 1         // takes one byte of each frame
	zstdLevel       = zstd.SpeedDefault
)

// withZstd compresses what a format writes, with a dictionary that is trained on some packages.
// The result reuses its buffers, so it is for one goroutine.
func withZstd[T any](plain format[T], lesson corpus) (f format[T], err error) {
	f = plain
	f.dictionary, err = trainDictionary(plain, lesson)
	if err != nil {
		return f, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderDict(f.dictionary), zstd.WithEncoderLevel(zstdLevel),
		zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return f, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDicts(f.dictionary), zstd.WithDecoderConcurrency(1))
	var text []byte
	f.encode = func(dst []byte, value T) (_ []byte, err error) {
		text, err = plain.encode(text[:0], value)
		return encoder.EncodeAll(text, dst), err
	}
	f.decode = func(src []byte) (value T, err error) {
		text, err = decoder.DecodeAll(src, text[:0])
		if err != nil {
			return value, err
		}
		return plain.decode(text)
	}
	return f, err
}

func trainDictionary[T any](f format[T], lesson corpus) ([]byte, error) {
	values, err := f.convert(lesson)
	samples := make([][]byte, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		samples[i], err = f.encode(nil, values[i])
	}
	if err != nil {
		return nil, err
	}
	return dict.BuildZstdDict(samples, dict.Options{
		MaxDictSize: dictionaryBytes, HashBytes: 6, ZstdDictID: dictionaryID, ZstdLevel: zstdLevel,
	})
}
