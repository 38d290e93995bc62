package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/feature"
)

// A program reads every format up to the latest that it knows, and writes the lowest that the store
// needs.
const (
	// format1 is the original. Its readers ignore a member that they do not know, and erase it when they
	// write the manifest, so format 1 can never gain one.
	format1 = 1

	// format2 adds [Manifest.Features], and the rule that a program keeps the members that it does not
	// know. Readers of format 1 refuse it, and say to upgrade. A store reaches format 2 with its first
	// feature: when it is created with one, or when someone moves it to one.
	format2 = 2

	latestFormat = format2
)

// featuresOf lists what a program must know to use a generation.
func (s *Store) featuresOf(g *Generation) []string {
	features := feature.Of(s.LayoutOf(g))
	if g.Form != "" {
		features = append(features, g.Form)
	}
	return features
}

// require adds features to m, which raises its format, and reports whether any was new.
func (m *Manifest) require(features []string) (changed bool) {
	for _, name := range features {
		if !slices.Contains(m.Features, name) {
			m.Features = append(m.Features, name)
			m.Format = max(m.Format, format2)
			changed = true
		}
	}
	return changed
}

// encode returns the text that is stored.
func (m *Manifest) encode() ([]byte, error) {
	text, err := json.Marshal(m)
	if err != nil || len(m.unknown) == 0 {
		return text, err
	}
	return m.unknown.addTo(text, m.head())
}

func parseManifest(key, text string) (*Manifest, error) {
	m := new(Manifest)
	// A later release may have given a member another type. Unmarshal still fills in the others.
	err := json.Unmarshal([]byte(text), m)
	if err := m.checkReadable(key); err != nil {
		return nil, err
	}
	if err == nil {
		err = m.validate(text)
	}
	if err == nil && m.Format >= format2 {
		m.unknown, err = findUnknownMembers([]byte(text), m)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s is not a manifest (%w); restore it from a backup, or use another prefix",
			fault.ErrCorrupt, key, err)
	}
	return m, nil
}

// checkReadable refuses a manifest that needs a later release.
func (m *Manifest) checkReadable(key string) error {
	if m.Format > latestFormat {
		return fmt.Errorf("%w: %s is in format %d, and this shardgen reads formats up to %d; upgrade shardgen",
			fault.ErrLayoutMismatch, key, m.Format, latestFormat)
	}
	if m.Format < format2 {
		return nil
	}
	if slices.Contains(m.Features, restoringFeature) {
		return fmt.Errorf("%w, as %s says; wait for shardgen restore to finish, or run that again if it was interrupted", ErrRestoring, key)
	}
	for _, name := range m.Features {
		if name != "" && !slices.Contains(feature.Known, name) {
			return fmt.Errorf("%w: %s needs the feature %.60q, which this shardgen does not know; upgrade shardgen",
				fault.ErrLayoutMismatch, key, name)
		}
	}
	return nil
}

func (m *Manifest) validate(text string) error {
	head := m.head()
	switch {
	case m.Format < format1 || len(head) != headLength || !strings.HasPrefix(text, head):
		return errors.New("it does not start with a format and a stamp")
	case m.Format == format1 && len(m.Features) > 0:
		return errors.New("format 1 has no features")
	case slices.Contains(m.Features, ""):
		return errors.New("a feature has no name")
	case m.Grace < 0:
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
		if g.Form != "" && !slices.Contains(m.Features, g.Form) {
			return fmt.Errorf("generation %s has the form %.60q, which is not among the features", g.Tag, g.Form)
		}
	}
	return nil
}
