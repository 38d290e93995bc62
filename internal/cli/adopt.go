package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/adopt"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// adoptedProblems bounds those in the JSON report. Standard error gets them all.
const adoptedProblems = 1000

// An adoption is the flags of one call of adopt, and then its report.
type adoption struct {
	options    adopt.Options
	schema     string
	verifyOnly bool

	Collection string `json:"collection"`
	DryRun     bool   `json:"dry_run"`
	Lock       string `json:"lock_written,omitempty"`
	adopt.Result
	Problems []adopt.Problem `json:"problems"`
}

func adoptCommand() *cobra.Command {
	a := &adoption{Problems: []adopt.Problem{}}
	cmd := onServer(&cobra.Command{
		Use:   "adopt PREFIX --from SOURCE",
		Short: "Copy data that is already in Redis into a collection",
		Long: `Adopt copies existing keys into a collection, verifies the copy, and prints the
memory of both. It never changes the source, and can be run again.

SOURCE is one of:
  'object:*'         a string, JSON or HASH for each entry; * is the key
  'user.*.{field}'   a string for each field of an entry
  scores             one HASH, SET, ZSET, LIST or bitmap

What does not fit is reported and left out, and the exit status is then 1.`,
		Example: `  shardgen adopt objects --from 'object:*' --schema app.yaml --dry-run
  shardgen adopt objects --from 'object:*' --schema app.yaml
  shardgen adopt users --from 'user.*.{field}' --skip password
  shardgen adopt scores --from leaderboard --verify-only`,
		Args:    takes("PREFIX"),
		PreRunE: needs("from"),
	}, func(ctx context.Context, s *server, args []string) error { return a.run(ctx, s, args[0]) })
	flags := cmd.Flags()
	flags.StringVar(&a.options.From, "from", "", "the `SOURCE`: a pattern, or one key")
	flags.StringVar(&a.schema, "schema", "", "create the collection from this `SCHEMA`")
	flags.StringSliceVar(&a.options.Skip, "skip", nil, "leave out these `FIELDS` of the source")
	flags.Var(&a.options.Dates, "dates", "read 01/02/2026 as dmy or mdy")
	flags.BoolVar(&a.DryRun, "dry-run", false, "only check that the source fits")
	flags.BoolVar(&a.verifyOnly, "verify-only", false, "only compare the collection with the source")
	suggest(cmd, "dates", "dmy", "mdy")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "verify-only")
	return cmd
}

func (a *adoption) run(ctx context.Context, s *server, prefix string) error {
	progress := s.progress("scanning", -1)
	a.options.Namespace = s.namespace
	a.options.Progress = func(stage string, items int64) { progress.label(stage + " " + grouped(items)); progress.add(1) }
	a.options.Problem = func(p adopt.Problem) {
		progress.end()
		s.cmd.PrintErrln(problemLine(p))
		if len(a.Problems) < adoptedProblems {
			a.Problems = append(a.Problems, p)
		}
	}
	job, c, err := a.prepare(ctx, s, prefix)
	switch {
	case err != nil:
	case a.DryRun:
		a.Result, err = job.Check(ctx, c)
	case a.verifyOnly:
		a.Result, err = job.Verify(ctx, c)
	default:
		a.Result, err = job.Copy(ctx, c)
	}
	progress.end()
	if err != nil {
		return a.explain(ctx, err)
	}
	if err := show(s.report, a, a.print); err != nil {
		return err
	}
	switch {
	case a.Differences > 0:
		return finding{errors.New("the copy differs from the source: stop the source's writers, and adopt again")}
	case a.Misfits > 0:
		return finding{errors.New("some sources do not fit: mend them or the schema, and adopt again")}
	}
	return nil
}

