package transfer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/fault"
	"github.com/shardgen/shardgen/internal/handle"
	"github.com/shardgen/shardgen/internal/sheet"
	"github.com/shardgen/shardgen/internal/store"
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

	Row *sheet.RowError `json:"-"`
}

func (res *Result) addFault(bad *sheet.RowError) {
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
		bad, isBad := errors.AsType[*sheet.RowError](err)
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
func Load(ctx context.Context, c *handle.Collection, r *Reader, fromLine int) (Result, error) {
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
	collection *handle.Collection
	reader     *Reader

	batch []store.Entry
	lines []int
	size  int
}

func (l *loader) run(ctx context.Context, fromLine int) error {
	for e, err := range l.reader.Entries() {
		bad, isBad := errors.AsType[*sheet.RowError](err)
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
		l.batch, l.lines, l.size = append(l.batch, e), append(l.lines, l.reader.line), l.size+len(e.Key.Text)+len(e.Value)
		if len(l.batch) == batchEntries || l.size >= batchBytes || ctx.Err() != nil {
			if err := l.flush(ctx); err != nil {
				return err
			}
		}
	}
	return l.flush(ctx)
}

// flush sends nothing once ctx has ended, since the signal may also have cut a pipe's last row short.
func (l *loader) flush(ctx context.Context) error {
	if ctx.Err() != nil || len(l.batch) == 0 {
		return ctx.Err()
	}
	failures := l.collection.Put(context.WithoutCancel(ctx), l.batch)
	l.Written += int64(len(l.batch) - len(failures))
	if len(failures) > 0 {
		return l.fail(failures)
	}
	l.NextLine = l.lines[len(l.lines)-1] + 1
	clear(l.batch)
	l.batch, l.lines, l.size = l.batch[:0], l.lines[:0], 0
	return nil
}

func (l *loader) fail(failures store.Failures) error {
	for _, err := range failures {
		if errors.Is(err, fault.ErrOutcomeUnknown) {
			l.Unknown++
		} else {
			l.Refused++
		}
	}
	first := slices.Min(slices.Collect(maps.Keys(failures)))
	l.NextLine = l.lines[first]
	return &sheet.RowError{File: l.reader.table.Name, Line: l.NextLine, Err: failures[first]}
}
