// Package adopt copies data that is already in Redis into a collection, and only ever reads the source.
//
// A [Job] makes two passes over a [source.Source]: one writes, and the other reads the source again and compares, and so
// also notices a source that changed in the meantime. It then looks for the entries that the source lacks. Instead of
// the second pass, a job can follow the source's changes.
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
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A Mode says what becomes of the entries that the source lacks.
type Mode struct {
	Prune   bool // they are deleted, or are differences
	Follows bool // the job is for [Job.Follow], which also deletes the entry of a source that does not fit
	Force   bool // the source may be empty
}

// Options say what to adopt, and where to report.
type Options struct {
	source.Selection
	source.Decoding
	Mode
	Namespace string // of the collection

	Problem  func(Problem)                   // called once for each problem
	Progress func(stage string, items int64) // how far a pass has come
}

// A Problem is a source that does not fit, or whose copy differs from it.
type Problem struct {
	Key     string `json:"key"`               // in Redis; empty when it concerns an entry or the whole
	Element string `json:"element,omitempty"` // the field, member, index or bit of a single key
	Entry   string `json:"entry,omitempty"`   // the key of an entry that has no source
	Cause   string `json:"cause"`
}

// Result counts entries, each of which is one source or one group of related keys.
type Result struct {
	Fit         int64 `json:"fit"`
	Misfits     int64 `json:"misfits"`
	Written     int64 `json:"written"`
	Verified    int64 `json:"verified"`
	Differences int64 `json:"differences"`
	Rounded     int64 `json:"rounded"`       // values finer than their field's places or unit of time
	Stale       int64 `json:"not_in_source"` // entries of the collection that the source lacks
	Deleted     int64 `json:"deleted"`

	RoundedFields map[string]int64 `json:"rounded_fields,omitempty"`
	RepeatsKey    map[string]int64 `json:"fields_that_repeat_the_key,omitempty"` // and that the record lacks

	ExpiryKept    int64 `json:"expiry_kept"`
	ExpiryDropped int64 `json:"expiry_dropped"` // the source or one of its fields expires, and the copy does not expire with it
	ExpiryAdded   int64 `json:"expiry_added"`   // the source does not expire, and its copy got the collection's ttl

	EarlyFields map[string]int64 `json:"field_expiry_dropped,omitempty"` // by field, how many expire before their entry

	// Memory is measured with MEMORY USAGE, and is 0 where the server denies that command.
	SourceBytes     int64 `json:"source_bytes"`
	CollectionBytes int64 `json:"collection_bytes"`
	Entries         int64 `json:"entries"` // of the collection, including those that were not adopted
}

// A Job is one source and the description of a collection, which need not exist yet.
type Job struct {
	Options
	conn      wire.Conn
	client    *wire.Client
	spec      *layout.Collection
	name      keyspace.Name
	entryType dynamic.EntryType
	traits    kind.Traits
	pattern   source.Pattern
	reader    *source.Reader
	decoder   *source.Decoder
	source    source.Source

	ids       int64 // how many ids a kind with dense ids holds
	spellings spellings
	inSource  wire.Seen // the keys that the last pass before pruning has found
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
	pattern, err := o.Parse(entryType.Key)
	if err != nil {
		return nil, err
	}
	o.Prune = o.Prune || o.Follows
	j := &Job{
		Options:   o,
		conn:      conn,
		client:    client,
		spec:      spec,
		name:      keyspace.Collection(o.Namespace, spec.Prefix),
		entryType: entryType,
		traits:    kind.Of(entryType.Kind),
		pattern:   pattern,
		decoder:   source.NewDecoder(entryType, o.Decoding),
		ids:       spec.Capacity,
		spellings: spellings{},
	}
	if err := j.checkMode(); err != nil {
		return nil, err
	}
	scanned := func(keys int64) { o.Progress("scanning", keys) }
	j.reader = source.NewReader(client, source.Options{Limits: j.decoder.Limits(), IsOwn: j.owns, Fields: j.decoder, Scanned: scanned})
	if pattern.HasKey {
		j.source, err = j.openKeys(ctx)
	} else {
		j.source, err = j.openSingle(ctx)
	}
	if err != nil {
		return nil, err
	}
	return j, nil
}

func (j *Job) checkMode() error {
	switch {
	case j.Prune && !j.traits.ListsKeys():
		return fmt.Errorf("%w: a collection of the kind %s cannot forget a key, so leave out --prune and --follow; to start again, drop it",
			errors.ErrUnsupported, j.entryType.Kind)
	case j.Follows && !j.pattern.HasKey:
		return fmt.Errorf("%w: --follow needs a pattern, since a server does not say which element of %q has changed; use --prune instead",
			source.ErrWrongSource, j.From)
	}
	return nil
}

// Check reads the source and reports what would not fit. The collection is nil if there is none yet.
func (j *Job) Check(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func([]item) error { return nil }
	if c != nil && j.appends() {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	err := j.firstPass(ctx, c, "checking", write, j.keep)
	if err == nil && c != nil {
		err = j.findStale(ctx, c, leave)
	}
	return j.result, err
}

// Copy writes all that fits, verifies it, and prunes if asked to. After an error the result says how far the copy came.
func (j *Job) Copy(ctx context.Context, c *dynamic.Collection) (Result, error) {
	write := func(items []item) error { return j.write(ctx, c, items) }
	if j.appends() {
		var stop func()
		write, stop = j.continueList(ctx, c, write)
		defer stop()
	}
	if err := j.firstPass(ctx, c, "copying", write, noteNothing); err != nil {
		return j.result, err
	}
	if err := j.compareAll(ctx, c, func(compare visitor) error { return j.secondPass(ctx, compare) }); err != nil {
		return j.result, err
	}
	if err := j.settleStale(ctx, c); err != nil {
		return j.result, err
	}
	err := j.measure(ctx, c)
	return j.result, err
}

// Verify compares the collection with the source, and writes nothing.
func (j *Job) Verify(ctx context.Context, c *dynamic.Collection) (Result, error) {
	pass := func(compare visitor) error { return j.firstPass(ctx, c, "verifying", compare, j.keep) }
	if err := j.compareAll(ctx, c, pass); err != nil {
		return j.result, err
	}
	use := leave
	if j.Prune {
		use = j.reportStale
	}
	if err := j.findStale(ctx, c, use); err != nil {
		return j.result, err
	}
	err := j.measure(ctx, c)
	return j.result, err
}

// appends reports whether the collection's entries have no keys, and are added in order.
func (j *Job) appends() bool { return j.traits.Key == kind.NoKey }

// keysOnly reports whether a key alone is an entry of the collection.
func (j *Job) keysOnly() bool { return j.traits.Value == kind.NoValue }

// holdsBytes reports whether the collection's values are plain bytes, of any length.
func (j *Job) holdsBytes() bool { return j.traits.Value == kind.Bytes }

// holdsFlags reports whether the collection's values are single bits.
func (j *Job) holdsFlags() bool { return j.traits.Value == kind.Flag }
