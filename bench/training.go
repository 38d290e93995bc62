package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/shardgen/shardgen/bench/rival"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

const rowsFile = "rows.jsonl"

// A packageRow is a line that train and import can read.
type packageRow struct {
	Key string `json:"key"`
	*rival.Package
}

// withPackageFile calls use with the example's schema, and a file that has each package some times under different keys.
func withPackageFile(ctx context.Context, p corpus, copies int, use func(workshop) error) error {
	schema, err := os.ReadFile(packageSchema)
	if err != nil {
		return err
	}
	values, err := jsonFormat.convert(p)
	if err != nil {
		return err
	}
	rows := func(yield func(packageRow) bool) {
		for i := range copies * len(p) {
			key := p[i%len(p)].Name
			if i >= len(p) {
				key += fmt.Sprint("~", i/len(p))
			}
			if !yield(packageRow{key, values[i%len(p)]}) {
				return
			}
		}
	}
	return inWorkshop(ctx, string(schema), func(w workshop) error {
		if err := writeRows(w, rowsFile, rows); err != nil {
			return err
		}
		return use(w)
	})
}

func trainSuite(c config, p corpus) *suite {
	attempt := func(ctx context.Context, who string) (cost sample, err error) {
		if who == importCommand {
			return timeImport(ctx, c, p)
		}
		r, err := training{p.lesson(), 1}.run(ctx)
		return r.cost, err
	}
	return &suite{name: "training", works: []work{{name: "Run", rounds: 1, attempt: attempt}}}
}

// timeImport loads an empty server, with the example's own codebook.
func timeImport(ctx context.Context, c config, p corpus) (cost sample, err error) {
	schema, err := filepath.Abs(packageSchema)
	if err != nil {
		return cost, err
	}
	addr, stop, err := redistest.Launch(c.server)
	if err != nil {
		return cost, err
	}
	defer stop()
	err = withPackageFile(ctx, p, 1, func(w workshop) (err error) {
		var r report
		cost, err = timed(ctx, 1, func() (err error) {
			r, err = w.run(ctx, "import", "packages", rowsFile, "--schema", schema, "--url", "redis://"+addr)
			return err
		})
		if want := english.Sprintf("Wrote %d rows", len(p)); err == nil && !bytes.Contains(r.stdout, []byte(want)) {
			return fmt.Errorf("import printed %q, without %q", r.stdout, want)
		}
		return err
	})
	return cost, err
}

// A training is one run of train, on some copies of some packages.
type training struct {
	corpus corpus
	copies int
}

func trainings(p corpus) []training { return []training{{p.lesson(), 1}, {p, 2}, {p, 10}} }

func (t training) rows() int { return len(t.corpus) * t.copies }

func (t training) name() string { return english.Sprintf("Peak of train: %d rows", t.rows()) }

// A trained is what a training took and gave.
type trained struct {
	cost    sample
	peakKiB int
	Learnt  int     `json:"trained_on"`
	Before  float64 `json:"bytes_before"`
	After   float64 `json:"bytes_after"`
}

func (t training) run(ctx context.Context) (result trained, err error) {
	err = withPackageFile(ctx, t.corpus, t.copies, func(w workshop) (err error) {
		var r report
		result.cost, err = timed(ctx, 1, func() (err error) {
			r, err = w.run(ctx, "train", schemaFile, "Packages", "--from", rowsFile, "--json")
			return err
		})
		if err != nil {
			return err
		}
		result.peakKiB = r.peakKiB
		return json.Unmarshal(r.stdout, &result)
	})
	if err == nil && result.After >= result.Before {
		err = fmt.Errorf("the codebook takes a value from %.1f bytes to %.1f", result.Before, result.After)
	}
	return result, err
}

func printTrainings(ctx context.Context, c config, out io.Writer, picked []training) error {
	if len(picked) == 0 {
		return nil
	}
	fmt.Fprint(out, "\n### Peak memory of train\n\nEach row is one run. The longer files have every package twice, and ten times.\n\n")
	header(out, 0, "Rows", "Learnt from", "Time", "Peak resident MiB")
	for _, t := range picked {
		fmt.Fprintln(c.progress, t.name())
		r, err := t.run(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name(), err)
		}
		row(out, english.Sprint(t.rows()), english.Sprint(r.Learnt), nanos(r.cost.nanos), figure(float64(r.peakKiB)/1024))
	}
	return nil
}
