// Package convert takes stored records from one version of a layout to another.
//
// A [Chain] has a step between each two consecutive versions. A step is either written by hand, or
// [Automatic]. What a field type widens to is in that type's coder, in a file named for the type.
package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/codebook"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrNeedsApplication means that a conversion is written by hand, and this program lacks it.
var ErrNeedsApplication = errors.New("the conversion is written by hand, so only the application can run it")

// ID names a layout as its pin does, such as "v2x5d21aa90".
func ID(l *layout.Layout) string { return fmt.Sprintf("v%dx%s", l.Version, l.Fingerprint()) }

// Chain is the layouts that a program can work with, oldest first. The last is its own. Its methods
// take the IDs of layouts that it has.
type Chain struct {
	ids      []string
	versions []version
	steps    []*step // steps[i] leads from versions[i] to versions[i+1]
}

// A version is a valid layout of a chain.
type version struct {
	*layout.Layout
	placement kind.Placement
	codec     *layout.Codec // nil in a chain of one layout, which converts nothing
	packer    codebook.Packer
}

// NewChain checks a collection's layouts.
func NewChain(spec *layout.Collection) (*Chain, error) {
	var layouts []*layout.Layout
	for _, earlier := range spec.Earlier {
		layouts = append(layouts, earlier.Layout)
	}
	c := &Chain{}
	for _, l := range append(layouts, spec.Layout) {
		if err := c.add(l, spec); err != nil {
			return nil, fmt.Errorf("layout v%d: %w", l.Version, err)
		}
	}
	return c, nil
}

// add appends the next layout of spec, and the step that leads to that layout.
func (c *Chain) add(l *layout.Layout, spec *layout.Collection) error {
	if err := l.Validate(); err != nil {
		return err
	}
	packer, err := codebook.NewPacker(l)
	if err != nil {
		return err
	}
	v := version{Layout: l, placement: kind.Of(l.Kind).Placement, packer: packer}
	if len(spec.Earlier) > 0 {
		codec, err := layout.NewCodec(&l.Value)
		if err != nil {
			return err
		}
		v.codec = codec
	}
	if previous := len(c.versions) - 1; previous >= 0 {
		s, err := newStep(c.versions[previous], v, spec.Earlier[previous])
		if err != nil {
			return err
		}
		c.steps = append(c.steps, s)
	}
	if l.Kind != spec.Layout.Kind || !sameKeyType(l, spec.Layout) {
		return errors.New("it is of another kind or key type")
	}
	c.ids = append(c.ids, ID(l))
	c.versions = append(c.versions, v)
	return nil
}

// Latest is the ID of the program's own layout.
func (c *Chain) Latest() string { return c.ids[len(c.ids)-1] }

// Layout returns the layout with any ID, or nil.
func (c *Chain) Layout(id string) *layout.Layout {
	if i := slices.Index(c.ids, id); i >= 0 {
		return c.versions[i].Layout
	}
	return nil
}

// Packer returns what takes the records of a layout to the bytes that are stored, and back.
func (c *Chain) Packer(id string) codebook.Packer { return c.versions[slices.Index(c.ids, id)].packer }

// HasCodebook reports whether any layout has one.
func (c *Chain) HasCodebook() bool {
	return slices.ContainsFunc(c.versions, func(v version) bool { return v.Codebook != nil })
}

// Before reports whether one layout is older than another.
func (c *Chain) Before(id, other string) bool {
	return slices.Index(c.ids, id) < slices.Index(c.ids, other)
}

// stepsUp returns the steps from one layout up to another, and none if the second layout is not newer.
func (c *Chain) stepsUp(from, to string) []*step {
	if !c.Before(from, to) {
		return nil
	}
	return c.steps[slices.Index(c.ids, from):slices.Index(c.ids, to)]
}

// ByHand reports whether any conversion from one layout up to another is written by hand.
func (c *Chain) ByHand(from, to string) bool {
	return slices.ContainsFunc(c.stepsUp(from, to), func(s *step) bool { return s.manual })
}

// Runnable returns an error if this program lacks any conversion from one layout up to another, or a codebook that
// the conversion needs.
func (c *Chain) Runnable(from, to string) error {
	steps := c.stepsUp(from, to)
	for _, s := range steps {
		if s.toNewer == nil {
			return fmt.Errorf("from v%d to v%d %w", s.older.Version, s.newer.Version, ErrNeedsApplication)
		}
	}
	if len(steps) == 0 {
		return nil
	}
	return cmp.Or(c.Packer(from).Usable(), c.Packer(to).Usable())
}

// Up converts a record to a layout that is no older.
func (c *Chain) Up(record []byte, from, to string) ([]byte, error) {
	if from == to {
		return record, nil
	}
	for _, s := range c.stepsUp(from, to) {
		next, err := s.up(record)
		if err != nil {
			return nil, err
		}
		record = next
	}
	return record, nil
}

// UpStored is like [Chain.Up] for the bytes that are stored.
func (c *Chain) UpStored(stored []byte, from, to string) ([]byte, error) {
	if from == to {
		return stored, nil
	}
	record, err := c.Packer(from).Unpack(stored)
	if err != nil {
		return nil, err
	}
	record, err = c.Up(record, from, to)
	if err != nil {
		return nil, err
	}
	return c.Packer(to).Pack(record)
}

// Down converts a record of the latest layout to an older one, such that [Chain.Up] gives it back, or
// fails with [fault.ErrMigrationPending]. Fields that later layouts dropped are kept from stored, the
// record that it is to replace, which may be nil.
func (c *Chain) Down(record []byte, to string, stored []byte) ([]byte, error) {
	steps := c.stepsUp(to, c.Latest())
	replaced := make([][]byte, len(steps)) // stored, in the older version of each step
	for i := 0; i < len(steps) && stored != nil; i++ {
		replaced[i] = stored
		stored, _ = steps[i].up(stored) // A record that does not convert has nothing to keep further up.
	}
	for i, s := range slices.Backward(steps) {
		older, err := s.down(record, replaced[i])
		if err != nil {
			return nil, fmt.Errorf("%w: the store still has layout v%d, which cannot hold this value (%s); run Migrate first",
				fault.ErrMigrationPending, steps[0].older.Version, err.Error())
		}
		record = older
	}
	return record, nil
}