func (a *adoption) explain(ctx context.Context, err error) error {
	progress := fmt.Sprintf("entries written: %s; the source is unchanged, so run the same command again", grouped(a.Written))
	switch {
	case errors.Is(err, adopt.ErrOtherList):
		return finding{err}
	case a.Fit > 0 && ctx.Err() == nil:
		return fmt.Errorf("%w\n%s", err, progress)
	}
	return interrupted(ctx, err, progress)
}

// prepare creates nothing until the source is known to suit. In a dry run the collection may be nil.
func (a *adoption) prepare(ctx context.Context, s *server, prefix string) (job *adopt.Job, c *dynamic.Collection, err error) {
	target := importer{server: s, schema: a.schema, dryRun: a.DryRun || a.verifyOnly}
	if a.schema != "" {
		err = target.fromSchema(prefix)
	} else {
		err = target.fromServer(ctx, prefix)
	}
	if err != nil {
		return nil, nil, err
	}
	a.Collection = keyspace.Collection(s.namespace, target.spec.Prefix).String()
	if job, err = adopt.New(ctx, s.rdb, target.spec, a.options); err != nil || target.collection != nil {
		return job, target.collection, err
	}
	if target.dryRun {
		if _, err := s.open(ctx, target.spec.Prefix, reading); a.DryRun && errors.Is(err, fault.ErrNotFound) {
			return job, nil, nil
		} else if err != nil {
			return nil, nil, err
		}
	}
	if c, err = s.openSchema(ctx, target.spec, target.dryRun); err == nil {
		err = s.needOne(c)
	}
	if err == nil && target.newLock != nil && !target.dryRun {
		if err = writeAll([]file{*target.newLock}); err == nil {
			a.Lock = target.newLock.path
		}
	}
	return job, c, err
}

func problemLine(p adopt.Problem) string {
	switch {
	case p.Key == "":
		return p.Cause
	case p.Element != "":
		return fmt.Sprintf("%s[%s]: %s", shown(p.Key), shown(p.Element), p.Cause)
	}
	return shown(p.Key) + ": " + p.Cause
}

func (a *adoption) print(w io.Writer) {
	if a.Lock != "" {
		fmt.Fprintf(w, "Wrote %s. Commit it.\n", a.Lock)
	}
	verb := "Adopted into"
	if a.DryRun {
		verb = "Would adopt into"
	} else if a.verifyOnly {
		verb = "Compared with"
	}
	fmt.Fprintf(w, "%s %s:\n  entries\t%s\n", verb, a.Collection, grouped(a.Fit))
	for _, row := range []struct {
		label string
		n     int64
		note  string
	}{
		{"written", a.Written, ""},
		{"verified", a.Verified, ""},
		{"different", a.Differences, ""},
		{"left out", a.Misfits, ", which do not fit"},
		{"rounded", a.Rounded, ", to their field's places or unit"},
		{"expiry kept", a.ExpiryKept, ""},
		{"expiry dropped", a.ExpiryDropped, ", since the collection has no ttl"},
		{"expiry added", a.ExpiryAdded, ", which had none and take the collection's ttl"},
	} {
		if row.n > 0 {
			fmt.Fprintf(w, "  %s\t%s%s\n", row.label, grouped(row.n), row.note)
		}
	}
	fmt.Fprintf(w, "  memory before\t%s\n", memoryOf(a.SourceBytes, a.Fit))
	if a.DryRun {
		fmt.Fprintln(w, "Nothing was written.")
		return
	}
	fmt.Fprintf(w, "  memory after\t%s\n", memoryOf(a.CollectionBytes, a.Entries))
	if a.Entries > a.Fit {
		fmt.Fprintf(w, "  in all\t%s entries in the collection\n", grouped(a.Entries))
	}
	fmt.Fprintln(w, "The source is unchanged, and takes its memory until you delete it.")
}

func memoryOf(bytes, entries int64) string {
	switch {
	case bytes == 0:
		return "not measured"
	case entries == 0:
		return byteSize(bytes)
	}
	return english.Sprintf("%s, %.1f bytes an entry", byteSize(bytes), float64(bytes)/float64(entries))
}
