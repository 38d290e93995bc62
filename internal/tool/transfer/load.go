package transfer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const (
	// A batch is large, so that many of its entries share a shard's command, but bounds the memory.
	batchEntries = 100_000
	batchBytes   = 4 << 20

	faultsKept = 10
)

// Result is what one reading of a file came to. Rows are counted, not keys: of a key that repeats,
// the last row stays.
type Result struct {
	Match
	HeaderLine int              `json:"header_line"`
	Above      int              `json:"lines_above_header,omitempty"`
	Rounded    map[string]int64 `json:"rounded,omitempty"`

	Rows   int64   `json:"rows"`     // that were read, bad ones included
	Bad    int64   `json:"bad_rows"` // that the file has wrong
	Faults []Fault `json:"faults,omitempty"`

	Written int64 `json:"written"`
	Refused int64 `json:"refused,omitempty"`         // sound rows that the server did not store
	Unknown int64 `json:"outcome_unknown,omitempty"` // sound rows that it may have stored

	// NextLine is set when a load stopped early. Every row before it is written, and without Refused
	// or Unknown rows none from it on.
	NextLine int `json:"next_line,omitempty"`
}

// A Fault is one of the first few bad rows.
type Fault struct {
	Line   int    `json:"line"`
	Column string `json:"column,omitempty"`
	Error  string `json:"error"`

	Row *tabular.RowError `json:"-"`
}

func (res *Result) addFault(bad *tabular.RowError) {
	if res.Bad++; len(res.Faults) < faultsKept {
		res.Faults = append(res.Faults, Fault{bad.Line, bad.Column, bad.Err.Error(), bad})
	}
}

func (res *Result) describe(r *Reader) {
	res.Match, res.HeaderLine, res.Above, res.Rounded = r.Match, r.table.Line, r.table.Above, r.encoder.Rounded()
}

func check(ctx context.Context, r *Reader, fromLine int) (res Result, err error) {
	defer res.describe(r)
	for _, err := range r.Entries() {
		bad, isBad := errors.AsType[*tabular.RowError](err)
		switch {
		case ctx.Err() != nil:
			return res, ctx.Err()
		case err != nil && !isBad:
			return res, err
		case r.line < fromLine:
			continue
		case isBad:
			res.addFault(bad)
		}
		res.Rows++
	}
	return res, ctx.Err()
}

// Load writes the rows from a line on, up to the first bad one. When ctx ends it finishes the batch
// that it has sent, so that the result is exact.
func Load(ctx context.Context, c *dynamic.Collection, r *Reader, fromLine int) (Result, error) {
	l := loader{collection: c, reader: r}
	l.NextLine = max(fromLine, r.table.Line)
	err := l.run(ctx, fromLine)
	if err == nil && l.Bad == 0 {
		l.NextLine = 0
	}
	l.describe(r)
	return l.Result, err
}

type loader struct {
	Result
	collection *dynamic.Collection
	reader     *Reader

	next, sent batch // One is filled while the other is written.
	sending    sync.WaitGroup
}

type batch struct {
	entries  []store.Entry
	lines    []int
	size     int
	failures store.Failures
}

func (l *loader) run(ctx context.Context, fromLine int) error {
	for e, err := range l.reader.Entries() {
		bad, isBad := errors.AsType[*tabular.RowError](err)
		switch {
		case err != nil && !isBad:
			return errors.Join(err, l.flush(ctx))
		case l.reader.line < fromLine && ctx.Err() != nil:
			return ctx.Err()
		case l.reader.line < fromLine:
			continue
		}
		if l.Rows++; isBad {
			l.addFault(bad)
			if err := l.flush(ctx); err != nil {
				return err
			}
			l.NextLine = bad.Line
			return nil
		}
		b := &l.next
		b.entries, b.lines, b.size = append(b.entries, e), append(b.lines, l.reader.line), b.size+len(e.Key.Text)+len(e.Value)
		if len(b.entries) == batchEntries || b.size >= batchBytes || ctx.Err() != nil {
			if err := l.send(ctx); err != nil {
				return err
			}
		}
	}
	return l.flush(ctx)
}

// flush writes what is left, and waits for it.
func (l *loader) flush(ctx context.Context) error {
	if err := l.send(ctx); err != nil {
		return err
	}
	return l.settle()
}

// send starts writing the next batch, once the last has succeeded. It sends nothing after ctx has ended,
// since the signal may also have cut a pipe's last row short.
func (l *loader) send(ctx context.Context) error {
	if err := cmp.Or(l.settle(), ctx.Err()); err != nil || len(l.next.entries) == 0 {
		return err
	}
	l.next, l.sent = l.sent, l.next
	l.sending.Go(func() { l.sent.failures = l.collection.Put(context.WithoutCancel(ctx), l.sent.entries) })
	return nil
}

// settle waits for the batch that was sent, if there is one, and counts what became of it.
func (l *loader) settle() error {
	l.sending.Wait()
	b := l.sent
	if len(b.entries) == 0 {
		return nil
	}
	clear(b.entries)
	l.sent = batch{entries: b.entries[:0], lines: b.lines[:0]}
	if l.Written += int64(len(b.entries) - len(b.failures)); len(b.failures) == 0 {
		l.NextLine = b.lines[len(b.lines)-1] + 1
		return nil
	}
	for _, err := range b.failures {
		if errors.Is(err, fault.ErrOutcomeUnknown) {
			l.Unknown++
		} else {
			l.Refused++
		}
	}
	first := slices.Min(slices.Collect(maps.Keys(b.failures)))
	l.NextLine = b.lines[first]
	return &tabular.RowError{File: l.reader.table.Name, Line: l.NextLine, Err: b.failures[first]}
}
