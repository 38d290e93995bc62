package plan

import (
	"cmp"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// An outcome is what one choice of a collection's settings comes to.
type outcome struct {
	*subject
	sample *Sample // nil if there is none

	entries population // to plan for
	assumed []string
	planned Estimate
	sampled *Estimate // nil without a sample
}

func newOutcome(c *layout.Collection, sample *Sample) (*outcome, error) {
	s, err := newSubject(c)
	if err != nil {
		return nil, err
	}
	o := &outcome{subject: s}
	if sample != nil {
		o.sample = sample.under(s)
		o.sampled = new(s.estimate(o.sample.own()))
	}
	o.entries, o.assumed, err = s.planned(o.sample)
	if err != nil {
		return nil, err
	}
	if s.traits.Evicts {
		o.entries = population{profile: o.entries.profile, n: s.fitting(o.entries)}
	}
	o.planned = s.estimate(o.entries)
	return o, nil
}

// settings are those of a collection that advice may change.
type settings struct {
	storage             layout.Storage // empty where there is no choice
	capacity, shardSize int64
}

func (s *subject) settings() settings { return settings{s.storage(), s.Capacity, s.ShardSize} }

// with returns the outcome of other settings, for the same entries.
func (o *outcome) with(to settings) *outcome {
	if to == o.settings() {
		return o
	}
	c := *o.Collection
	c.Storage = to.storage
	c.Capacity = to.capacity
	c.ShardSize = to.shardSize
	other, _ := newOutcome(&c, o.sample) // Only the layout can make it fail, and that is the same.
	return other
}

// planned returns the entries to plan for, and in words what was assumed of them. The sample may be nil.
func (s *subject) planned(sample *Sample) (entries population, assumed []string, err error) {
	typical, err := s.model.typical()
	if err != nil {
		return population{}, nil, err
	}
	n := float64(typical.count)
	if sample != nil && len(sample.kept) > 0 { // A sample keeps nothing if every id was refused.
		return sample.like(n), nil, nil
	}
	p, assumed, err := s.typicalProfile(typical)
	countsUp := s.entryType.Key.IsInteger() && s.routed == s.entryType.Key
	return population{profile: p, n: n, density: oneIf(countsUp)}, assumed, err
}

// leastPlain is the smallest of the usual ways to keep the same entries.
func (e *Estimate) leastPlain() Plain {
	return slices.MinFunc(e.Plain, func(a, b Plain) int { return cmp.Compare(a.Bytes, b.Bytes) })
}

func (e *Estimate) saves() bool { return e.Bytes < e.leastPlain().Bytes }

// breakEven is about the fewest entries with which a hashed store saves memory, or 0 if none up to the
// capacity does.
func (o *outcome) breakEven() int64 {
	for n := int64(1); n <= o.Capacity; n *= 2 {
		estimate := o.estimate(population{profile: o.entries.profile, n: float64(n)})
		if estimate.saves() {
			return n
		}
	}
	return 0
}
