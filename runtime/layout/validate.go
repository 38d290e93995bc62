package layout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
)

// Validate reports the first thing that makes the descriptor unusable. Call it on any layout that
// was read from outside the program.
func (l *Layout) Validate() error {
	traits, ok := kind.Lookup(l.Kind)
	if !ok {
		return fmt.Errorf("unknown kind %q", l.Kind)
	}
	if l.Version < 1 {
		return fmt.Errorf("version %d is below 1", l.Version)
	}
	if err := l.validateKey(traits); err != nil {
		return err
	}
	if err := l.validateSettings(traits); err != nil {
		return err
	}
	if err := validateParts(l.Partition); err != nil {
		return err
	}
	if err := l.validateCodebook(traits); err != nil {
		return err
	}
	if !traits.HasFields() && len(l.Value.Fields) == 0 {
		return nil
	}
	return l.Value.validate()
}

func (l *Layout) validateKey(traits kind.Traits) error {
	if l.Key != Composite && len(l.KeyParts) > 0 {
		return errors.New("only a composite key has parts")
	}
	if traits.Key == kind.NoKey {
		if l.Key != "" {
			return fmt.Errorf("a %s has no key", l.Kind)
		}
		return nil
	}
	if l.Key == Composite {
		return validateKeyParts(l.KeyParts)
	}
	if key, ok := keytype.Lookup(l.Key); !ok || key.Class == keytype.None {
		return fmt.Errorf("unknown key type %q", l.Key)
	}
	return nil
}

func validateKeyParts(parts []Part) error {
	if len(parts) < keytype.MinParts || len(parts) > keytype.MaxParts {
		return fmt.Errorf("a composite key has %d to %d parts, not %d", keytype.MinParts, keytype.MaxParts, len(parts))
	}
	names := map[string]bool{}
	for _, part := range parts {
		switch key, _ := keytype.Lookup(part.Type); {
		case key.Class == keytype.None:
			return fmt.Errorf("key part %q has unknown type %q", part.Name, part.Type)
		case part.Name == "" || names[part.Name]:
			return fmt.Errorf("key part %q: each part needs a name of its own", part.Name)
		}
		names[part.Name] = true
	}
	return nil
}

// validateSettings checks what the kind demands of the rest of a layout whose key type is known.
func (l *Layout) validateSettings(traits kind.Traits) error {
	refusesFields := traits.Value == kind.Bytes || traits.Value == kind.Score
	storesHashes := traits.Key == kind.Digest && traits.Placement == kind.ByHash
	needsFixedWidth := traits.Value == kind.Record && traits.Placement == kind.ByRange
	key, _ := keytype.Lookup(l.Key)
	switch {
	case l.Expires && traits.Expiry != kind.StoredDeadline:
		return fmt.Errorf("the kind %s stores no deadline with its values", l.Kind)
	case traits.Evicts && (!l.Expires || len(l.Partition) > 0):
		return fmt.Errorf("the kind %s always stores a deadline with its values, and has no partitions", l.Kind)
	case refusesFields && len(l.Value.Fields) > 0:
		return fmt.Errorf("the kind %s has no fields", l.Kind)
	case traits.Key == kind.DenseID && !key.IsInteger():
		return fmt.Errorf("the kind %s cannot have %s keys", l.Kind, l.Key)
	case storesHashes && (l.HashBits < 16 || l.HashBits > 64):
		return fmt.Errorf("a hash of %d bits is not from 16 to 64", l.HashBits)
	case traits.Placement == kind.ByBlock && !l.hasFilterSize():
		return errors.New("a Bloom filter needs a capacity from 1 to 2^40 and an error rate from 1e-9 to 0.5")
	case needsFixedWidth && l.Value.HasVariable():
		return errors.New("an array cannot have a field of variable width")
	case l.Value.Extensible && !traits.Extends():
		return fmt.Errorf("the kind %s cannot have an extensible record", l.Kind)
	}
	return nil
}

func (l *Layout) hasFilterSize() bool {
	return l.Capacity >= 1 && l.Capacity <= 1<<40 && l.ErrorRate >= 1e-9 && l.ErrorRate <= 0.5
}

func validateParts(parts []Part) error {
	names := map[string]bool{}
	hasTime := false
	for _, part := range parts {
		isTime := slices.Contains([]string{"hour", "day", "month"}, part.Type)
		key, _ := keytype.Lookup(part.Type)
		switch {
		case !isTime && key.Class != keytype.Text && key.Class != keytype.Integer:
			return fmt.Errorf("partition part %q has unknown type %q", part.Name, part.Type)
		case part.Name == "" || names[part.Name]:
			return fmt.Errorf("partition part %q: each part needs a name of its own", part.Name)
		case isTime && hasTime:
			return fmt.Errorf("partition part %q is a second time part", part.Name)
		}
		names[part.Name] = true
		hasTime = hasTime || isTime
	}
	return nil
}
