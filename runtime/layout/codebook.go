package layout

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/shardgen/shardgen/internal/format/kind"
)

// Codebook is a table of phrases that shortens a layout's records in Redis. A stored record has its fixed-width part as
// usual, and then codes that stand for its variable fields. A [Codec] works on records without those codes.
type Codebook struct {
	Hash string `json:"hash"` // 32 hex digits

	// Mean is about how many bytes of codes a record has. It sizes the shards.
	Mean int64 `json:"mean,omitempty"`

	// Text is the content of the codebook's file. A manifest leaves it out, since it has a Redis key of its own.
	Text string `json:"-"`
}

var codebookHash = regexp.MustCompile(`^[0-9a-f]{32}$`)

func (l *Layout) validateCodebook(traits kind.Traits) error {
	switch c := l.Codebook; {
	case c == nil:
		return nil
	case traits.Value != kind.Record || traits.Placement != kind.ByHash:
		return fmt.Errorf("the kind %s has no codebook", l.Kind)
	case !l.Value.HasVariable():
		return errors.New("a codebook needs a field of variable width")
	case !codebookHash.MatchString(c.Hash) || c.Mean < 0:
		return errors.New("the codebook has no proper hash, or a negative mean")
	}
	return nil
}

// CodebookHash is the hash of the layout's codebook, and empty if it has none.
func (l *Layout) CodebookHash() string {
	if l.Codebook == nil {
		return ""
	}
	return l.Codebook.Hash
}
