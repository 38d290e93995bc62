// Package doctor looks for what is wrong with a server's collections and settings. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// Report is what an examination found.
type Report struct {
	Stores    []Summary `json:"stores"`
	Findings  []Finding `json:"findings"`
	Hints     []Finding `json:"hints"`     // what could be better, and is no fault
	Unchecked []string  `json:"unchecked"` // each with the reason
}

// Summary describes a collection or a partition.
type Summary struct {
	Name     string `json:"name"`
	Entries  int64  `json:"entries"`
	Capacity int64  `json:"capacity"`
	Shards   int64  `json:"shards"`
	Largest  int64  `json:"largest_shard"`
	Bytes    *int64 `json:"bytes"` // nil if unknown

	// These are a cache's.
	MaxMemory int64 `json:"max_memory,omitempty"`
	Hits      int64 `json:"hits,omitempty"`
	Misses    int64 `json:"misses,omitempty"`
}

// Finding is one fault.
type Finding struct {
	Code    string `json:"code"`
	Subject string `json:"subject"` // a collection, a partition or a server
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`

	// Partitions has the finding of each, if several partitions of a collection have the same fault.
	Partitions []Finding `json:"partitions,omitempty"`
}

// Scope is what to examine.
type Scope struct {
	Namespace *string // nil for all
	Prefix    string  // empty for all

	// Narrow may pick one partition of a collection.
	Narrow func(*dynamic.Collection) (*dynamic.Collection, error)
	// Step is called with the name of each collection or partition before it is examined.
	Step func(name string)
}

// An exam is one call of Examine.
type exam struct {
	Report
	Scope
	rdb redis.UniversalClient

	// A volatile policy evicts only Redis keys that have an expiry.
	expiringKeys    []subject // the collections that have such keys
	expiringEntries []subject // those whose entries expire inside keys that do not

	// Whether any store is on buckets, and whether any needs the compact encoding of a HASH or a SET.
	hasBuckets, needsCompact bool

	collections int // that are in scope
}

// Examine returns an error only if it cannot go on.
func Examine(ctx context.Context, rdb redis.UniversalClient, scope Scope) (*Report, error) {
	client, err := wire.NewReader(wire.Wrap(rdb))
	if err != nil {
		return nil, err
	}
	empty := Report{Stores: []Summary{}, Findings: []Finding{}, Hints: []Finding{}, Unchecked: []string{}}
	e := &exam{Scope: scope, rdb: rdb, Report: empty}
	places, err := e.places(ctx, client)
	if err != nil {
		return nil, err
	}
	e.collections = len(places)
	for _, place := range places {
		if err := e.checkCollection(ctx, place); err != nil {
			return nil, err
		}
	}
	if err := e.checkServers(ctx); err != nil {
		return nil, err
	}
	return &e.Report, nil
}

// shardKey matches the end of a key that only a numbered shard, a list's ends or a blob's chunk is likely to have.
var shardKey = regexp.MustCompile(`::[a-z2-7]{6}:(\d+|\{\w+\}ends|[^:,]+,[A-Z2-7]{12},\d+)$`)

// places finds the collections in scope, by their manifests or, where that is lost, by their shards.
func (e *exam) places(ctx context.Context, client *wire.Client) ([]dynamic.Place, error) {
	found := map[dynamic.Place]bool{}
	err := client.Scan(ctx, "*:*:*:*", func(key string) bool {
		k, ok := keyspace.Parse(key)
		if !ok || e.Namespace != nil && *e.Namespace != k.Namespace {
			return true
		}
		isManifest := k.Tag == keyspace.Meta && k.Leaf == "manifest"
		if e.Prefix == k.Prefix || e.Prefix == "" && (isManifest || shardKey.MatchString(key)) {
			found[dynamic.Place{Namespace: k.Namespace, Prefix: k.Prefix}] = true
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if e.Prefix != "" && len(found) == 0 {
		return nil, fmt.Errorf("%w %s", dynamic.ErrNoCollection, keyspace.Escape(e.Prefix))
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b dynamic.Place) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Prefix, b.Prefix))
	}), nil
}

func (e *exam) checkCollection(ctx context.Context, place dynamic.Place) error {
	whole := subject{exam: e, place: place, name: keyspace.Collection(place.Namespace, place.Prefix).String()}
	c, err := dynamic.Open(ctx, wire.Wrap(e.rdb), place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})
	if errors.Is(err, fault.ErrNotFound) {
		whole.report("no-manifest", "it has keys but no manifest",
			"start a program that writes to it, which restores the manifest if it can; or "+whole.command("drop"))
		return nil
	}
	if err != nil {
		return whole.reportError(err)
	}
	c, err = e.Narrow(c)
	if err != nil {
		return whole.reportError(err)
	}
	switch {
	case kind.Of(c.Kind).Evicts:
		return whole.reportError(whole.checkCache(ctx, c))
	case c.Spec.Retention > 0 || c.Spec.TTL > 0 && kind.Of(c.Kind).Expiry == kind.KeyExpiry:
		e.expiringKeys = append(e.expiringKeys, whole)
	case c.Spec.Layout.Expires:
		e.expiringEntries = append(e.expiringEntries, whole)
	}
	if err := whole.reportError(whole.checkOrphans(ctx, c)); err != nil {
		return err
	}
	whole.checkCodebook(c)
	whole.noteStorage(kind.Of(c.Kind), c.KnownStorage())
	return whole.reportError(whole.checkStores(ctx, c))
}

// checkStores looks at each partition of a collection, or at its only store.
func (s subject) checkStores(ctx context.Context, c *dynamic.Collection) error {
	earlier := len(s.Findings)
	figures := figuresOf(ctx, c.Store)
	err := c.ForEachPartition(ctx, func(st *store.Store) error {
		partition := subject{exam: s.exam, place: s.place, name: st.Name.String(), partition: partitionFlags(st)}
		s.Step(partition.name)
		return partition.reportError(partition.checkStore(ctx, st, figures))
	})
	s.Findings = append(s.Findings[:earlier], mergeByCode(s.name, s.Findings[earlier:])...)
	if err != nil || slices.ContainsFunc(s.Findings[earlier:], func(f Finding) bool { return f.Code == "damaged" }) {
		return err
	}
	return s.hintAtBuckets(ctx, c, figures.largestOnHashes)
}
