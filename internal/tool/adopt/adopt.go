// Package adopt copies data that is already in Redis into a collection, and only ever reads the source.
//
// A source is the keys that match a pattern, one for each entry or one for each property of an entry,
// or else a single HASH, SET, ZSET, LIST or bitmap. Each is read in bounded pages as a stream of items.
// A [Job] makes two passes over that stream: one writes, and the other reads the source again and
// compares, and so also notices a source that changed in the meantime.
//
// Every write replaces its entry, and a list is continued from where it ends, so a job can be run again.
package adopt

import (
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrWrongSource is the error for a source that cannot go into the collection, whatever it holds.
var ErrWrongSource = errors.New("wrong source")

// Options say what to adopt, and where to report.
type Options struct {
	From      string           // a Redis key, or a pattern with marks for the entry's key and perhaps a {field}
	Key       string           // how the elements of one Redis key write a composite key, such as *:*; empty for 7,12
	Namespace string           // of the collection
	Skip      []string         // fields of the source that are not copied
	Dates     tabular.Order    // of day and month, where a date leaves that open
	Bytes     tabular.Encoding // of bytes within JSON

	Problem  func(Problem)                   // called once for each problem
	Progress func(stage string, items int64) // how far a pass has come
}

// A Problem is a source that does not fit, or whose copy differs from it.
type Problem struct {
	Key     string `json:"key"`               // in Redis; empty when it concerns the whole
	Element string `json:"element,omitempty"` // the field, member, index or bit of a single key
	Cause   string `json:"cause"`
}

// Result counts entries, each of which is one source or one group of related keys.
type Result struct {
	Fit         int64 `json:"fit"`
	Misfits     int64 `json:"misfits"`
	Written     int64 `json:"written"`
	Verified    int64 `json:"verified"`
	Differences int64 `json:"differences"`
	Rounded     int64 `json:"rounded"` // values finer than their field's places or unit of time

	ExpiryKept    int64 `json:"expiry_kept"`
	ExpiryDropped int64 `json:"expiry_dropped"` // the source expires, and the collection has no ttl
	ExpiryAdded   int64 `json:"expiry_added"`   // the source does not expire, and its copy got the collection's ttl

	// Memory is measured with MEMORY USAGE, and is 0 where the server denies that command.
	SourceBytes     int64 `json:"source_bytes"`
	CollectionBytes int64 `json:"collection_bytes"`
	Entries         int64 `json:"entries"` // of the collection, including those that were not adopted
}

// A Job is one source and the description of a collection, which need not exist yet.
type Job struct {
	Options
	client    *wire.Client
	spec      *layout.Collection
	name      keyspace.Name
	entryType dynamic.EntryType
	traits    kind.Traits
	keys      keyFormat // of the source
	records   *recordReader
	source    source

	ids       int64 // how many ids a kind with dense ids holds
	spellings spellings
	result    Result
}

// New checks that the source exists and suits the collection. It writes nothing.
func New(ctx context.Context, conn wire.Conn, spec *layout.Collection, o Options) (*Job, error) {
	client, err := wire.NewReader(conn)
	if err != nil {
		return nil, err
	}
	entryType, err := dynamic.EntryTypeOf(spec.Layout)
	if err != nil {
		return nil, err
	}
	p, err := parsePattern(o.From, entryType.Key)
	if err != nil {
		return nil, err
	}
	keys, err := p.keyFormat(o.Key, entryType.Key)
	if err != nil {
		return nil, err
	}
	j := &Job{
		Options:   o,
		client:    client,
		spec:      spec,
		name:      keyspace.Collection(o.Namespace, spec.Prefix),
		entryType: entryType,
		traits:    kind.Of(entryType.Kind),
		keys:      keys,
		records:   newRecordReader(entryType, o),
		ids:       spec.Capacity,
		spellings: spellings{},
	}
	if p.hasKey {
		j.source, err = j.newPatternSource(ctx, p)
	} else {
		j.source, err = j.newSingleKey(ctx, p.before)
	}
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Check reads the source and reports what would not fit. The collection is nil if there is none yet.
func (j *Job) Check(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func([]item) error { return nil }
	if c != nil && j.appends() {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	err := j.firstPass(ctx, c, "checking", write)
	return j.result, err
}

// Copy writes all that fits, and then verifies it. After an error the result says how far the copy came.
func (j *Job) Copy(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func(items []item) error { return j.write(ctx, c, items) }
	if j.appends() {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	if err := j.firstPass(ctx, c, "copying", write); err != nil {
		return j.result, err
	}
	err := j.verify(ctx, c, func(compare visitor) error { return j.secondPass(ctx, compare) })
	return j.result, err
}

// Verify compares the collection with the source, and writes nothing.
func (j *Job) Verify(ctx context.Context, c *dynamic.Collection) (Result, error) {
	err := j.verify(ctx, c, func(compare visitor) error { return j.firstPass(ctx, c, "verifying", compare) })
	return j.result, err
}

func (j *Job) wrongSource(what, advice string) error {
	return fmt.Errorf("%w: %s cannot go into a collection of the kind %s; %s", ErrWrongSource, what, j.entryType.Kind, advice)
}

// appends reports whether the collection's entries have no keys, and are added in order.
func (j *Job) appends() bool { return j.traits.Key == kind.NoKey }

// keysOnly reports whether a key alone is an entry of the collection.
func (j *Job) keysOnly() bool { return j.traits.Value == kind.NoValue }

// holdsBytes reports whether the collection's values are plain bytes, of any length.
func (j *Job) holdsBytes() bool { return j.traits.Value == kind.Bytes }

// holdsFlags reports whether the collection's values are single bits.
func (j *Job) holdsFlags() bool { return j.traits.Value == kind.Flag }
