package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/transfer"
)

// importMemory is a soft limit on memory. It is well above what two batches take, and keeps garbage
// from doubling that amount.
const importMemory = 96 << 20

// An importer is one call of import.
type importer struct {
	*server
	options  transfer.Options
	schema   string
	zone     string
	dryRun   bool
	fromLine int64

	destination
}

func importCommand() *cobra.Command {
	im := &importer{}
	cmd := onServer(&cobra.Command{
		Use:   "import PREFIX FILE",
		Short: "Load a CSV or JSON file into a collection",
		Long: `Import writes one entry for each row of FILE, or of standard input for "-".
Columns match fields by name, and the key's column is "key", "id" or --key.
A composite key has a column for each part, by its name or as in --key a,b.
An entry replaces the one with its key, and a list's items are appended.

A file is checked first, and nothing is written if a row is bad. A pipe can be
read only once, so it is written up to its first bad row.`,
		Example: `  # Create the collection, and the lock if there is none
  shardgen import cities cities.csv --schema geo.yaml

  # Check a file against a schema, with no server
  shardgen import cities cities.csv --schema geo.yaml --dry-run

  shardgen import users users.jsonl.gz --key user_id
  shardgen import countries countries.tsv --columns id,name --quotes none`,
		Args: takes("PREFIX", "FILE"),
	}, im.run)
	connected := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !im.dryRun || im.schema == "" {
			return connected(cmd, args)
		}
		// A dry run against a schema needs no server.
		asJSON, _ := cmd.Flags().GetBool("json") // onServer added it
		return im.run(cmd.Context(), &server{report: report{cmd, asJSON}}, args)
	}
	flags := cmd.Flags()
	o := &im.options
	flags.StringVar(&im.schema, "schema", "", "create the collection from this `SCHEMA` if it is new")
	flags.BoolVar(&im.dryRun, "dry-run", false, "check the file, and write nothing")
	flags.StringVar(&o.Key, "key", "", "the key's `COLUMN`, or one for each part: a,b")
	flags.StringVar(&o.Value, "value", "", "the `COLUMN` of a value that is not a record")
	flags.BoolVar(&o.IgnoreUnknown, "ignore-unknown", false, "leave out columns that match no field")
	flags.BoolVar(&o.AllowMissing, "allow-missing", false, "store zero for a missing column or an empty cell")
	addFormatFlags(cmd, &o.Format)
	addSpellingFlags(cmd, &o.Spelling)
	flags.StringVar(&im.zone, "time-zone", "", "the `ZONE` of times that name none (default UTC)")
	flags.Var(count{&im.fromLine}, "from-line", "resume at line `N`, passing over the rows before it")
	return cmd
}

func (im *importer) run(ctx context.Context, s *server, args []string) (err error) {
	im.server = s
	im.options.Spelling.Zone, err = time.LoadLocation(im.zone)
	if err != nil {
		return wrongCall(s.cmd, fmt.Errorf("--time-zone: %w: write it like Europe/Oslo", err))
	}
	in, err := openInput(s.cmd, args[1])
	if err != nil {
		return err
	}
	defer in.close()
	source, err := im.source(ctx, args[0], interruptible(ctx, in.reader), in.name)
	if err != nil {
		return err
	}
	res, err := im.transfer(ctx, source)
	return im.finish(ctx, res, err)
}

// source finds the destination and prepares to read its entries. It creates nothing.
func (im *importer) source(ctx context.Context, prefix string, in io.Reader, name string) (_ *transfer.Source, err error) {
	im.destination, err = im.findDestination(ctx, prefix, im.schema, im.dryRun)
	if err != nil {
		return nil, err
	}
	entryType, err := dynamic.EntryTypeOf(im.spec.Layout)
	switch {
	case err != nil:
		return nil, err
	case im.options.Key != "" && kind.Of(entryType.Kind).Key == kind.NoKey:
		return nil, wrongCall(im.cmd, errors.New("a list has no keys: leave out --key"))
	case im.options.Value != "" && !transfer.IsBare(entryType):
		return nil, wrongCall(im.cmd, fmt.Errorf("%s has no single value: leave out --value", prefix))
	}
	im.options.Capacity = im.capacity
	im.options.MaxSize = im.spec.MaxSize
	return transfer.NewSource(in, name, entryType, im.options), nil
}

// transfer checks the source if it can be read twice, and then writes it. A dry run only checks.
func (im *importer) transfer(ctx context.Context, source *transfer.Source) (importResult, error) {
	if kind.Of(im.spec.Layout.Kind).Value != kind.Bytes { // One row of plain bytes may exceed the limit.
		restore := limitMemory(importMemory)
		defer restore()
	}
	res := importResult{DryRun: im.dryRun}
	if im.dryRun || source.Size() >= 0 {
		err := im.check(ctx, source, &res)
		if err != nil || res.Bad > 0 || im.dryRun {
			return res, err
		}
	}
	err := im.write(ctx, source, &res)
	return res, err
}

// limitMemory lowers the Go runtime's soft limit on memory, unless that is already lower.
func limitMemory(bytes int64) (restore func()) {
	const query = -1
	before := debug.SetMemoryLimit(query)
	debug.SetMemoryLimit(min(before, bytes))
	return func() { debug.SetMemoryLimit(before) }
}

func (im *importer) check(ctx context.Context, source *transfer.Source, res *importResult) (err error) {
	progress := im.progress("checking", source.Size())
	defer progress.end()
	source.Progress = progress.set
	res.Result, err = source.Check(ctx, int(im.fromLine))
	return err
}

// write creates the collection and the lock if they are new, but only once the header has matched.
func (im *importer) write(ctx context.Context, source *transfer.Source, res *importResult) error {
	progress := im.progress("writing", source.Size())
	defer progress.end()
	source.Progress = progress.set
	reader, err := source.Open()
	if err != nil {
		return err
	}
	if im.collection == nil {
		im.collection, err = im.openSchema(ctx, im.spec, writing)
		if err != nil {
			return err
		}
	}
	res.Lock, err = im.writeNewLock()
	if err != nil {
		return err
	}
	res.Result, err = transfer.Load(ctx, im.collection, reader, int(im.fromLine))
	return err
}
