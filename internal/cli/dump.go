package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dump"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

func dumpCommand() *cobra.Command {
	cmd := onServer(&cobra.Command{
		Use:   "dump PREFIX FILE",
		Short: "Write a collection to a file that restore reads",
		Long: `Dump writes a collection of any kind but a cache to FILE, with its layouts,
partitions and deadlines. It only reads, and the collection can stay in use:
each entry is then as it was at some moment during the dump.

It writes all of FILE or none, compressed if the name ends in .gz. With - as
FILE it writes to standard output.`,
		Example: `  shardgen dump cities cities.dump
  shardgen dump sessions sessions.dump.gz --namespace staging

  # Copy a collection to another server
  shardgen dump cities - | shardgen restore cities - --url redis://other:6379`,
		Args: takes("PREFIX", "FILE"),
	}, func(ctx context.Context, s *server, args []string) error {
		prefix, path := args[0], args[1]
		if path == "-" && isTerminal(s.cmd.OutOrStdout()) {
			return wrongCall(s.cmd, errors.New("a dump is not text: name a file, or redirect the output"))
		}
		c, err := s.open(ctx, prefix, reading)
		if err != nil {
			return err
		}
		if path == "-" {
			_, err := s.dump(ctx, c, s.cmd.OutOrStdout())
			return interrupted(ctx, err, "the output is incomplete; run it again")
		}
		return cutShort(ctx, s.dumpFile(ctx, c, path), "no file was written; run it again")
	})
	takeWholeCollection(cmd)
	return cmd
}

// takeWholeCollection makes a command refuse --partition.
func takeWholeCollection(cmd *cobra.Command) {
	cmd.Flags().Lookup("partition").Hidden = true
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("partition") {
			return wrongCall(cmd, fmt.Errorf("%s takes a whole collection: leave out --partition", cmd.Name()))
		}
		return nil
	}
}

func (s *server) dump(ctx context.Context, c *dynamic.Collection, out io.Writer) (store.Dumped, error) {
	progress := s.progress("dumping", unknownTotal)
	defer progress.end()
	dumped, err := dump.Write(ctx, c.Store, io.MultiWriter(out, progress))
	if errors.Is(err, store.ErrChangedDuringDump) {
		err = fmt.Errorf("%s: %w; run the dump again", c.Name, err)
	}
	return dumped, err
}

func (s *server) dumpFile(ctx context.Context, c *dynamic.Collection, path string) error {
	var dumped store.Dumped
	err := streamFile(s.cmd, path, func(out io.Writer) (err error) {
		dumped, err = s.dump(ctx, c, out)
		return err
	})
	if err != nil {
		return err
	}
	result := struct {
		Entries    int64 `json:"entries"`
		Partitions int64 `json:"partitions,omitempty"`
	}{dumped.Entries, dumped.Partitions}
	return show(s.report, result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s to %s. Entries: %s.", c.Name, path, grouped(dumped.Entries))
		if c.Partitioned() {
			fmt.Fprintf(w, " Partitions: %s.", grouped(dumped.Partitions))
		}
		fmt.Fprintln(w)
	})
}
