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

	"github.com/shardgen/shardgen/internal/explain"
)

const (
	// dissected is how many entries explain also shows bit by bit.
	dissected = 2
	// widestCell is the most characters of a value that it puts in a table.
	widestCell = 36
)

func explainCommand() *cobra.Command {
	limit := int64(10)
	cmd := onServer(&cobra.Command{
		Use:   "explain REDISKEY",
		Short: "Say what a raw Redis key is, and decode it",
		Long: `Explain takes a key as SCAN, MONITOR or the slow log shows it. It prints the
key's collection, partition, generation and role, its encoding and memory, and
its entries, the first few beside their stored bits. It changes nothing.

The exit status is 1 if the key is absent, damaged or not of shardgen.`,
		Example: `  shardgen explain cities::meta:manifest
  shardgen explain cities::k3f6qa:2697 --limit 100`,
		Args:              takes("REDISKEY"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}, func(ctx context.Context, s *server, args []string) error {
		if s.partition != nil || s.namespace != "" {
			return wrongCall(s.cmd, errors.New("a raw key names its own namespace and partition: leave out those flags"))
		}
		r, err := explain.Key(ctx, s.rdb, args[0], int(limit))
		if err == nil {
			err = show(s.report, r, func(w io.Writer) { printPlace(w, r); printEntries(w, r) })
		}
		if err == nil && r.Problem != "" {
			return finding{errors.New(legible(r.Problem))}
		}
		return err
	})
	cmd.Flags().Var(count{&limit}, "limit", "print at most N entries")
	_, _ = cmd.Flags().MarkHidden("namespace"), cmd.Flags().MarkHidden("partition") // Both exist.
	return cmd
}

func printPlace(w io.Writer, r *explain.Report) {
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%s\t%s\n", name, legible(value))
		}
	}
	line("key", r.Key)
	line("namespace", r.Namespace)
	if r.Kind != "" {
		line("collection", fmt.Sprintf("%s (%s)", r.Prefix, r.Kind))
	}
	line("partition", r.Partition)
	if r.Version > 0 {
		line("generation", fmt.Sprintf("%s (%s), layout v%d", r.Generation, r.State, r.Version))
	} else if r.Generation != "" {
		line("generation", fmt.Sprintf("%s (%s)", r.Generation, r.State))
	}
	line("role", r.Role)
	if r.Type != "none" {
		line("type", r.Type)
		line("encoding", r.Encoding)
	}
	if r.Bytes > 0 {
		line("memory", byteSize(r.Bytes))
	}
	if r.ExpiresIn > 0 {
		line("expires", "in "+(time.Duration(r.ExpiresIn)*time.Millisecond).Round(time.Second).String())
	}
	for _, fact := range r.Facts {
		line(fact.Name, fact.Value)
	}
	if r.Count > 0 || r.Columns != nil {
		line("entries", grouped(r.Count))
	}
}

func printEntries(w io.Writer, r *explain.Report) {
	if len(r.Entries) == 0 {
		return
	}
	fmt.Fprintln(w)
	printRow(w, strings.Fields(strings.ToUpper(strings.Join(r.Columns, " ")))...)
	for _, e := range r.Entries {
		printRow(w, e.Cells...)
	}
	if more := r.Count - int64(len(r.Entries)); more > 0 {
		fmt.Fprintf(w, "and %s more; --limit %d shows all\n", grouped(more), r.Count)
	}
	for _, e := range r.Entries[:min(dissected, len(r.Entries))] {
		if e.Raw == "" && e.Fields == nil {
			return
		}
		fmt.Fprintf(w, "\n%s %s is stored as %s\n", r.Columns[0], cell(e.Cells[0]), cmp.Or(cell(e.Raw), "a field for each property that is not zero"))
		for _, f := range e.Fields {
			printRow(w, "  "+f.Name, f.Place, f.Stored, f.Text)
		}
	}
}

func printRow(w io.Writer, texts ...string) {
	cells := make([]string, len(texts))
	for i, text := range texts {
		cells[i] = cell(text)
	}
	fmt.Fprintln(w, strings.Join(cells, "\t"))
}

func cell(text string) string {
	if runes := []rune(shown(text)); len(runes) > widestCell {
		return string(runes[:widestCell-3]) + "..."
	}
	return shown(text)
}

// legible is like shown for a sentence, whose own quotes need no escaping.
func legible(text string) string {
	if plain := strings.NewReplacer(`"`, "", `\`, "").Replace(text); shown(plain) == plain {
		return text
	}
	return shown(text)
}
