package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
)

// importMemory is a soft limit, well above what two batches take, that keeps garbage from doubling it.
const importMemory = 96 << 20

// An importer is one call of import.
type importer struct {
	*server
	options  transfer.Options
	schema   string
	zone     string
	dryRun   bool
	fromLine int64

	spec       *layout.Collection
	newLock    *file
	collection *dynamic.Collection // nil until it is open
}

func importCommand() *cobra.Command {
	im := &importer{}
	cmd := onServer(&cobra.Command{
		Use:   "import PREFIX FILE",
		Short: "Load a CSV or JSON Lines file into a collection",
		Long: `Import writes one entry for each row of FILE, or of standard input for "-".
Columns match fields by name, and the key's column is "key", "id" or --key.
An entry replaces the one with its key, and a list's items are appended.

A file is checked first, and nothing is written if a row is bad. A pipe can be
read only once, so it is written up to its first bad row.`,
		Example: `  # Create the collection, and the lock if there is none
  shardgen import cities cities.csv --schema geo.yaml

  # Check a file against a schema, with no server
  shardgen import cities cities.csv --schema geo.yaml --dry-run

  gunzip -c users.jsonl.gz | shardgen import users - --key user_id`,
		Args: takes("PREFIX", "FILE"),
	}, im.run)
	connected := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !im.dryRun || im.schema == "" {
			return connected(cmd, args)
		}
		asJSON, _ := cmd.Flags().GetBool("json") // onServer added it
		return im.run(cmd.Context(), &server{report: report{cmd, asJSON}}, args)
	}
	flags, o := cmd.Flags(), &im.options
	flags.StringVar(&im.schema, "schema", "", "create the collection from this `SCHEMA` if it is new")
	flags.BoolVar(&im.dryRun, "dry-run", false, "check the file, and write nothing")
	flags.StringVar(&o.Key, "key", "", "the key's `COLUMN`")
	flags.StringVar(&o.Value, "value", "", "the `COLUMN` of a value that is not a record")
	flags.BoolVar(&o.IgnoreUnknown, "ignore-unknown", false, "leave out columns that match no field")
	flags.BoolVar(&o.AllowMissing, "allow-missing", false, "store zero for a missing column or an empty cell")
	flags.Var(&o.Spelling.DecimalMark, "decimal", "point or comma: how to read 1.234 and 1,234")
	flags.Var(&o.Spelling.Dates, "dates", "dmy or mdy: how to read 01/02/2024")
	flags.StringVar(&im.zone, "time-zone", "", "the `ZONE` of times that name none (default UTC)")
	flags.Var(count{&im.fromLine}, "from-line", "resume at line `N`, passing over the rows before it")
	suggest(cmd, "decimal", "point", "comma")
	suggest(cmd, "dates", "dmy", "mdy")
	return cmd
}

func (im *importer) run(ctx context.Context, s *server, args []string) (err error) {
	im.server = s
	if im.options.Spelling.Zone, err = time.LoadLocation(im.zone); err != nil {
		return wrongCall(s.cmd, fmt.Errorf("--time-zone: %w: write it like Europe/Oslo", err))
	}
	in, name := s.cmd.InOrStdin(), "stdin"
	if args[1] != "-" {
		opened, err := os.Open(args[1])
		if err != nil {
			return err
		}
		defer opened.Close()
		in, name = opened, args[1]
	}
	source, err := im.source(ctx, args[0], interruptible(ctx, in), name)
	if err != nil {
		return err
	}
	res, err := im.transfer(ctx, source)
	return im.finish(ctx, res, err)
}

// interruptible makes a read that waits on a pipe or a terminal end with ctx.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return in
		}
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

// source learns the collection's form, and as yet creates nothing.
func (im *importer) source(ctx context.Context, prefix string, in io.Reader, name string) (_ *transfer.Source, err error) {
	if im.schema != "" {
		err = im.fromSchema(prefix)
	} else {
		err = im.fromServer(ctx, prefix)
	}
	if err != nil {
		return nil, err
	}
	form, err := dynamic.EntryTypeOf(im.spec.Layout)
	switch {
	case err != nil:
		return nil, err
	case im.options.Key != "" && form.Kind == layout.List:
		return nil, wrongCall(im.cmd, errors.New("a list has no keys: leave out --key"))
	case im.options.Value != "" && !transfer.IsBare(form):
		return nil, wrongCall(im.cmd, fmt.Errorf("%s has no single value: leave out --value", prefix))
	}
	im.options.MaxSize = im.spec.MaxSize
	return transfer.NewSource(in, name, form, im.options), nil
}

func (im *importer) fromSchema(prefix string) error {
	s, err := loadSchema(im.cmd, im.schema)
	if err != nil {
		return err
	}
	lock, err := readFile(filepath.Join(filepath.Dir(im.schema), s.LockName), s.Lock)
	switch {
	case err != nil:
		return err
	case s.LockIsNew:
		im.newLock = &lock
	case !im.dryRun && !lock.current():
		return lockBehind(lock)
	}
	if im.spec, err = collectionOf(s, im.schema, prefix); err != nil {
		return err
	}
	if l := im.spec.Layout; !im.dryRun && (l.Partition == nil) != (im.partition == nil) {
		if l.Partition == nil {
			return wrongCall(im.cmd, fmt.Errorf("%s has no partitions: leave out --partition", prefix))
		}
		return wrongCall(im.cmd, fmt.Errorf("%s is partitioned: add --partition %s", prefix, partitionForm(l)))
	}
	im.options.Capacity = im.spec.Capacity
	return nil
}

func (im *importer) fromServer(ctx context.Context, prefix string) (err error) {
	if im.collection, err = im.open(ctx, prefix, im.dryRun); errors.Is(err, fault.ErrNotFound) {
		return fmt.Errorf("%w, and --schema creates one", err)
	} else if err != nil {
		return err
	}
	if err := im.needOne(im.collection); err != nil {
		return err
	}
	view, err := im.collection.View(ctx)
	if err == nil {
		im.spec, im.options.Capacity = im.collection.Spec, view.Current.Capacity
	}
	return err
}

func (im *importer) transfer(ctx context.Context, source *transfer.Source) (res importResult, err error) {
	res.DryRun = im.dryRun
	if im.spec.Layout.Kind != layout.Blob { // whose one row may be larger
		before := debug.SetMemoryLimit(-1)
		debug.SetMemoryLimit(min(before, importMemory))
		defer debug.SetMemoryLimit(before)
	}
	progress := im.progress("checking", source.Size())
	defer progress.end()
	source.Progress = progress.set
	if im.dryRun || source.Size() >= 0 {
		if res.Result, err = source.Check(ctx, int(im.fromLine)); err != nil || res.Bad > 0 || im.dryRun {
			return res, err
		}
	}
	progress.end()
	progress = im.progress("writing", source.Size())
	defer progress.end()
	source.Progress = progress.set
	reader, err := source.Open()
	if err != nil {
		return res, err
	}
	if im.collection == nil {
		if im.collection, err = im.openSchema(ctx, im.spec, writing); err != nil {
			return res, err
		}
	}
	if im.newLock != nil {
		if err := writeAll([]file{*im.newLock}); err != nil {
			return res, err
		}
		res.Lock = im.newLock.path
	}
	res.Result, err = transfer.Load(ctx, im.collection, reader, int(im.fromLine))
	return res, err
}
