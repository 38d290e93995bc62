package lock

import (
	"encoding/hex"

	values "github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
)

// NewSamples makes the samples of a new version. They depend on the layout alone.
func NewSamples(r *layout.Record) ([]Sample, error) {
	codec, err := layout.NewCodec(r)
	if err != nil {
		return nil, err
	}
	var samples []Sample
	for _, record := range values.ForLock(r) {
		stored, err := codec.Append(nil, record)
		if err != nil {
			return nil, err
		}
		samples = append(samples, Sample{Values: record, Bytes: stored})
	}
	return samples, nil
}

// ExtendSamples reads the samples again by a layout that has gained fields, and adds one sample that has those.
func (v *Version) ExtendSamples() error {
	fresh, err := NewSamples(&v.Layout.Value)
	if err != nil {
		return err
	}
	for i, s := range v.Samples {
		v.Samples[i], err = decodeSample(hex.EncodeToString(s.Bytes), &v.Layout.Value)
		if err != nil {
			return err
		}
	}
	v.Samples = append(v.Samples, fresh[len(fresh)-1])
	return nil
}

// valueText writes one field of a sample.
func valueText(f *layout.Field, v layout.Value) string { return values.LockText(f, v) }
