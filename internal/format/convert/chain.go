// Package convert takes stored records from one version of a layout to another.
package convert

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrNeedsApplication means that a conversion is written by hand, and this program lacks it.
var ErrNeedsApplication = errors.New("the conversion is written by hand, so only the application can run it")

// ID names a layout as its pin does, such as "v2x5d21aa90".
func ID(l *layout.Layout) string { return fmt.Sprintf("v%dx%s", l.Version, l.Fingerprint()) }

// Chain is the layouts that a program can work with, oldest first. The last is its own. Its methods
// take the IDs of layouts that it has.
type Chain struct {
	ids   []string
	forms []form
	steps []layout.Earlier // steps[i] leads from forms[i] to forms[i+1]
}

// NewChain checks a collection's layouts.
func NewChain(spec *layout.Collection) (*Chain, error) {
	c := &Chain{steps: spec.Earlier}
	for i, step := range append(slices.Clone(spec.Earlier), layout.Earlier{Layout: spec.Layout}) {
		f := form{Layout: step.Layout}
		err := f.Validate()
		if err == nil && len(spec.Earlier) > 0 {
			f.codec, err = layout.NewCodec(&f.Value)
		}
		if err == nil && i > 0 && !c.steps[i-1].Manual {
			err = Automatic(&c.forms[i-1].Value, &f.Value)
		}
		if err == nil && (f.Kind != spec.Layout.Kind || f.Key != spec.Layout.Key) {
			err = errors.New("it is of another kind or key type")
		}
		if err != nil {
			return nil, fmt.Errorf("layout v%d: %w", f.Version, err)
		}
		c.ids, c.forms = append(c.ids, ID(f.Layout)), append(c.forms, f)
	}
	return c, nil
}

// Latest is the ID of the program's own layout.
func (c *Chain) Latest() string { return c.ids[len(c.ids)-1] }

// Layout returns the layout with any ID, or nil.
func (c *Chain) Layout(id string) *layout.Layout {
	if i := slices.Index(c.ids, id); i >= 0 {
		return c.forms[i].Layout
	}
	return nil
}

// Before reports whether one layout is older than another.
func (c *Chain) Before(id, other string) bool {
	return slices.Index(c.ids, id) < slices.Index(c.ids, other)
}

// ByHand reports whether a way up has a conversion that is written by hand.
func (c *Chain) ByHand(from, to string) bool {
	return slices.ContainsFunc(c.steps[slices.Index(c.ids, from):slices.Index(c.ids, to)], func(step layout.Earlier) bool { return step.Manual })
}

// Runnable refuses a way up that has a conversion which this program lacks.
func (c *Chain) Runnable(from, to string) error {
	for i := slices.Index(c.ids, from); i < slices.Index(c.ids, to); i++ {
		if c.steps[i].Manual && c.steps[i].Up == nil {
			return fmt.Errorf("from v%d to v%d %w", c.forms[i].Version, c.forms[i+1].Version, ErrNeedsApplication)
		}
	}
	return nil
}

// Up converts a record to a layout that is no older.
func (c *Chain) Up(record []byte, from, to string) (_ []byte, err error) {
	if from == to {
		return record, nil
	}
	for i := slices.Index(c.ids, from); err == nil && i < slices.Index(c.ids, to); i++ {
		record, err = c.up(i, record)
	}
	return record, err
}

// unset reports whether a record is one that an array has not set, which is zero in every layout.
func (c *Chain) unset(record []byte) bool {
	return c.forms[0].Kind == layout.Array && layout.AllZero(record, 0, 8*len(record))
}

func (c *Chain) up(i int, record []byte) (next []byte, err error) {
	switch step := c.steps[i]; {
	case c.unset(record):
		return make([]byte, c.forms[i+1].Value.Size()), nil
	case !step.Manual:
		next, err = translate(record, c.forms[i], c.forms[i+1])
	case step.Up == nil:
		err = ErrNeedsApplication
	default:
		next, err = step.Up(record)
	}
	if err != nil {
		return nil, fmt.Errorf("convert from v%d to v%d: %w", c.forms[i].Version, c.forms[i+1].Version, err)
	}
	return next, nil
}

// Down converts a record of the latest layout to an older one, such that [Chain.Up] gives it back, or
// fails with [fault.ErrMigrationPending]. Fields that later layouts dropped are kept from stored, the
// record that it is to replace, which may be nil.
func (c *Chain) Down(record []byte, to string, stored []byte) (_ []byte, err error) {
	first := slices.Index(c.ids, to)
	replaced := make([][]byte, len(c.steps)+1)
	for i := first; i < len(c.steps) && stored != nil; i++ {
		replaced[i] = stored
		stored, _ = c.up(i, stored) // What does not convert has nothing to keep further up.
	}
	for i := len(c.steps) - 1; i >= first; i-- {
		if record, err = c.down(i, record, replaced[i]); err != nil {
			return nil, fmt.Errorf("%w: the store still has layout v%d, which cannot hold this value (%s); run Migrate first",
				fault.ErrMigrationPending, c.forms[first].Version, err.Error())
		}
	}
	return record, nil
}

func (c *Chain) down(i int, record, replaced []byte) (older []byte, err error) {
	switch step := c.steps[i]; {
	case c.unset(record):
		older = make([]byte, c.forms[i].Value.Size())
	case !step.Manual:
		older, err = translate(record, c.forms[i+1], c.forms[i])
	case step.Down == nil:
		err = fmt.Errorf("the conversion from v%d has no reverse", c.forms[i].Version)
	default:
		older, err = step.Down(record)
	}
	if err != nil {
		return nil, err
	}
	var again []byte
	for _, candidate := range [][]byte{c.keepDropped(i, older, replaced), older} {
		if again, err = c.up(i, candidate); err == nil && bytes.Equal(again, record) {
			return candidate, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%s would be lost", difference(&c.forms[i+1].Value, record, again))
	}
	return nil, err
}

// keepDropped fills in, from replaced, the fields that the next layout lacks and that are zero in
// record. A child enum is kept only under the same parent.
func (c *Chain) keepDropped(i int, record, replaced []byte) []byte {
	r := &c.forms[i].Value
	parts, err := fields.Split(r, record)
	kept, keptErr := fields.Split(r, replaced)
	if replaced == nil || err != nil || keptErr != nil {
		return record
	}
	for _, children := range []bool{false, true} {
		for j, f := range r.Fields {
			parent := slices.IndexFunc(r.Fields, func(p layout.Field) bool { return p.ID == f.Parent })
			if (parent >= 0) == children && len(parts[j]) == 0 && c.forms[i+1].Value.Field(f.ID) == nil &&
				(parent < 0 || bytes.Equal(parts[parent], kept[parent])) {
				parts[j] = kept[j]
			}
		}
	}
	if joined, err := fields.Join(r, parts); err == nil {
		return joined
	}
	return record
}

// difference names a field in which two records differ.
func difference(r *layout.Record, a, b []byte) string {
	as, _ := fields.Split(r, a)
	bs, _ := fields.Split(r, b)
	for i := range min(len(as), len(bs)) {
		if !bytes.Equal(as[i], bs[i]) {
			return r.Fields[i].Name
		}
	}
	return "a field"
}
