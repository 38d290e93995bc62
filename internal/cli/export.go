package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

func exportCommand() *cobra.Command {
	cmd := onServer(&cobra.Command{
		Use:   "export PREFIX [FILE]",
		Short: "Print a collection as CSV or JSON Lines",
		Long: `Export prints every entry as CSV under a header, the key first, in the order in
which they are stored. Text that a spreadsheet would run gets an apostrophe
before it, which import takes off. With a FILE other than "-", it writes all of
that file or none, as JSON Lines if the name ends in .jsonl or .ndjson, and
compressed if it then ends in .gz.`,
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
		if err := s.needOneStore(c); err != nil {
			return err
		}
		if len(args) == 2 && args[1] != "-" {
			return interrupted(ctx, s.exportFile(ctx, c, args[1]), "no file was written; run it again")
		}
		n, err := s.export(ctx, c, s.cmd.OutOrStdout(), s.exporterFor("-"))
		if err != nil && n > 0 {
			err = fmt.Errorf("%w\nThe output is incomplete: it ends after %s", err, rowCount(n))
		}
		return interrupted(ctx, err, "the output is incomplete; run it again")
	})
	cmd.Flags().Lookup("json").Usage = "write JSON Lines: one object for each entry"
	return cmd
}

// An exporter writes entries in one file format, and returns how many it wrote.
type exporter func(io.Writer, dynamic.EntryType, iter.Seq2[store.Entry, error]) (int64, error)

// exporterFor chooses the format by --json and by the file's extension.
func (s *server) exporterFor(path string) exporter {
	plain, _ := tabular.CutGzip(path)
	extension := strings.ToLower(filepath.Ext(plain))
	if s.json || extension == ".jsonl" || extension == ".ndjson" {
		return transfer.ExportJSON
	}
	return transfer.ExportCSV
}

func (s *server) export(ctx context.Context, c *dynamic.Collection, w io.Writer, write exporter) (int64, error) {
	entries := c.All(ctx)
	if !isTerminal(w) { // a bar would be mixed with the rows
		progress := s.progress("exporting", unknownTotal)
		defer progress.end()
		entries = withProgress(entries, progress)
	}
	return write(w, c.EntryType, entries)
}

// withProgress shows on a bar how many entries have been yielded.
func withProgress(entries iter.Seq2[store.Entry, error], progress bar) iter.Seq2[store.Entry, error] {
	const every = 1024
	return func(yield func(store.Entry, error) bool) {
		var n int64
		for e, err := range entries {
			n++
			if n%every == 0 {
				progress.label("exporting " + grouped(n))
				progress.add(1)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

func (s *server) exportFile(ctx context.Context, c *dynamic.Collection, path string) error {
	var n int64
	err := streamFile(s.cmd, path, func(out io.Writer) (err error) {
		n, err = s.export(ctx, c, out, s.exporterFor(path))
		return err
	})
	if err != nil {
		return err
	}
	return show(s.report, struct {
		Written int64 `json:"written"`
	}{n}, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s to %s.\n", rowCount(n), path) })
}
