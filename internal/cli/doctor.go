package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/doctor"
)

func doctorCommand() *cobra.Command {
	return onServer(&cobra.Command{
		Use:   "doctor [PREFIX]",
		Short: "Check collections and servers, and name the remedies",
		Long: `Doctor looks for promoted shards, long buckets, skew, collections past their
capacity, caches that the server has no room for, unfinished moves, orphans,
and server settings that lose data or memory. Each finding comes with its
remedy, and makes the exit status 1. A hint does not.

It scans the keyspace, visits every shard and reads every bucket, and changes
nothing. Where CONFIG, INFO, MEMORY or OBJECT is denied it says what it could
not check.`,
		Example: `  shardgen doctor --url redis://localhost:6379
  shardgen doctor cities --json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("partition") {
				return nil
			}
			return takes("PREFIX")(cmd, args)
		},
	}, func(ctx context.Context, s *server, args []string) error {
		progress := s.progress("scanning", -1)
		step := func(name string) {
			progress.label(name)
			progress.add(1)
		}
		scope := doctor.Scope{Narrow: s.narrow, Step: step}
		if len(args) > 0 {
			scope.Prefix = args[0]
		}
		if len(args) > 0 || s.cmd.Flags().Changed("namespace") {
			scope.Namespace = &s.namespace
		}
		found, err := doctor.Examine(ctx, s.rdb, scope)
		progress.end()
		if err != nil {
			return interrupted(ctx, err, "nothing was changed")
		}
		if err := show(s.report, found, func(w io.Writer) { printDoctorReport(w, found) }); err != nil {
			return err
		}
		if len(found.Findings) > 0 {
			return finding{fmt.Errorf("findings: %d", len(found.Findings))}
		}
		return nil
	})
}

func printDoctorReport(w io.Writer, r *doctor.Report) {
	if len(r.Stores) > 0 {
		fmt.Fprintln(w, "NAME\tENTRIES\tFILL\tSHARDS\tLARGEST\tMEMORY")
	}
	for _, s := range r.Stores {
		fill := "-"
		if s.Capacity > 0 {
			fill = fmt.Sprintf("%.0f%%", 100*float64(s.Entries)/float64(s.Capacity))
		}
		memory := ifKnown(s.Bytes, byteSize) + cacheFigures(s.MaxMemory, s.Hits, s.Misses)
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", s.Name, grouped(s.Entries), fill, grouped(s.Shards), grouped(s.Largest), memory)
	}
	for _, f := range r.Findings {
		fmt.Fprintf(w, "\n%s: %s\n%s  remedy: %s\n", f.Subject, f.Code, indented(f.Problem), printable(f.Remedy))
	}
	for _, f := range r.Hints {
		fmt.Fprintf(w, "\n%s: %s (a hint)\n%s  remedy: %s\n", f.Subject, f.Code, indented(f.Problem), printable(f.Remedy))
	}
	for _, what := range r.Unchecked {
		fmt.Fprintf(w, "\nCould not check %s.\n", what)
	}
	if len(r.Findings) == 0 {
		fmt.Fprintln(w, "\nNo faults found.")
	}
}

// printable replaces what could drive a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}

// indented breaks a sentence into indented lines that fit a terminal.
func indented(text string) string {
	var lines strings.Builder
	line := " "
	for word := range strings.FieldsSeq(printable(text)) {
		if len(line)+len(word) >= terminalWidth && line != " " {
			lines.WriteString(line + "\n")
			line = " "
		}
		line += " " + word
	}
	return lines.String() + line + "\n"
}
