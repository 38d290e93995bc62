package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/tool/adopt"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// An adoption is the flags of one call of adopt, and then its report.
type adoption struct {
	options    adopt.Options
	schema     string
	verifyOnly bool
	progress   bar

	Collection string `json:"collection"`
	DryRun     bool   `json:"dry_run"`
	Lock       string `json:"lock_written,omitempty"`
	adopt.Result
	problemLog
}

func adoptCommand() *cobra.Command {
	a := &adoption{problemLog: newProblemLog()}
	cmd := onServer(&cobra.Command{
		Use:   "adopt PREFIX --from SOURCE",
		Short: "Copy data that is already in Redis into a collection",
		Long: `Adopt copies existing keys into a collection, verifies the copy, and prints the
memory of both. It never changes the source, and can be run again.

SOURCE is one of:
  'object:*'         a string, JSON or HASH for each entry; * is the key
  'viewed:*'         a LIST or SET for each entry, if the value is a list or set
  'user.*.{field}'   a string for each field of an entry
  scores             one HASH, SET, ZSET, LIST or bitmap

For a composite key, write a * for each part, as in 'cap:*:*', or the parts'
names in any order, as in 'cap:{campaign}:{user}'.

What does not fit is reported and left out, and the exit status is then 1.

--prune also deletes the entries whose source is gone. --follow copies, prunes,
prints "caught up", and then applies the source's changes until Ctrl-C, after
which it applies those that are pending and exits with 0, even if some are left
out. Nothing else may write to the collection meanwhile.`,
		Example: `  shardgen adopt objects --from 'object:*' --schema app.yaml --dry-run
  shardgen adopt objects --from 'object:*' --schema app.yaml
  shardgen adopt objects --from 'object:*' --exclude '*:phantom' --follow
  shardgen adopt users --from 'user.*.{field}' --skip password
  shardgen adopt caps --from impressions --key '{user}:{campaign}'
  shardgen adopt scores --from leaderboard --verify-only`,
		Args:    takes("PREFIX"),
		PreRunE: a.checkFlags,
	}, func(ctx context.Context, s *server, args []string) error { return a.run(ctx, s, args[0]) })
	flags := cmd.Flags()
	flags.StringVar(&a.options.From, "from", "", "the `SOURCE`: a pattern, or one key")
	flags.StringVar(&a.options.Key, "key", "", "the `PATTERN` of composite keys in a HASH, SET or ZSET")
	addExcludeFlag(cmd, &a.options.Exclude)
	flags.StringVar(&a.schema, "schema", "", "create the collection from this `SCHEMA`")
	flags.StringSliceVar(&a.options.Skip, "skip", nil, "leave out these `FIELDS` of the source")
	flags.Var(&a.options.Dates, "dates", "read 01/02/2026 as dmy or mdy")
	flags.Var(&a.options.Bytes, "bytes", "read bytes in JSON as hex or base64")
	flags.BoolVar(&a.DryRun, "dry-run", false, "only check that the source fits")
	flags.BoolVar(&a.verifyOnly, "verify-only", false, "only compare the collection with the source")
	flags.BoolVar(&a.options.Prune, "prune", false, "also delete the entries whose source is gone")
	flags.BoolVar(&a.options.Follows, "follow", false, "prune, and go on applying the source's changes")
	flags.BoolVar(&a.options.Force, "force", false, "prune even if the source is empty")
	suggest(cmd, "dates", "dmy", "mdy")
	suggest(cmd, "bytes", "hex", "base64")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "verify-only", "follow")
	return cmd
}

func addExcludeFlag(cmd *cobra.Command, patterns *[]string) {
	cmd.Flags().StringArrayVar(patterns, "exclude", nil, "leave out the keys that match this `PATTERN`")
	suggest(cmd, "exclude")
}

func (a *adoption) checkFlags(cmd *cobra.Command, args []string) error {
	if a.options.Force && !a.options.Prune && !a.options.Follows {
		return wrongCall(cmd, errors.New("--force is for --prune or --follow: add one, or leave it out"))
	}
	return needs("from")(cmd, args)
}

