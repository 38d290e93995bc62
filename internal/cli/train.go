package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/train"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

// A trainer is one call of train.
type trainer struct {
	from    string
	options transfer.Options
}

type trainResult struct {
	Path string `json:"file"`
	train.Result
}

func trainCommand() *cobra.Command {
	t := &trainer{}
	cmd := onServer(&cobra.Command{
		Use:   "train SCHEMA COLLECTION [--from FILE]",
		Short: "Learn a codebook that shortens the values of a map or a cache",
		Long: `Train learns the phrases that are common in the values of a map or a cache, and
writes them to the file that its codebook setting names. It learns from a file
that import could load, or without --from from the entries on the server. It
prints the saving on entries that it did not learn from.

A codebook is part of the layout. If the collection is in the lock, raise its
version, generate and deploy. Then migrate, if it is a map.`,
		Example: `  shardgen train geo.yaml Cities --from cities.csv
  shardgen train geo.yaml Cities --url redis://localhost:6379`,
		Args: takes("SCHEMA", "COLLECTION"),
	}, t.run)
	connected := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("from") {
			if t.options != (transfer.Options{}) {
				return wrongCall(cmd, errors.New("there is no file to read: add --from FILE"))
			}
			return connected(cmd, args)
		}
		asJSON, _ := cmd.Flags().GetBool("json") // onServer added it
		return t.run(cmd.Context(), &server{report: report{cmd, asJSON}}, args)
	}
	cmd.Flags().StringVar(&t.from, "from", "", "a CSV or JSON `FILE` of real entries, or -")
	addSampleFlags(cmd, &t.options)
	return cmd
}

func (t *trainer) run(ctx context.Context, s *server, args []string) error {
	path := args[0]
	loaded, err := loadSchema(s.cmd, path, schema.ForTraining())
	if err != nil {
		return err
	}
	c, err := findCollection(loaded, path, args[1])
	if err != nil {
		return err
	}
	if c.CodebookPath == "" {
		return finding{fmt.Errorf("%s: %s has no codebook; if it is a map or a cache, add `codebook: %s.codebook` to it", path, c.Name, c.Spec.Prefix)}
	}
	sample := train.NewSample(c.Spec.Layout)
	if s.cmd.Flags().Changed("from") {
		err = t.readFile(ctx, s, c.Spec.Layout, sample)
	} else {
		err = readLive(ctx, s, c, sample)
	}
	if err != nil {
		return interrupted(ctx, err, "nothing was written")
	}
	res, err := sample.Train()
	if err != nil {
		return finding{fmt.Errorf("%s: %w", c.Name, err)}
	}
	if err := ctx.Err(); err != nil {
		return interrupted(ctx, err, "nothing was written")
	}
	if err := writeCodebook(c.CodebookPath, res.FileText()); err != nil {
		return err
	}
	defer warnOfProblems(s.cmd, path)
	shownResult := trainResult{c.CodebookPath, res}
	return show(s.report, shownResult, shownResult.print)
}

func (t *trainer) readFile(ctx context.Context, s *server, l *layout.Layout, sample *train.Sample) error {
	in, err := openInput(s.cmd, t.from)
	if err != nil {
		return err
	}
	defer in.close()
	source, err := sampleSource(interruptible(ctx, in.reader), in.name, &layout.Collection{Layout: l}, t.options)
	if err != nil {
		return err
	}
	progress := s.progress("reading", source.Size())
	defer progress.end()
	source.Progress = progress.set
	err = source.ReadAll(ctx, func(e store.Entry) error {
		sample.Add(e)
		return nil
	})
	printWarnings(s.cmd, source.Warnings)
	if bad, ok := errors.AsType[*transfer.BadRows](err); ok {
		return finding{fmt.Errorf("%w\n%s: bad rows: %s; fix them or the schema. Nothing was written", err, in.name, grouped(bad.Count))}
	}
	if _, ofFile := errors.AsType[tabular.FileError](err); ofFile {
		return finding{err}
	}
	return err
}

// readLive reads the store in the schema's layout, which may be newer than the store's.
func readLive(ctx context.Context, s *server, c *model.Collection, sample *train.Sample) error {
	if _, err := s.open(ctx, c.Spec.Prefix, reading); err != nil {
		return err
	}
	collection, err := s.openSchema(ctx, specWithSteps(c), reading)
	if err != nil {
		return err
	}
	err = sample.ReadLive(ctx, collection)
	if errors.Is(err, convert.ErrNeedsApplication) {
		return finding{fmt.Errorf("%s: the store has an older layout, and %w; train with --from, or migrate first and train for the version after",
			c.Name, convert.ErrNeedsApplication)}
	}
	return err
}

// writeCodebook replaces a codebook, and no file of another sort that the schema might name by mistake.
func writeCodebook(path, text string) error {
	f, err := readFile(path, []byte(text))
	if err != nil {
		return err
	}
	old, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), f.have)
	if err != nil || !codebook.MayBeFile(old) {
		return finding{fmt.Errorf("%s: this is not a codebook, so it was left as it is; delete it, or name another file in the schema", path)}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return writeAll([]file{f})
}

// warnOfProblems says what generate will refuse now that the codebook is written, such as a version that is locked.
func warnOfProblems(cmd *cobra.Command, path string) {
	_, err := schema.Load(path, schema.DefaultPackage(packageBeside(path)))
	if problems, ok := errors.AsType[schema.Problems](err); ok {
		cmd.PrintErrf("Before you can generate:\n%s\n", problems)
	}
}

func (res trainResult) print(w io.Writer) {
	const fewEntries = 500
	fmt.Fprintf(w, "Learnt %s phrases from %s entries, and wrote %s.\n", grouped(int64(res.Phrases)), grouped(int64(res.Trained)), res.Path)
	fmt.Fprintf(w, "On %s other entries, a value goes from %.1f bytes to %.1f", grouped(int64(res.Tested)), res.Before, res.After)
	saving := 1 - res.After/max(res.Before, 1)
	if saving < 0.05 {
		fmt.Fprintln(w, ".\nThat is too little to be worth a codebook.")
		return
	}
	fmt.Fprintf(w, ", which saves %.0f%%.\n", 100*saving)
	if res.Trained < fewEntries {
		fmt.Fprintln(w, "That figure is rough, and some thousands of entries would give a better codebook.")
	}
	fmt.Fprintln(w, "Review the file for private data, and then generate.")
}
