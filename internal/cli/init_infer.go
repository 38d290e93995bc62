package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/infer"
	"github.com/shardgen/shardgen/internal/tool/scaffold"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// infer guesses a schema from the call's data, and returns the files that are to be written.
func (c *initCall) infer(site scaffold.Site) (result initResult, err error) {
	read := c.readFile
	if c.keys.From != "" {
		read = c.readKeys
	}
	guess, entries, err := read(c.cmd.Context())
	if err != nil {
		return result, err
	}
	printWarnings(c.cmd, guess.Warnings)
	if entries != nil {
		progress := c.progress("training a codebook", unknownTotal)
		progress.add(1)
		err = guess.Train(site, entries)
		progress.end()
	}
	if err := cmp.Or(err, c.cmd.Context().Err()); err != nil {
		return result, err
	}
	result.Guess = guess
	result.Files, err = site.Files(guess.YAML(), guess.CodebookText())
	return result, err
}

// readFile returns no entries for a file that can be read only once.
func (c *initCall) readFile(ctx context.Context) (guess *infer.Guess, entries infer.Entries, err error) {
	isRegular, err := c.withFile(ctx, func(in io.Reader) (err error) {
		guess, err = infer.FromFile(in, c.from, c.file)
		return err
	})
	if err != nil || !isRegular {
		return guess, nil, err
	}
	return guess, func(spec *layout.Collection, add func(store.Entry) error) error {
		_, err := c.withFile(ctx, func(in io.Reader) error {
			rows, err := sampleSource(in, c.from, spec, guess.Import)
			if err != nil {
				return err
			}
			return rows.ReadAll(ctx, add)
		})
		return err
	}, nil
}

// withFile calls read with the file from its start, and shows how far that has come.
func (c *initCall) withFile(ctx context.Context, read func(io.Reader) error) (isRegular bool, err error) {
	in, err := os.Open(c.from)
	if err != nil {
		return false, err
	}
	defer in.Close()
	stop := context.AfterFunc(ctx, func() { _ = in.Close() }) // Closing makes the next read fail.
	defer stop()
	info, err := in.Stat()
	if err != nil {
		return false, err
	}
	bar := c.progress("reading", cmp.Or(info.Size(), unknownTotal))
	defer bar.end()
	return info.Mode().IsRegular(), read(io.TeeReader(in, bar.bar))
}

func (c *initCall) readKeys(ctx context.Context) (*infer.Guess, infer.Entries, error) {
	if err := c.connect(ctx); err != nil {
		return nil, nil, err
	}
	defer c.rdb.Close()
	client, err := wire.NewReader(c.conn())
	if err != nil {
		return nil, nil, err
	}
	progress := c.progress("scanning", unknownTotal)
	defer progress.end()
	show := func(items int64) {
		progress.label("reading " + grouped(items))
		progress.add(1)
	}
	reader, err := infer.NewKeysReader(ctx, client, infer.KeysOptions{Selection: c.keys, Dates: c.file.Spelling.Dates, Progress: show})
	if err != nil {
		return nil, nil, err
	}
	guess, err := reader.ReadAll(ctx)
	if err != nil {
		return nil, nil, err
	}
	return guess, guess.KeptEntries, nil
}