func (a *adoption) run(ctx context.Context, s *server, prefix string) error {
	progress := s.progress("scanning", unknownTotal)
	a.progress = progress
	a.options.Namespace = s.namespace
	a.options.Progress = func(stage string, items int64) {
		progress.label(stage + " " + grouped(items))
		progress.add(1)
	}
	a.options.Problem = func(p adopt.Problem) {
		if a.add(p) {
			progress.end()
			s.cmd.PrintErrln(problemLine(p))
		}
	}
	err := a.runJob(ctx, s, prefix)
	progress.end()
	a.summarize(s.cmd.ErrOrStderr())
	if err != nil {
		return a.withAdvice(ctx, err)
	}
	if err := show(s.report, a, a.print); err != nil {
		return err
	}
	switch {
	case a.options.Follows && a.Misfits > 0:
		s.cmd.PrintErrln("warning: the collection lacks the sources that do not fit: correct them or the schema, and adopt again")
	case a.options.Follows:
	case a.Differences > 0:
		return finding{errors.New("the copy differs from the source: stop the source's writers, and adopt again")}
	case a.Misfits > 0:
		return finding{errors.New("some sources do not fit: correct them or the schema, and adopt again")}
	}
	return nil
}

// withAdvice adds to an error how far the copy came, and how to continue.
func (a *adoption) withAdvice(ctx context.Context, err error) error {
	progress := fmt.Sprintf("entries written: %s; the source is unchanged, so run the same command again", grouped(a.Written))
	switch {
	case errors.Is(err, adopt.ErrOtherList):
		return finding{err}
	case errors.Is(err, fault.ErrMigrationPending):
		return fmt.Errorf("%w\nThe store has an older layout: run \"shardgen migrate\" with the same --schema, and then adopt again", err)
	case a.options.Follows && a.Fit > 0 && !errors.Is(err, context.Canceled):
		return fmt.Errorf("%w\nThe collection is behind the source; run the same command again", err)
	case a.Fit > 0 && ctx.Err() == nil:
		return fmt.Errorf("%w\n%s", err, progress)
	}
	return interrupted(ctx, err, progress)
}

// runJob creates nothing until the source is known to suit the collection.
func (a *adoption) runJob(ctx context.Context, s *server, prefix string) error {
	d, err := s.findDestination(ctx, prefix, a.schema, a.readOnly())
	if err != nil {
		return err
	}
	a.Collection = keyspace.Collection(s.namespace, d.spec.Prefix).String()
	job, err := adopt.New(ctx, s.conn(), d.spec, a.options)
	if err != nil {
		return err
	}
	c, err := a.open(ctx, s, d)
	if err != nil {
		return err
	}
	switch {
	case a.DryRun:
		a.Result, err = job.Check(ctx, c)
	case a.options.Follows:
		a.Result, err = a.follow(ctx, s, job, d)
	case a.verifyOnly:
		a.Result, err = job.Verify(ctx, c)
	default:
		a.Result, err = job.Copy(ctx, c)
	}
	return err
}

func (a *adoption) readOnly() bool { return a.DryRun || a.verifyOnly }

// open returns the destination's collection. A call that writes creates the collection and the lock if
// they are new. A dry run gets nil for a collection that does not exist.
func (a *adoption) open(ctx context.Context, s *server, d destination) (*dynamic.Collection, error) {
	if d.collection != nil {
		return d.collection, nil
	}
	if a.readOnly() {
		_, err := s.open(ctx, d.spec.Prefix, reading)
		if a.DryRun && errors.Is(err, fault.ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
	}
	c, err := s.openSchema(ctx, d.spec, a.readOnly())
	if err != nil {
		return nil, err
	}
	if err := s.needOneStore(c); err != nil {
		return nil, err
	}
	if a.readOnly() {
		return c, nil
	}
	a.Lock, err = d.writeNewLock()
	return c, err
}
