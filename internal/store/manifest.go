package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	format    = 1
	tagLength = 6

	// headLength bytes of a manifest hold its format and its stamp, so reading them tells whether
	// it has changed.
	headLength = 40
)

// Manifest is the key that describes a store. It is never changed in place once others can see it.
type Manifest struct {
	Format   int    `json:"format"`
	Stamp    string `json:"stamp"` // random, and new with each write
	Store    string `json:"store"` // random, and kept for the life of the store
	Revision int64  `json:"revision"`

	// Grace is how long keys outlast their replacement. It is fixed when the store is created, since
	// every client relies on it.
	Grace time.Duration `json:"grace,omitempty"`

	// Current holds the data. A partitioned collection's own has no shards: it is the pattern for
	// new partitions, each of which has a manifest without settings or layouts.
	Current *Generation `json:"current"`
	From    *Generation `json:"from,omitempty"` // what a move under way is leaving
	Retired []Retired   `json:"retired,omitempty"`

	// Floor is the least capacity of a new partition, once the collection has been resharded.
	Floor int64 `json:"floor,omitempty"`

	Settings *layout.Collection `json:"settings,omitempty"` // of the program that opened it last
	Layouts  []*layout.Layout   `json:"layouts,omitempty"`  // oldest first
	ByHand   []string           `json:"by_hand,omitempty"`  // the layouts that only the application can convert to
}

// Generation is one arrangement of a store's data: a layout, a geometry, and the tag in its keys.
type Generation struct {
	Tag    string `json:"tag"`
	Layout string `json:"layout"` // a [convert.ID]
	route.Geometry

	Deadline int64 `json:"deadline,omitempty"` // when its keys expire, in Unix milliseconds
	Number   int64 `json:"number,omitempty"`   // of the moves that led to it
	Cleared  bool  `json:"cleared,omitempty"`  // it takes nothing from the one before
}

// Retired is a generation of which only tombstones are left.
type Retired struct {
	Generation
	Since int64 `json:"since"` // in Unix milliseconds
}

// generations lists those that hold data, the older first.
func (m *Manifest) generations() []*Generation {
	if m.From != nil {
		return []*Generation{m.From, m.Current}
	}
	return []*Generation{m.Current}
}

// Knows reports whether m has any generation with that tag.
func (m *Manifest) Knows(tag string) bool {
	return slices.ContainsFunc(m.generations(), func(g *Generation) bool { return g.Tag == tag }) ||
		slices.ContainsFunc(m.Retired, func(r Retired) bool { return r.Tag == tag })
}

// swept reports whether the generation with that number has come and gone.
func (m *Manifest) swept(number int64) bool {
	return number < m.generations()[0].Number && !slices.ContainsFunc(m.Retired, func(r Retired) bool { return r.Number == number })
}

// firstGeneration derives its tag from what it holds, so that if the manifest is lost a program
// finds these keys again only when it would read them the same way.
func firstGeneration(layoutID string, g route.Geometry) *Generation {
	bound := int64(0)
	if g.Ranged() {
		bound = g.Capacity
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %d", layoutID, g.Bits, g.Span, bound))
	tag := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:tagLength])
	return &Generation{Tag: tag, Layout: layoutID, Geometry: g}
}

func randomText(length int) string { return strings.ToLower(rand.Text()[:length]) }

func (m *Manifest) clone() *Manifest {
	c := *m
	c.Layouts, c.ByHand, c.Retired = slices.Clone(m.Layouts), slices.Clone(m.ByHand), slices.Clone(m.Retired)
	return &c
}

// head is how the manifest's JSON starts, and empty for no manifest.
func (m *Manifest) head() string {
	if m == nil || m.Absent() {
		return ""
	}
	return fmt.Sprintf(`{"format":%d,"stamp":"%s`, m.Format, m.Stamp)
}

// next returns m as the revision after both itself and stored, which may be nil.
func (m *Manifest) next(stored *Manifest) *Manifest {
	c := m.clone()
	c.Format, c.Stamp = format, randomText(headLength-len(`{"format":1,"stamp":"`))
	if stored != nil {
		c.Revision = max(c.Revision, stored.Revision)
	}
	c.Revision++
	return c
}

// layoutIndex finds a layout in Layouts, or returns -1.
func (m *Manifest) layoutIndex(id string) int {
	return slices.IndexFunc(m.Layouts, func(l *layout.Layout) bool { return convert.ID(l) == id })
}

func parseManifest(key, text string) (*Manifest, error) {
	m := new(Manifest)
	err := json.Unmarshal([]byte(text), m)
	if m.Format > format {
		return nil, fmt.Errorf("%w: %s is in format %d, and this shardgen reads format %d; upgrade it",
			fault.ErrLayoutMismatch, key, m.Format, format)
	}
	if err == nil {
		err = m.validate(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not a manifest (%w); restore it from a backup, or use another prefix",
			fault.ErrCorrupt, key, err)
	}
	return m, nil
}

func (m *Manifest) validate(text string) error {
	if head := m.head(); m.Format != format || len(head) != headLength || !strings.HasPrefix(text, head) {
		return errors.New("it does not start with a format and a stamp")
	}
	if m.Grace < 0 {
		return errors.New("its grace period is negative")
	}
	for _, l := range m.Layouts {
		if l == nil {
			return errors.New("a layout is null")
		}
		if err := l.Validate(); err != nil {
			return err
		}
	}
	generations := m.generations()
	for i := range m.Retired {
		generations = append(generations, &m.Retired[i].Generation)
	}
	for _, g := range generations {
		if err := g.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (g *Generation) validate() error {
	switch {
	case g == nil || len(g.Tag) != tagLength || strings.Trim(g.Tag, "abcdefghijklmnopqrstuvwxyz234567") != "":
		return errors.New("a generation has no proper tag")
	case g.Bits < 0 || g.Bits > route.MaxBits || g.Span < 0 || g.Span > 1<<32 || g.Ranged() && g.Capacity < 1,
		g.Segment < 0 || g.Hashes < 0 || g.Hashes > route.MaxHashes:
		return fmt.Errorf("generation %s has an impossible geometry", g.Tag)
	}
	return nil
}
