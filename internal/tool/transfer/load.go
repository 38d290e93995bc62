package transfer

import (
	"context"
	"errors"
	"sync"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const (
	// A batch is large, so that many of its entries share a shard's command, and limited, to bound memory.
	batchEntries = 100_000
	batchBytes   = 4 << 20
)

// BatchEntries is about how many entries Load writes at a time, if a key and its value take meanSize bytes.
func BatchEntries(meanSize int) int { return min(batchEntries, 1+batchBytes/max(1, meanSize)) }

// Load writes the rows from a line on, up to the first bad one. When ctx ends, Load finishes the batch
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

func (b *batch) add(e store.Entry, line int) {
	b.entries = append(b.entries, e)
	b.lines = append(b.lines, line)
	b.size += len(e.Key.Text) + len(e.Value)
}

func (b *batch) full() bool { return len(b.entries) == batchEntries || b.size >= batchBytes }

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
		l.Rows++
		if isBad {
			l.addFault(bad)
			if err := l.flush(ctx); err != nil {
				return err
			}
			l.NextLine = bad.Line
			return nil
		}
		l.next.add(e, l.reader.line)
		if l.next.full() || ctx.Err() != nil {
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
	return l.wait()
}

// send starts writing the next batch, once the last has succeeded. It sends nothing after ctx has ended,
// since the signal may also have cut a pipe's last row short.
func (l *loader) send(ctx context.Context) error {
	if err := l.wait(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil || len(l.next.entries) == 0 {
		return err
	}
	l.next, l.sent = l.sent, l.next
	l.sending.Go(func() { l.sent.failures = l.collection.Put(context.WithoutCancel(ctx), l.sent.entries) })
	return nil
}

// wait waits for the batch that was sent, if there is one, and counts its rows by outcome.
func (l *loader) wait() error {
	l.sending.Wait()
	b := l.sent
	if len(b.entries) == 0 {
		return nil
	}
	clear(b.entries)
	l.sent = batch{entries: b.entries[:0], lines: b.lines[:0]}
	l.Written += int64(len(b.entries) - len(b.failures))
	if len(b.failures) == 0 {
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
	first := b.failures.First()
	l.NextLine = b.lines[first]
	return l.reader.table.RowError(l.NextLine, "", b.failures[first])
}
