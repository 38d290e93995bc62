package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/route"
)

const (
	tagLength   = 6
	tagAlphabet = "abcdefghijklmnopqrstuvwxyz234567"
)

// Generation is one arrangement of a store's data: a layout, a geometry, a form, and the tag in its keys.
type Generation struct {
	Tag    string `json:"tag"`
	Layout string `json:"layout"` // a [convert.ID]
	route.Geometry
	Form string `json:"form,omitempty"` // the name of a [Form]; empty for the kind's original one

	Deadline int64 `json:"deadline,omitempty"` // when its keys expire, in Unix milliseconds
	Number   int64 `json:"number,omitempty"`   // of the moves that led to it
	Cleared  bool  `json:"cleared,omitempty"`  // it takes nothing from the one before
}

// Retired is a generation of which only tombstones and frozen shards are left.
type Retired struct {
	Generation
	Since int64 `json:"since"` // in Unix milliseconds
}

// firstTag derives the tag of a store's first generation from what the generation holds. If the
// manifest is lost, a program then finds these keys again only if it would read them the same way.
func firstTag(g *Generation) string {
	bound := int64(0)
	if g.Ranged() {
		bound = g.Capacity
	}
	text := fmt.Sprintf("%s %d %d %d", g.Layout, g.Bits, g.Span, bound)
	if g.Form != "" {
		text += fmt.Sprintf(" %s %d", g.Form, g.Buckets)
	}
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:tagLength])
}

// randomText returns up to 26 characters of [tagAlphabet].
func randomText(length int) string { return strings.ToLower(rand.Text()[:length]) }

// IsTag reports whether a part of a key could be a generation's tag, or is [keyspace.Meta].
func IsTag(text string) bool { return text == keyspace.Meta || isGenerationTag(text) }

func isGenerationTag(text string) bool {
	return len(text) == tagLength && strings.Trim(text, tagAlphabet) == ""
}

// successor returns a generation with the same layout, geometry and form, for a move to start from.
func (g *Generation) successor() Generation {
	return Generation{Layout: g.Layout, Geometry: g.Geometry, Form: g.Form}
}

// sameShards reports whether a store could pass from g to other without moving anything.
func (g *Generation) sameShards(other *Generation) bool {
	if g.Layout != other.Layout || g.Form != other.Form || g.Bits != other.Bits || g.Buckets != other.Buckets {
		return false
	}
	return !other.Ranged() || g.Geometry == other.Geometry
}

func (g *Generation) validate() error {
	switch {
	case g == nil || !isGenerationTag(g.Tag):
		return errors.New("a generation has no proper tag")
	case g.Bits < 0 || g.Bits > route.MaxBits,
		g.Span < 0 || g.Span > 1<<32,
		g.Ranged() && g.Capacity < 1,
		g.Buckets < 0 || g.Buckets > route.MaxBuckets || g.Buckets&(g.Buckets-1) != 0,
		g.Segment < 0,
		g.MaxMemory < 0 || g.MaxMemory > route.MaxCacheMemory || g.ShardBytes < 0 || g.ShardBytes > g.MaxMemory>>g.Bits,
		g.Hashes < 0 || g.Hashes > route.MaxHashes:
		return fmt.Errorf("generation %s has an impossible geometry", g.Tag)
	}
	return nil
}
