package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

func getCommand() *cobra.Command {
	return onServer(&cobra.Command{
		Use:   "get PREFIX KEY",
		Short: "Decode one entry",
		Long: `Get prints the fields of one entry, or whether a key is a member. It writes a
blob's bytes to standard output, or its size if that is a terminal. A list and
an hll have no keys to look up.

The exit status is 1 if there is no such entry.`,
		Example: `  shardgen get cities 3143244
  shardgen get visitors 42 --partition site=shop,day=2026-12-25
  shardgen get reports q4 > q4.pdf
  shardgen get balances --json -- -17`,
		Args: takes("PREFIX", "KEY"),
	}, func(ctx context.Context, s *server, args []string) error {
		c, err := s.open(ctx, args[0], reading)
		if err != nil {
			return err
		}
		if c.Kind == layout.List || c.Kind == layout.HLL {
			return fmt.Errorf("the %s %s has no keys to look up; ls counts its entries", c.Kind, c.Name)
		}
		if err := s.needOne(c); err != nil {
			return err
		}
		key, err := c.Key.Parse(args[1])
		if err != nil {
			return fmt.Errorf("a key of %s: %w", c.Name, err)
		}
		get := getEntry
		if c.Kind == layout.Blob && !s.json {
			get = getBlob
		}
		if err := get(ctx, s.report, c, key); err != nil {
			return fmt.Errorf("%s: key %s: %w", c.Name, c.Key.Quote(key), err)
		}
		return nil
	})
}

func getEntry(ctx context.Context, r report, c *dynamic.Collection, key keytype.Key) error {
	values, failures := c.Get(ctx, []keytype.Key{key})
	if failures[0] != nil {
		return failures[0]
	} else if values[0] == nil {
		return fault.ErrNotFound
	}
	object, jsonErr := c.AppendJSON(nil, store.Entry{Key: key, Value: values[0]})
	texts, err := c.Texts(values[0])
	if err != nil || jsonErr != nil {
		return cmp.Or(err, jsonErr)
	}
	return show(r, json.RawMessage(object), func(w io.Writer) {
		fmt.Fprintf(w, "key\t%s\n", shown(c.Key.Format(key)))
		for i, text := range texts {
			fmt.Fprintf(w, "%s\t%s\n", shown(c.Record.Fields[i].Name), shown(text))
		}
		switch c.Kind {
		case layout.Set:
			fmt.Fprintln(w, "member\tyes")
		case layout.Unique, layout.Bloom:
			fmt.Fprintln(w, "member\tprobably: only hashes of the keys are kept")
		}
	})
}

// getBlob streams a value, unless its bytes would reach a terminal.
func getBlob(ctx context.Context, r report, c *dynamic.Collection, key keytype.Key) error {
	blobs, out := blob.New(c.Store), r.cmd.OutOrStdout()
	if !isTerminal(out) {
		_, err := blobs.CopyTo(ctx, key, out)
		return interrupted(ctx, err, "the output is incomplete")
	}
	size, err := blobs.Size(ctx, key)
	if err == nil {
		_, err = fmt.Fprintf(out, "A blob of %s. To get its bytes, send the output to a file or a pipe.\n", byteSize(size))
	}
	return err
}
