package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// listed is one line of ls. A figure that is unknown is nil.
type listed struct {
	Namespace  string         `json:"namespace,omitempty"`
	Prefix     string         `json:"prefix"`
	Partition  string         `json:"partition,omitempty"`
	Kind       layout.Kind    `json:"kind,omitempty"`
	Version    int            `json:"version,omitempty"`
	Storage    layout.Storage `json:"storage,omitempty"`
	Entries    *int64         `json:"entries"`
	Capacity   *int64         `json:"capacity"`
	Bytes      *int64         `json:"bytes"`
	MaxMemory  int64          `json:"max_memory,omitempty"`
	Hits       int64          `json:"hits,omitempty"`
	Misses     int64          `json:"misses,omitempty"`
	Partitions int64          `json:"partitions,omitempty"`
	Moving     bool           `json:"moving,omitempty"`
	Error      string         `json:"error,omitempty"`
}

func lsCommand() *cobra.Command {
	return onServer(&cobra.Command{
		Use:   "ls [PREFIX]",
		Short: "List the collections on a server",
		Long: `Ls lists the collections of every namespace, or of the one that is given. With
a prefix it lists that collection's partitions. It scans the keyspace and
visits every shard, and changes nothing.`,
		Example: `  shardgen ls --url redis://localhost:6379
  shardgen ls visitors`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return takes("PREFIX")(cmd, args)
		},
	}, func(ctx context.Context, s *server, args []string) (err error) {
		progress := s.progress("scanning", unknownTotal)
		progress.add(1)
		var lines []listed
		if len(args) == 0 {
			lines, err = listCollections(ctx, s, progress)
		} else {
			lines, err = listPartitions(ctx, s, args[0], progress)
		}
		progress.end()
		if err != nil {
			return interrupted(ctx, err, "nothing was changed")
		}
		return showListing(s.report, lines)
	})
}

// listPartitions returns a line for each partition of a collection, or one line if it is not partitioned.
func listPartitions(ctx context.Context, s *server, prefix string, progress bar) ([]listed, error) {
	c, err := s.open(ctx, prefix, reading)
	if err != nil {
		return nil, err
	}
	lines := []listed{}
	statsOf := c.StatsOfEach(ctx)
	err = c.ForEachPartition(ctx, func(part *store.Store) error {
		stats, err := statsOf(part)
		if wire.Unavailable(err) {
			return err
		}
		lines = append(lines, lineOf(dynamic.Place{Namespace: s.namespace, Prefix: prefix}, part, stats, err))
		progress.add(1)
		return ctx.Err()
	})
	return lines, err
}

func listCollections(ctx context.Context, s *server, progress bar) ([]listed, error) {
	places, err := dynamic.List(ctx, s.conn())
	lines := []listed{}
	for _, place := range places {
		if !s.inNamespace(place) {
			continue
		}
		progress.label("counting " + shown(place.Prefix))
		progress.add(1)
		c, err := dynamic.Open(ctx, s.conn(), place.Prefix, store.Options{Namespace: place.Namespace, ReadOnly: true})
		line := listed{Namespace: place.Namespace, Prefix: place.Prefix}
		if err == nil {
			var stats store.Stats
			stats, err = c.Stats(ctx)
			line = lineOf(place, c.Store, stats, err)
		}
		if wire.Unavailable(err) {
			return nil, err
		}
		if err != nil {
			line.Error = err.Error()
		}
		lines = append(lines, line)
	}
	return lines, cmp.Or(err, ctx.Err())
}

func listing(ctx context.Context, place dynamic.Place, s *store.Store) listed {
	stats, err := s.Stats(ctx)
	return lineOf(place, s, stats, err)
}

func lineOf(place dynamic.Place, s *store.Store, stats store.Stats, err error) listed {
	line := listed{Namespace: place.Namespace, Prefix: place.Prefix, Partition: s.Name.Partition(), Kind: s.Spec.Layout.Kind}
	if err != nil {
		line.Error = err.Error()
		return line
	}
	line.setFigures(stats)
	return line
}

func (l *listed) setFigures(stats store.Stats) {
	l.Version = stats.Version
	l.Storage = stats.Storage
	l.Entries = &stats.Entries
	l.Capacity = &stats.Capacity
	l.Moving = stats.Moving
	l.MaxMemory = stats.MaxMemory
	l.Hits = stats.TotalHits
	l.Misses = stats.TotalMisses
	if !stats.BytesUnknown {
		l.Bytes = &stats.Bytes
	}
	if l.Partition == "" {
		l.Partitions = stats.Partitions
	}
}

func showListing(r report, lines []listed) error {
	var problems error
	for _, line := range lines {
		if line.Error != "" {
			problems = errors.Join(problems, fmt.Errorf("%s: %s", line.name(), line.Error))
		}
	}
	err := show(r, lines, func(w io.Writer) { printListing(w, lines) })
	if err == nil && problems != nil {
		return finding{problems}
	}
	return err
}

func printListing(w io.Writer, lines []listed) {
	if len(lines) == 0 {
		fmt.Fprintln(w, "Nothing is stored yet.")
		return
	}
	fmt.Fprintln(w, listingHeader)
	for _, line := range lines {
		if line.Error == "" {
			line.print(w)
		}
	}
}

const listingHeader = "NAME\tKIND\tENTRIES\tCAPACITY\tSTORAGE\tMEMORY"

func (l listed) print(w io.Writer) {
	fmt.Fprintf(w, "%s\t%s v%d\t%s\t%s\t%s\t%s\n", l.name(), l.Kind, l.Version, ifKnown(l.Entries, grouped), l.capacity(),
		cmp.Or(l.Storage, "-"), l.memory())
}

func (l listed) name() string {
	switch {
	case l.Partition != "":
		return l.Partition
	case l.Namespace != "":
		return shown(l.Namespace) + ":" + shown(l.Prefix)
	}
	return shown(l.Prefix)
}

func (l listed) capacity() string {
	if l.Capacity != nil && *l.Capacity == 0 {
		return "-"
	}
	return ifKnown(l.Capacity, grouped)
}

func (l listed) memory() string {
	text := ifKnown(l.Bytes, byteSize) + cacheFigures(l.MaxMemory, l.Hits, l.Misses)
	if l.Partitions > 0 {
		text += fmt.Sprintf(" (partitions: %d)", l.Partitions)
	}
	if l.Moving {
		text += " (moving)"
	}
	return text
}

// cacheFigures follows a cache's memory with its budget and its share of hits. It is empty for any other kind.
func cacheFigures(maxMemory, hits, misses int64) string {
	if maxMemory == 0 {
		return ""
	}
	text := " of " + byteSize(maxMemory)
	if lookups := hits + misses; lookups > 0 {
		text += fmt.Sprintf(" (hits: %.1f%% of %s)", 100*float64(hits)/float64(lookups), grouped(lookups))
	}
	return text
}
