// Package adopt copies data that is already in Redis into a collection, and only ever reads the source.
//
// A source is the keys that match a pattern, one for each entry or one for each property of an entry,
// or else a single HASH, SET, ZSET, LIST or bitmap. Each is read in bounded pages as a stream of items.
// A [Job] makes two passes over that stream: one writes, and the other reads the source anew and
// compares, so it also notices a source that changed meanwhile.
//
// Every write replaces, and a list is continued from where it ends, so a job can be run again.
package adopt

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrWrongSource is the error for a source that cannot go into the collection, whatever it holds.
var ErrWrongSource = errors.New("wrong source")

// Options say what to adopt, and whom to tell.
type Options struct {
	From      string        // a key, or a pattern with one * and perhaps a {field}
	Namespace string        // of the collection
	Skip      []string      // fields of the source that are left behind
	Dates     tabular.Order // of day and month, where a date leaves that open

	Problem  func(Problem)                   // called once for each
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
	ExpiryAdded   int64 `json:"expiry_added"`   // the source lasts, and got the collection's ttl

	// The memory is by MEMORY USAGE, and 0 where the server denies that.
	SourceBytes     int64 `json:"source_bytes"`
	CollectionBytes int64 `json:"collection_bytes"`
	Entries         int64 `json:"entries"` // of the collection, those from elsewhere included
}

// A Job is one source and the description of a collection, which need not exist yet.
type Job struct {
	Options
	client  *wire.Client
	spec    *layout.Collection
	name    keyspace.Name
	form    dynamic.EntryType
	records *recordReader
	source  source

	ids       int64 // how many an array or a bitmap holds
	spellings spellings
	result    Result
}

// New checks that the source exists and suits the collection. It writes nothing.
func New(ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, o Options) (j *Job, err error) {
	j = &Job{Options: o, spec: spec, name: keyspace.Collection(o.Namespace, spec.Prefix), ids: spec.Capacity, spellings: spellings{}}
	if j.client, err = wire.NewReader(rdb); err != nil {
		return nil, err
	}
	if j.form, err = dynamic.EntryTypeOf(spec.Layout); err != nil {
		return nil, err
	}
	j.records = newRecordReader(j.form, o)
	p, err := parsePattern(o.From)
	switch {
	case err != nil:
	case p.wild:
		j.source, err = j.newKeys(ctx, p)
	default:
		j.source, err = j.newGiant(ctx, p.before)
	}
	return j, err
}

// Check reads the source and reports what would not fit. The collection is nil if there is none yet.
func (j *Job) Check(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func([]item) error { return nil }
	if c != nil && c.Kind == layout.List {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	err := j.firstPass(ctx, c, "checking", write)
	return j.result, err
}

// Copy writes all that fits, and then verifies it. After an error the result says how far it came.
func (j *Job) Copy(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func(items []item) error { return j.write(ctx, c, items) }
	if c.Kind == layout.List {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	err := j.firstPass(ctx, c, "copying", write)
	if err == nil {
		err = j.verify(ctx, c, func(compare func([]item) error) error { return j.secondPass(ctx, compare) })
	}
	return j.result, err
}

// Verify compares the collection with the source, and writes nothing.
func (j *Job) Verify(ctx context.Context, c *dynamic.Collection) (Result, error) {
	err := j.verify(ctx, c, func(compare func([]item) error) error { return j.firstPass(ctx, c, "verifying", compare) })
	return j.result, err
}

func (j *Job) wrongSource(what, advice string) error {
	return fmt.Errorf("%w: %s cannot go into a collection of the kind %s; %s", ErrWrongSource, what, j.form.Kind, advice)
}

// keysOnly reports whether a key alone is an entry of the collection.
func (j *Job) keysOnly() bool { return j.form.Record == nil && j.form.Kind != layout.Blob }
