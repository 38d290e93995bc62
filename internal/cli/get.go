package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

func getCommand() *cobra.Command {
	return onServer(&cobra.Command{
		Use:   "get PREFIX KEY",
		Short: "Decode one entry",
		Long: `Get prints the fields of one entry, or whether a key is a member. It writes a
blob's bytes to standard output, or its size if that is a terminal. A list and
an hll have no keys to look up. A composite key is written as a row of CSV.

The exit status is 1 if there is no such entry.`,
		Example: `  shardgen get cities 3143244
  shardgen get visitors 42 --partition site=shop,day=2026-12-25
  shardgen get caps 7,12
  shardgen get reports q4 > q4.pdf
  shardgen get balances --json -- -17`,
		Args: takes("PREFIX", "KEY"),
	}, func(ctx context.Context, s *server, args []string) error {
		c, err := s.open(ctx, args[0], reading)
		if err != nil {
			return err
		}
		traits := kind.Of(c.Kind)
		if !traits.Lookups() {
			return fmt.Errorf("the %s %s has no keys to look up; ls counts its entries", c.Kind, c.Name)
		}
		if err := s.needOneStore(c); err != nil {
			return err
		}
		key, err := c.Key.Parse(args[1])
		if err != nil {
			return fmt.Errorf("a key of %s: %w", c.Name, err)
		}
		get := getEntry
		if traits.Value == kind.Bytes && !s.json {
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
	}
	if values[0] == nil {
		return fault.ErrNotFound
	}
	texts, err := c.Texts(values[0])
	if err != nil {
		return err
	}
	object, err := c.AppendJSON(nil, store.Entry{Key: key, Value: values[0]})
	if err != nil {
		return err
	}
	return show(r, json.RawMessage(object), func(w io.Writer) {
		fmt.Fprintf(w, "key\t%s\n", shownKey(c.Key, c.Key.Format(key)))
		for i, text := range texts {
			fmt.Fprintf(w, "%s\t%s\n", shown(c.Record.Fields[i].Name), shownField(text))
		}
		if traits := kind.Of(c.Kind); traits.Value == kind.NoValue {
			fmt.Fprintf(w, "member\t%s\n", membership(traits.Key))
		}
	})
}

// shownKey is [shown] for a key's text. It leaves the quotes of a composite key as a command takes them.
func shownKey(keyType keytype.Type, text string) string {
	if keyType.IsComposite() {
		return shownSentence(text)
	}
	return shown(text)
}

// membership says how certain it is that a key which was found is a member.
func membership(use kind.KeyUse) string {
	switch use {
	case kind.Digest:
		return "probably: only hashes of the keys are kept"
	case kind.WholeKey, kind.DenseID, kind.NoKey:
	}
	return "yes"
}

// getBlob streams a value, unless its bytes would reach a terminal.
func getBlob(ctx context.Context, r report, c *dynamic.Collection, key keytype.Key) error {
	blobs := blob.New(c.Store)
	out := r.cmd.OutOrStdout()
	if !isTerminal(out) {
		_, err := blobs.CopyTo(ctx, key, out)
		return interrupted(ctx, err, "the output is incomplete")
	}
	size, err := blobs.Size(ctx, key)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "A blob of %s. To get its bytes, send the output to a file or a pipe.\n", byteSize(size))
	return err
}
