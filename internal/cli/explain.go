package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/explain"
)

const (
	// dissected is how many entries explain also shows bit by bit.
	dissected = 2
	// widestCell is the most characters of a value that it puts in a table.
	widestCell = 48
	// widestStored is the same for a field's bits or bytes.
	widestStored = 32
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
	rows := [][]string{strings.Fields(strings.ToUpper(strings.Join(r.Columns, " ")))}
	for _, e := range r.Entries {
		rows = append(rows, cells(e.Cells...))
	}
	if tableWidth(rows) <= terminalWidth {
		printRows(w, rows)
	} else {
		printPairs(w, r.Columns, rows[1:])
	}
	if more := r.Count - int64(len(r.Entries)); more > 0 {
		fmt.Fprintf(w, "and %s more; --limit %d shows all\n", grouped(more), r.Count)
	}
	for _, e := range r.Entries[:min(dissected, len(r.Entries))] {
		if e.Raw != "" || e.Fields != nil {
			printBits(w, r.Columns[0], e)
		}
	}
}

// printPairs gives each row a paragraph, for a table that would be too wide.
func printPairs(w io.Writer, columns []string, rows [][]string) {
	for _, row := range rows {
		line := columns[0] + " " + row[0] + ":"
		for i, text := range row[1:] {
			if strings.Contains(text, " ") && text[0] != '"' {
				text = strconv.Quote(text)
			}
			pair := " " + columns[i+1] + "=" + text
			if utf8.RuneCountInString(line+pair) > terminalWidth {
				fmt.Fprintln(w, line)
				line = "   "
			}
			line += pair
		}
		fmt.Fprintln(w, line)
	}
}

// printBits cuts the values short where it must, since the entry was printed before.
func printBits(w io.Writer, keyName string, e explain.Entry) {
	lead := keyName + " " + cells(e.Cells[0])[0] + " is stored as "
	fmt.Fprintf(w, "\n%s%s\n", lead, cmp.Or(shortened(e.Raw, terminalWidth-len(lead)), "a field for each property that is not zero"))
	var rows [][]string
	for _, f := range e.Fields {
		rows = append(rows, []string{"  " + f.Name, f.Place, shortened(f.Stored, widestStored), ""})
	}
	room := terminalWidth - tableWidth(rows)
	for i, f := range e.Fields {
		rows[i][3] = shortened(shown(f.Text), room)
	}
	printRows(w, rows)
}

func printRows(w io.Writer, rows [][]string) {
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
}

// tableWidth is that of rows once show has lined them up.
func tableWidth(rows [][]string) (total int) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	for _, width := range widths {
		total += width + cellGap
	}
	return total - cellGap
}

func cells(texts ...string) (cells []string) {
	for _, text := range texts {
		cells = append(cells, shortened(shown(text), widestCell))
	}
	return cells
}

// shortened keeps a few characters, however small the width.
func shortened(text string, width int) string {
	if runes, width := []rune(text), max(width, 8); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}

// legible is like shown for a sentence, whose own quotes need no escaping.
func legible(text string) string {
	if plain := strings.NewReplacer(`"`, "", `\`, "").Replace(text); shown(plain) == plain {
		return text
	}
	return shown(text)
}
