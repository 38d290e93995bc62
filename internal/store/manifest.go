package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// The first headLength bytes of a manifest are its head. They hold its format and its stamp, so
	// reading them tells whether the manifest has changed.
	headLength  = 40
	stampLength = headLength - len(`{"format":1,"stamp":"`)

	storeIDLength = 16

	defaultGrace = time.Minute
)

// Manifest is the key that describes a store. It is never changed in place once others can see it.
type Manifest struct {
	Format   int    `json:"format"`
	Stamp    string `json:"stamp"` // random, and new with each write
	Store    string `json:"store"` // random, and kept for the life of the store
	Revision int64  `json:"revision"`

	// Features lists, from format 2, what a program must know to use the store. A program refuses a
	// manifest with a feature that it does not know. A member that a program may safely ignore needs no
	// feature, since a program keeps the members that it does not know.
	Features []string `json:"features,omitempty"`

	// Grace is how long keys outlast their replacement. It is fixed when the store is created, since
	// every client relies on it.
	Grace time.Duration `json:"grace,omitempty"`

	// Current holds the data. A partitioned collection's own generation has no shards: it is the
	// pattern for new partitions, each of which has a manifest without settings or layouts.
	Current *Generation `json:"current"`
	From    *Generation `json:"from,omitempty"` // what a move under way is leaving
	Retired []Retired   `json:"retired,omitempty"`

	// Floor is the least capacity of a new partition, once the collection has been resharded.
	Floor int64 `json:"floor,omitempty"`

	Settings *layout.Collection `json:"settings,omitempty"` // of the program that opened it last
	Layouts  []*layout.Layout   `json:"layouts,omitempty"`  // oldest first
	ByHand   []string           `json:"by_hand,omitempty"`  // the layouts that only the application can convert to

	// These are a cache's. Pending is set until no lease on the previous generation can be running. Codebooks holds
	// texts by their hashes, since a Redis key of their own could be evicted, or be left behind by an idle cache.
	Pending   bool              `json:"pending,omitempty"`
	Codebooks map[string]string `json:"codebooks,omitempty"`

	unknown unknownMembers // never changed once parsed
	pattern string         // in a partition's draft, the stamp of the collection's manifest that it follows
}

// Absent reports whether the store is a partition that has not begun or has expired. Its manifest
// is then only a draft.
func (m *Manifest) Absent() bool { return m.Stamp == "" }

func (m *Manifest) grace() time.Duration { return cmp.Or(m.Grace, defaultGrace) }

// generations lists those that hold data, the older first.
func (m *Manifest) generations() []*Generation {
	if m.From != nil {
		return []*Generation{m.From, m.Current}
	}
	return []*Generation{m.Current}
}

// holdsData reports whether the generation with that tag is current, or is being left.
func (m *Manifest) holdsData(tag string) bool {
	return slices.ContainsFunc(m.generations(), func(g *Generation) bool { return g.Tag == tag })
}

// Knows reports whether m has any generation with that tag.
func (m *Manifest) Knows(tag string) bool {
	return m.holdsData(tag) || slices.ContainsFunc(m.Retired, func(r Retired) bool { return r.Tag == tag })
}

// swept reports whether the generation with that number has come and gone.
func (m *Manifest) swept(number int64) bool {
	retired := slices.ContainsFunc(m.Retired, func(r Retired) bool { return r.Number == number })
	return number < m.generations()[0].Number && !retired
}

// undid reports whether a failover has lost the announcement of a generation.
func (m *Manifest) undid(announced *Generation) bool {
	return !m.Knows(announced.Tag) && m.Current.Number <= announced.Number
}

// dropRetired removes a generation from Retired, and reports whether it was there.
func (m *Manifest) dropRetired(tag string) bool {
	before := len(m.Retired)
	m.Retired = slices.DeleteFunc(m.Retired, func(r Retired) bool { return r.Tag == tag })
	return len(m.Retired) < before
}

// layoutIndex finds a layout in Layouts, or returns -1.
func (m *Manifest) layoutIndex(id string) int {
	return slices.IndexFunc(m.Layouts, func(l *layout.Layout) bool { return convert.ID(l) == id })
}

func (m *Manifest) clone() *Manifest {
	c := *m
	c.Features = slices.Clone(m.Features)
	c.Retired = slices.Clone(m.Retired)
	c.Layouts = slices.Clone(m.Layouts)
	c.ByHand = slices.Clone(m.ByHand)
	return &c
}

// head is how the manifest's JSON starts, and empty for no manifest.
func (m *Manifest) head() string {
	if m == nil || m.Absent() {
		return ""
	}
	return fmt.Sprintf(`{"format":%d,"stamp":"%s`, m.Format, m.Stamp)
}

// replacing returns a copy of m as the revision that follows both m and stored, which may be nil.
// A format never falls, so the copy has the format and the features of both.
func (m *Manifest) replacing(stored *Manifest) *Manifest {
	c := m.clone()
	c.Stamp = randomText(stampLength)
	c.Format = max(c.Format, format1)
	if stored != nil {
		c.Revision = max(c.Revision, stored.Revision)
		c.Format = max(c.Format, stored.Format)
		c.require(stored.Features)
		c.unknown = c.unknown.with(stored.unknown)
	}
	c.Revision++
	return c
}
