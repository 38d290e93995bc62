package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

type importResult struct {
	Collection string `json:"collection"`
	DryRun     bool   `json:"dry_run"`
	Lock       string `json:"lock_written,omitempty"`
	transfer.Result
	Error string `json:"error,omitempty"`
}

// finish reports an import, whether it succeeded or not.
func (im *importer) finish(ctx context.Context, res importResult, err error) error {
	res.Collection = im.spec.Prefix
	if im.collection != nil {
		res.Collection = im.collection.Name.String()
	}
	printWarnings(im.cmd, res.Warnings)
	if err == nil && res.Bad == 0 {
		if res.Rows == 0 && im.fromLine > 0 {
			im.cmd.PrintErrf("warning: no row is on line %d or after it\n", im.fromLine)
		}
		im.warnIfOverCapacity(ctx, res.Written)
		return show(im.report, res, res.print)
	}
	return im.fail(ctx, res, err)
}

// warnIfOverCapacity warns of an import that has by itself filled hashed shards past their size. The import has
// succeeded, so a failure to count is not reported.
func (im *importer) warnIfOverCapacity(ctx context.Context, written int64) {
	traits := kind.Of(im.spec.Layout.Kind)
	if written <= im.capacity || traits.Placement != kind.ByHash || !traits.Reshards {
		return
	}
	stats, err := im.collection.Stats(ctx)
	name := shown(im.collection.Name.String())
	switch {
	case err != nil:
	case stats.OverCapacity:
		im.cmd.PrintErrf("warning: %s has %s entries, and is sized for %s; \"shardgen maintain\" grows it\n",
			name, grouped(stats.Entries), grouped(stats.Capacity))
	case traits.Evicts && written > stats.Capacity:
		im.cmd.PrintErrf("warning: the cache %s is full, and has kept only %s entries\n", name, grouped(stats.Entries))
	}
}

// fail returns the error for an import that stopped at bad rows or at err. The error ends by saying what
// was written.
func (im *importer) fail(ctx context.Context, res importResult, err error) error {
	if err != nil && ctx.Err() != nil && res.Refused+res.Unknown == 0 {
		err = errors.New("interrupted")
	}
	if im.json {
		if err != nil {
			res.Error = err.Error()
		}
		_ = show(im.report, res, res.print) // The import's own failure is the error to report.
	} else if res.Lock != "" {
		fmt.Fprintf(im.cmd.OutOrStdout(), "Wrote %s. Commit it.\n", res.Lock)
	}
	var faults []error
	for _, f := range res.Faults {
		faults = append(faults, f.Row)
	}
	failure := errors.Join(append(faults, err, errors.New(res.outcome()))...)
	if _, ofFile := errors.AsType[tabular.FileError](err); ofFile || err == nil {
		return finding{failure}
	}
	return failure
}

func rowCount(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return grouped(n) + " rows"
}

func (res importResult) repeatCount() string {
	if res.Sampled {
		return "about " + grouped(res.Repeats)
	}
	return grouped(res.Repeats)
}

func (res importResult) outcome() string {
	switch {
	case res.NextLine == 0 && res.Bad > 0:
		return fmt.Sprintf("Bad rows: %s of %s. Nothing was written.", grouped(res.Bad), grouped(res.Rows))
	case res.Written+res.Unknown == 0:
		return "Nothing was written."
	case res.Refused+res.Unknown > 0:
		return fmt.Sprintf("Wrote %s to %s, with all those before line %d.\nNot stored: %s. Perhaps stored: %s. The rest were not sent.\n"+
			"To go on, remove the cause and run it again with --from-line %[3]d.", rowCount(res.Written), res.Collection, res.NextLine, rowCount(res.Refused), rowCount(res.Unknown))
	}
	return fmt.Sprintf("Wrote %s to %s: those before line %d, and no others.\nTo go on, run it again with --from-line %[3]d.",
		rowCount(res.Written), res.Collection, res.NextLine)
}

func (res importResult) print(w io.Writer) {
	names := func(label string, names []string) {
		for i, name := range names {
			names[i] = shown(name)
		}
		if names != nil {
			fmt.Fprintf(w, "%s: %s.\n", label, strings.Join(names, ", "))
		}
	}
	if res.Lock != "" {
		fmt.Fprintf(w, "Wrote %s. Commit it.\n", res.Lock)
	}
	if res.Above > 0 {
		fmt.Fprintf(w, "The header is on line %d; the text above it was passed over.\n", res.HeaderLine)
	}
	if res.Value != "" && tabular.Fold(res.Value) != "value" {
		names("The value's column", []string{res.Value})
	}
	names("Columns left out", res.Ignored)
	names("Fields with no column", res.Missing)
	for _, name := range slices.Sorted(maps.Keys(res.Rounded)) {
		fmt.Fprintf(w, "Values rounded to fit %s: %s.\n", shown(name), grouped(res.Rounded[name]))
	}
	if res.Trimmed > 0 {
		fmt.Fprintf(w, "Cells trimmed of the spaces around them: %s. --no-trim keeps those.\n", grouped(res.Trimmed))
	}
	if res.Repeats > 0 {
		fmt.Fprintf(w, "Rows with a repeated key, of which the last counts: %s.\n", res.repeatCount())
	}
	if res.DryRun {
		fmt.Fprintf(w, "Checked %s for %s, and none is bad. Nothing was written.\n", rowCount(res.Rows), res.Collection)
	} else {
		fmt.Fprintf(w, "Wrote %s to %s.\n", rowCount(res.Written), res.Collection)
	}
}
