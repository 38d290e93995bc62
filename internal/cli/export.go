package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

func exportCommand() *cobra.Command {
	cmd := onServer(&cobra.Command{
		Use:   "export PREFIX [FILE]",
		Short: "Print a collection as CSV or JSON Lines",
		Long: `Export prints every entry as CSV under a header, the key first, in the order in
which they are stored. Text that a spreadsheet would run gets an apostrophe
before it, which import takes off. With a FILE other than "-", it writes all of
that file or none, as JSON Lines if the name ends in .jsonl or .ndjson.`,
		Example: `  shardgen export cities > cities.csv
  shardgen export cities --json | jq .name

  # Copy a collection to another namespace
  shardgen export cities | shardgen import cities - --schema geo.yaml \
    --namespace staging`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return takes("PREFIX")(cmd, args)
			}
			return takes("PREFIX", "FILE")(cmd, args)
		},
	}, func(ctx context.Context, s *server, args []string) error {
		c, err := s.open(ctx, args[0], reading)
		if err != nil {
			return err
		}
		if err := s.needOne(c); err != nil {
			return err
		}
		if len(args) == 2 && args[1] != "-" {
			return interrupted(ctx, s.exportFile(ctx, c, args[1]), "no file was written; run it again")
		}
		n, err := s.export(ctx, c, s.cmd.OutOrStdout(), s.json)
		if err != nil && n > 0 {
			err = fmt.Errorf("%w\nThe output is incomplete: it ends after %s", err, rowCount(n))
		}
		return interrupted(ctx, err, "the output is incomplete; run it again")
	})
	cmd.Flags().Lookup("json").Usage = "write JSON Lines: one object for each entry"
	return cmd
}

func (s *server) export(ctx context.Context, c *dynamic.Collection, w io.Writer, jsonLines bool) (int64, error) {
	entries := c.All(ctx)
	if !isTerminal(w) { // a bar would tear the rows
		progress, all := s.progress("exporting", -1), entries
		defer progress.end()
		entries = func(yield func(store.Entry, error) bool) {
			n := 0
			for e, err := range all {
				if n++; n%1024 == 0 {
					progress.label("exporting " + grouped(int64(n)))
					progress.add(1)
				}
				if !yield(e, err) {
					return
				}
			}
		}
	}
	if jsonLines {
		return transfer.ExportJSON(w, c.EntryType, entries)
	}
	return transfer.ExportCSV(w, c.EntryType, entries)
}

// exportFile writes under another name, and renames that when it is whole.
func (s *server) exportFile(ctx context.Context, c *dynamic.Collection, path string) error {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if err == nil && !info.Mode().IsRegular() {
		return wrongCall(s.cmd, fmt.Errorf("%s is not a regular file: leave out FILE, and redirect the output", path))
	}
	d, err := newDraft(file{path: path, info: info}, nil)
	if err != nil {
		return err
	}
	defer os.Remove(d.temp) // it is gone already if it was renamed
	out, err := os.OpenFile(d.temp, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	jsonLines := s.json || slices.Contains([]string{".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(path)))
	n, err := s.export(ctx, c, out, jsonLines)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	if err := os.Rename(d.temp, d.target); err != nil {
		return err
	}
	return show(s.report, struct {
		Written int64 `json:"written"`
	}{n}, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s to %s.\n", rowCount(n), path) })
}
