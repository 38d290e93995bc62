package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

func addRate(cmd *cobra.Command, m *store.Move) {
	cmd.Flags().Var(count{&m.Rate}, "rate", "move at most N entries a second")
}

func addStorage(cmd *cobra.Command, m *store.Move) {
	cmd.Flags().Var(storageName{&m.Form}, "storage", "buckets or hashes, in place of the store's")
	suggest(cmd, "storage", storageNames...)
}

func reshardCommand() *cobra.Command {
	var m store.Move
	cmd := onServer(&cobra.Command{
		Use:   "reshard PREFIX",
		Short: "Move a collection to another capacity, storage or budget",
		Long: `Reshard moves a map, array, set, unique or bitmap to shards sized for another
capacity, while it is in use. It refuses a capacity that would cut off stored
ids. If it is stopped, the data stays usable and running it again resumes.

--storage moves a map, or a set whose keys are not integers, to buckets or to
hashes. Without --capacity the store keeps its capacity. Upgrade every program
first: one built with a shardgen that lacks buckets cannot use such a store.

--max-memory gives a cache another budget. The cache starts again from empty
unless its number of shards stays the same.`,
		Example: `  shardgen reshard cities --capacity 4_000_000
  shardgen reshard cities --capacity 4_000_000 --rate 100_000
  shardgen reshard cities --storage buckets
  shardgen reshard pages --max-memory 4GiB`,
		Args:    takes("PREFIX"),
		PreRunE: needs("capacity", "storage", "max-memory"),
	}, func(ctx context.Context, s *server, args []string) error {
		c, err := s.open(ctx, args[0], m.DryRun)
		if err != nil {
			return err
		}
		return runMove(ctx, s, c, m, c.Reshard)
	})
	cmd.Flags().Var(count{&m.Capacity}, "capacity", "the entries, or the ids, to make room for")
	cmd.Flags().Var(count{&m.ShardSize}, "shard-size", "the entries a shard, in place of the schema's")
	cmd.Flags().Var(size{count{&m.MaxMemory}}, "max-memory", "a cache's budget, such as 4GiB")
	cmd.Flags().BoolVar(&m.DryRun, "dry-run", false, "only check that the move can be made")
	addStorage(cmd, &m)
	addRate(cmd, &m)
	return cmd
}

func migrateCommand() *cobra.Command {
	var m store.Move
	var path string
	cmd := onServer(&cobra.Command{
		Use:   "migrate PREFIX --schema SCHEMA",
		Short: "Convert a collection to the layout of a schema",
		Long: `Migrate converts a map or an array to the schema's layout, while it is in use.
It first converts every entry without writing, and stops if one fails.

Deploy the new programs first: from the first write on, programs built for an
older layout get errors, and there is no way back. A conversion that is written
by hand needs the application: call its Migrate instead.

The store keeps its storage, whatever the schema names, unless --storage is set.`,
		Example: `  shardgen migrate cities --schema geo/geo.yaml --dry-run
  shardgen migrate cities --schema geo/geo.yaml`,
		Args:    takes("PREFIX"),
		PreRunE: needs("schema"),
	}, func(ctx context.Context, s *server, args []string) error {
		spec, err := lockedCollection(s.cmd, path, args[0])
		if err != nil {
			return err
		}
		if _, err := s.open(ctx, spec.Prefix, reading); err != nil { // Opening by the schema would create it.
			return err
		}
		c, err := s.openSchema(ctx, spec, m.DryRun)
		if err == nil {
			err = runMove(ctx, s, c, m, c.Migrate)
		}
		if errors.Is(err, convert.ErrNeedsApplication) {
			return finding{fmt.Errorf("%s: %w: call Migrate on the %s that it opens", path, err, spec.Name)}
		}
		return err
	})
	cmd.Flags().StringVar(&path, "schema", "", "the `SCHEMA` that has the new layout")
	cmd.Flags().BoolVar(&m.DryRun, "dry-run", false, "only convert on trial")
	addStorage(cmd, &m)
	addRate(cmd, &m)
	return cmd
}

// resumeAdvice follows the error of a move that was cut short.
const resumeAdvice = "the data is usable; run the same command again to resume"

// runMove shows a move's progress, and then the collection's new state.
func runMove(ctx context.Context, s *server, c *dynamic.Collection, m store.Move, move func(context.Context, store.Move) error) error {
	const steps = 1000
	progress := s.progress("moving", steps+1) // The bar never fills, since another pass may follow.
	m.Progress = func(p store.Progress) {
		label := "moving " + p.Partition
		switch {
		case p.Trial:
			label = "checking " + p.Partition
		case p.Wait > 0:
			label = "waiting until " + time.Now().Add(p.Wait).Format(time.TimeOnly) + " for other clients to notice"
		}
		progress.label(strings.TrimSpace(label))
		progress.set(int64(p.Done * steps))
	}
	err := move(ctx, m)
	progress.end()
	if err != nil {
		return cutShort(ctx, err, resumeAdvice)
	}
	return showMoved(ctx, s, c, m)
}

// showMoved shows a collection after a move. The move has succeeded, so a failure to count is only a warning.
func showMoved(ctx context.Context, s *server, c *dynamic.Collection, m store.Move) error {
	line := listing(ctx, dynamic.Place{Namespace: s.namespace, Prefix: c.Spec.Prefix}, c.Store)
	switch {
	case line.Error != "":
		line.Version = c.KnownVersion()
		line.Storage = c.KnownStorage()
		s.cmd.PrintErrf("warning: %s succeeded, but counting the entries afterward failed: %s\n", s.cmd.Name(), printable(line.Error))
	case m.Capacity > 0 && m.Capacity < *line.Entries && line.Partitions == 0:
		cost := "Shards past their size take several times the memory."
		if cmp.Or(layout.Storage(m.Form), line.Storage) == layout.Buckets {
			cost = "Buckets past their size make every read and write slower."
		}
		s.cmd.PrintErrf("warning: %s entries are more than a capacity of %s.\n%s\n", grouped(*line.Entries), grouped(m.Capacity), cost)
	}
	if m.DryRun && c.WouldEmpty(m) {
		s.cmd.PrintErrln("warning: that max_memory needs other shards, so the cache would start again from empty")
	}
	return show(s.report, moveResult{line, m.DryRun}, func(w io.Writer) {
		fmt.Fprintln(w, listingHeader)
		line.print(w)
		if m.DryRun {
			fmt.Fprintln(w, "It can be moved. Nothing was changed.")
		}
	})
}

// A moveResult is a collection after a move, or after a dry run.
type moveResult struct {
	listed
	DryRun bool `json:"dry_run"`
}
